"""`advsup augment`."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from advsup.data.loading import Dataset
from advsup.errors import AdvsupError
from advsup.experiments.augment_data import Guide, augment_data
from advsup.experiments.augmented_file import file_name
from advsup.experiments.before_after import Plan
from advsup.experiments.executor import Executor
from advsup.experiments.learner import can_train, check_export
from advsup.experiments.retraining import choose_method
from advsup.experiments.search.training_rows import DEFAULT_ROWS
from advsup.experiments.setup import AttackOptions, choose_threshold
from advsup.neural.devices import using
from advsup.progress import notify
from advsup.runs.folder import Run
from advsup.runs.writer import open_run
from advsup.victims.loading import Model, load_classifier
from advsup.victims.querying import read_label_map
from advsup.victims.scikit import ScikitClassifier


@dataclass(frozen=True)
class AugmentRun(Run):
    """`data` is the augmented file. `model` is the retrained one, or None if none was trained."""

    data: Path
    model: Any = None


def augment(
    model: Model = "bilstm",
    dataset: Dataset = "sst",
    *,
    threshold: float | None = None,
    budget: int | None = None,
    search_rows: int = DEFAULT_ROWS,
    runs: int = 3,
    method: str | None = None,
    data_only: bool = False,
    data_format: str | None = None,
    save_model: str | Path | None = None,
    recipe: str | Path | None = None,
    split: str | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    label_map: str | Mapping[str, str] | None = None,
    paraphraser: str | Path = "sup",
    parser: str | Path = "builtin",
    top_k: int = 10,
    judge: Model | None = None,
    limit: int | None = None,
    seed: int = 0,
    data_dir: str | Path | None = None,
    out: str | Path | None = None,
    device: str = "auto",
    executor: Executor | None = None,
) -> AugmentRun:
    """The work of `advsup.augment`, which describes the arguments."""
    started = time.monotonic()
    if runs < 1:
        raise AdvsupError(f"--runs is {runs}. Give 1 or more.")
    if search_rows < 1:
        raise AdvsupError(f"--search-rows is {search_rows}. Give 1 or more.")
    threshold = choose_threshold(threshold, budget)
    data_file, names = file_name(dataset, data_format), read_label_map(label_map)
    shared = (dataset, split, paraphraser, parser, top_k, threshold, judge, limit, seed, data_dir)
    options = AttackOptions(*shared, text_column, label_column, budget, encoding, separator)
    is_new = isinstance(model, str) and model == "bilstm"
    with using(device):
        original = None if data_only or is_new else load_classifier(model)
        export_to = Path(save_model).expanduser() if save_model else None
        if export_to:
            check_export(original, export_to)

        if original and not can_train(original):
            data_only = True
            notify(
                f"{original.name} is not the BiLSTM, a scikit-learn pipeline that can be cloned, "
                "or a transformers model, so it is not retrained. Train it on the augmented file."
            )
        method = choose_method(method, data_only or isinstance(original, ScikitClassifier))
        if data_only:
            guide = None
            if budget:
                guide = Guide(model, original or load_classifier(model), names, search_rows)
            run = augment_data(options, method, data_file, out, started, guide, executor, device)
            return AugmentRun(run.folder, run.summary, run.folder / data_file)

        if executor and budget:
            raise AdvsupError(
                "With --budget, augment searches against a model that it trains in this process, "
                "so it cannot use a cluster. Add --data-only and give the model to search against."
            )
        plan = Plan.create(original, options, names, recipe, method, runs, search_rows)
        # An object's name may not say what it computes, so its runs resume only through `out`.
        with open_run(
            "augment", plan.settings(), out, started, isinstance(model, str | Path)
        ) as writer:
            run, retrained = plan.carry_out(writer, data_file, export_to, executor, device)
        return AugmentRun(run.folder, run.summary, run.folder / data_file, retrained)
