"""Retrains models of requests over three seeds, and prints the reports. It needs ADVSUP_DATA.

python recipes/measure_retraining.py atis --out runs/atis
python recipes/measure_retraining.py banking77 --effort full --rivals --out runs/banking77
python recipes/measure_retraining.py banking77 --effort full --transformer --out runs/minilm

banking77 has ten training rows an intent. `--rivals` needs the textattack extra, nlpaug, and NLTK's
WordNet and tagger. Each rival gives every row as many paraphrases as ours did, at the same weights.
"""

import argparse
import csv
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from measure_domains import fitted
from more_itertools import map_reduce

import advsup
from advsup.data.examples import Example
from advsup.data.location import data_file
from advsup.retraining.augmented_file import AugmentRun
from advsup.retraining.trainers import ScikitTrainer, Trainer, TransformersTrainer
from advsup.training.augmentation import Augmentation
from advsup.training.bilstm import accuracy
from advsup.training.check.labels import read_table
from advsup.training.finetuning import FineTuningSettings, fine_tune
from advsup.training.further import Further
from advsup.training.partition import SOURCE_COLUMN
from advsup.victims.loading import load_classifier

ROWS_AN_INTENT, TEXTS_ATTACKED = 10, 100
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
Rows = list[dict[str, str]]


def training_rows(domain: str) -> Rows:
    rows = read_table(f"classification/{domain}.train.tsv")
    if domain == "atis":
        return rows
    by_label = map_reduce(rows, lambda row: row["label"]).values()
    return [row for group in by_label for row in random.Random(0).sample(group, ROWS_AN_INTENT)]


def examples(rows: Rows) -> list[Example]:
    return [Example(at, row["text"], row["label"]) for at, row in enumerate(rows)]


def transformer(rows: Rows, folder: Path) -> Any:
    """Fine-tune the encoder on the rows, as an owner would have, unless `folder` has it."""
    import torch
    import transformers

    if not (folder / "config.json").exists():
        torch.manual_seed(0)
        labels = dict(enumerate(sorted({row["label"] for row in rows})))
        network = transformers.AutoModelForSequenceClassification.from_pretrained(
            ENCODER, id2label=labels
        )
        start: Any = load_classifier((network, transformers.AutoTokenizer.from_pretrained(ENCODER)))
        settings = FineTuningSettings(epochs=12, learning_rate=2e-4)
        progress = folder / "checkpoint.safetensors"
        fine_tune(start.checkpoint, examples(rows), settings, progress, Augmentation(), "Training")
        for part in (network, start.checkpoint.tokenizer):
            part.save_pretrained(folder)
    return load_classifier(folder)


def rival_augmenters() -> Iterator[tuple[str, Callable[[str], list[str]]]]:
    from nlpaug.augmenter.word import SynonymAug
    from textattack.augmentation import EasyDataAugmenter, WordNetAugmenter

    synonyms = SynonymAug()
    yield "nlpaug, SynonymAug", lambda text: synonyms.augment(text, n=4)
    yield "TextAttack, WordNet", WordNetAugmenter(transformations_per_example=4).augment
    yield "TextAttack, EDA", EasyDataAugmenter(transformations_per_example=4).augment


def rivals(run: AugmentRun, trainer: Trainer, rows: Rows, test: Rows, seeds: int) -> Iterator[str]:
    import numpy

    with run.data.open(encoding="utf-8", newline="") as file:
        counts = Counter(int(it[SOURCE_COLUMN]) for it in csv.DictReader(file) if it[SOURCE_COLUMN])
    training = examples(rows)
    yield "| Augmenter | Rows added | Test accuracy |\n|---|--:|--:|"
    for name, augment in rival_augmenters():
        scores = []
        for seed in range(seeds):
            random.seed(seed)
            numpy.random.seed(seed)
            made = {at: (augment(training[at].text) * 4)[:count] for at, count in counts.items()}
            pairs = [(training[at], text) for at, texts in made.items() for text in texts]
            extra = Augmentation(pairs, shares=max(counts.values()) + 1)
            with tempfile.TemporaryDirectory() as folder:
                model = trainer.retrain(training, Further(extra), seed, Path(folder) / "rival")
            scores.append(accuracy(model, examples(test)))
        yield f"| {name} | {len(pairs):,} | {fmean(scores):.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure retraining on requests.")
    parser.add_argument("domain", choices=["atis", "banking77"])
    parser.add_argument("--effort", choices=["quick", "full"], default="quick")
    parser.add_argument("--transformer", action="store_true", help="in place of TF-IDF")
    parser.add_argument("--rivals", type=int, nargs="?", const=3, metavar="SEEDS")
    parser.add_argument("--out", type=Path, required=True)
    given = parser.parse_args()
    rows, test = training_rows(given.domain), f"classification/{given.domain}.test.tsv"
    model: Any = (
        transformer(rows, given.out / "start")
        if given.transformer
        else load_classifier(fitted(given.domain))
    )
    files = [test, *["reworded/atis.tsv"] * (given.domain == "atis")]
    run = advsup.augment(
        model,
        {"train": rows, "test": read_table(test)},
        effort=given.effort,
        limit=TEXTS_ATTACKED,
        measure_on=[data_file(None, name) for name in files],
        out=given.out / "run",
    )
    print(advsup.report(run, "markdown"), flush=True)
    if given.rivals:
        trainer = (TransformersTrainer if given.transformer else ScikitTrainer)(model, None)
        for line in rivals(run, trainer, rows, read_table(test), given.rivals):
            print(line, flush=True)


if __name__ == "__main__":
    main()
