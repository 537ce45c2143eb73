"""`advsup augment --data-only`."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from advsup.data.examples import Example, sample_examples
from advsup.data.loading import is_named, split_names
from advsup.data.sources import WHOLE
from advsup.data.sst import training_phrases
from advsup.experiments.added_rows import AddedRows
from advsup.experiments.augmented_file import (
    Added,
    require_original,
    why_left_alone,
    write_augmented,
)
from advsup.experiments.executor import Executor
from advsup.experiments.retraining import METHODS
from advsup.experiments.setup import AttackOptions, AttackSetup
from advsup.experiments.worker import Target
from advsup.runs.folder import Run
from advsup.runs.metrics import rate_of
from advsup.runs.writer import open_run
from advsup.victims.labels import class_numbers
from advsup.victims.loading import Model
from advsup.victims.protocol import Classifier
from advsup.victims.querying import Victim

COMMAND = "augment --data-only"
WORK_FOLDER = "work"


class Guide(NamedTuple):
    """The model that guides a search, and how many rows are searched."""

    model: Model
    classifier: Classifier
    label_map: Mapping[str, str]
    rows: int


def augment_data(
    options: AttackOptions,
    method: str,
    file_name: str,
    out: str | Path | None,
    started: float,
    guide: Guide | None,
    executor: Executor | None,
    device: str,
) -> Run:
    """Paraphrase a split, by default `train`, a chunk at a time, and write it with the results."""
    options = replace(options, judge="none")
    split = options.load_split()
    if (
        not options.split
        and split.name != WHOLE
        and "train" in split_names(options.data, options.data_dir)
    ):
        split = options.load_split("train")
    require_original(split)
    setup = AttackSetup.load(options, split, "")
    has_phrases = is_named(options.dataset, "sst") and split.name == "train"
    originals = training_phrases(options.data_dir) if has_phrases else split.examples
    examples, settings = setup.examples, setup.settings() | {"method": method}
    target = None
    if guide:
        examples = sample_examples(examples, guide.rows, options.seed)
        names = guide.label_map or class_numbers(split.class_names)
        target = Target(Victim(guide.classifier, split.labels, names), guide.model)
        settings |= {"model": guide.classifier.name, "label_map": dict(guide.label_map)}
        settings["search_rows"] = guide.rows

    # An object's name may not say what it computes, so its runs resume only through `out`.
    has_name = not guide or isinstance(guide.model, str | Path)
    with open_run(COMMAND, settings, out, started, has_name) as run:
        added = AddedRows(run.folder / WORK_FOLDER, examples)
        added.make(setup, target, METHODS[method].verified_only, executor, device)
        write_augmented(run.folder / file_name, split, originals, added)
        finished = run.finish([], _results(examples, added, len(originals)))
        shutil.rmtree(run.folder / WORK_FOLDER)
        return finished


def _results(examples: Sequence[Example], added: Iterable[Added], originals: int) -> dict[str, Any]:
    covered = paraphrases = 0
    for _, group in groupby(added, lambda one: one.source.id):
        covered += 1
        paraphrases += len(list(group))
    left_alone = ((one.id, reason) for one in examples if (reason := why_left_alone(one.text)))
    skipped, warnings = 0, []
    if first := next(left_alone, None):
        skipped, (at, reason) = 1 + sum(1 for _ in left_alone), first
        warnings.append(
            f"Kept without paraphrases: {skipped}. The first is id {at}: {reason.rstrip('.')}."
        )
    if not paraphrases:
        warnings.append("No paraphrase was kept. Lower --threshold, or try another --paraphraser.")
    counts = {"total": len(examples), "skipped": skipped, "errors": 0, "queries": 0}
    return {
        "counts": counts | {"training_rows": originals, "augmented_rows": paraphrases},
        "metrics": {"coverage": rate_of(covered, len(examples) - skipped)},
        "warnings": warnings,
    }
