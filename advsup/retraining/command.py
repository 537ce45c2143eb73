"""`advsup augment`."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from advsup.attacks.executor import Executor
from advsup.attacks.setup import AttackOptions, choose_threshold
from advsup.data.loading import Dataset
from advsup.data.writing import check_format
from advsup.errors import AdvsupError
from advsup.neural.devices import using
from advsup.progress import notify
from advsup.retraining.augmented_file import file_name
from advsup.retraining.before_after import Plan
from advsup.retraining.data_only import Guide, augment_data, split_to_augment
from advsup.retraining.learner import can_train, export_output
from advsup.retraining.methods import choose_method
from advsup.retraining.training_rows import DEFAULT_ROWS
from advsup.runs.folder import Run
from advsup.runs.writer import open_run
from advsup.victims.loading import Model, load_classifier
from advsup.victims.querying import read_label_map
from advsup.victims.scikit import ScikitClassifier


@dataclass(frozen=True)
class AugmentRun(Run):
    """`data` is the augmented file. `model` is the retrained one, or None if none was trained.

    `model_file` is where `save_model` put it.
    """

    data: Path
    model: Any = None
    model_file: Path | None = None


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
    if data_format is not None:
        check_format(data_format)
    names = read_label_map(label_map)
    shared = (dataset, split, paraphraser, parser, top_k, threshold, judge, limit, seed, data_dir)
    options = AttackOptions(*shared, text_column, label_column, budget, encoding, separator)
    is_new = isinstance(model, str) and model == "bilstm"
    with using(device):
        original = None if data_only or is_new else load_classifier(model)
        export_to = export_output(original, save_model) if save_model else None

        obeys_split = data_only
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
            options = replace(options, judge="none")
            source = split_to_augment(options, obeys_split)
            run = augment_data(
                options, source, method, data_format, out, started, guide, executor, device
            )
            return AugmentRun(run.folder, run.summary, run.folder / file_name(source, data_format))

        if executor and budget:
            raise AdvsupError(
                "With --budget, augment searches against a model that it trains in this process, "
                "so it cannot use a cluster. Add --data-only and give the model to search against."
            )
        plan = Plan.create(original, options, names, recipe, method, runs, search_rows)
        data_file = file_name(plan.parts.source, data_format)
        # An object's name may not say what it computes, so its runs resume only through `out`.
        has_name = isinstance(model, str | Path)
        with open_run("augment", plan.settings(), out, started, has_name, options.access) as writer:
            run, retrained, saved = plan.carry_out(writer, data_file, export_to, executor, device)
        return AugmentRun(run.folder, run.summary, run.folder / data_file, retrained, saved)
