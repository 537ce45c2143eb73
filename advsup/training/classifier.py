"""`advsup train classifier`. Importing this loads torch."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from advsup.data.loading import Dataset, is_named, load_split, split_names
from advsup.data.sources import WHOLE
from advsup.data.sst import training_phrases
from advsup.training.bilstm import accuracy, choose_settings, train_classifier
from advsup.training.partition import partition


def train_on_dataset(
    dataset: Dataset,
    out: str | Path,
    recipe: str | Path | None = None,
    seed: int | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    data_dir: str | Path | None = None,
    **spelling: Any,
) -> dict[str, float]:
    """Train the BiLSTM into `out`, and return its accuracy on dev and test, or on held-out rows."""
    is_sst = is_named(dataset, "sst")
    columns: dict[str, Any] = {"text_column": text_column, "label_column": label_column}
    read = partial(load_split, dataset, data_dir=data_dir, **columns, **spelling)
    first = read()
    names = [] if first.name == WHOLE else split_names(dataset, data_dir, **spelling)
    parts = partition(dataset, first, names, read, seed or 0)
    examples = training_phrases(data_dir) if is_sst else parts.training
    settings = choose_settings(recipe, None if is_sst else examples)
    if seed is not None:
        settings = replace(settings, seed=seed)
    checkpoint = Path(out) / "checkpoint.safetensors"
    classifier = train_classifier(examples, settings, checkpoint)
    scores = {
        f"{name.replace('-', '_')}_accuracy": accuracy(classifier, split.examples)
        for name, split in parts.measured.items()
    }
    classifier.save(Path(out), {"settings": asdict(settings), "scores": scores})
    checkpoint.unlink(missing_ok=True)
    return scores
