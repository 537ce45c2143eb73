"""`advsup augment --data-only`."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from advsup.attacks.executor import Executor
from advsup.attacks.protocol import why_skipped
from advsup.attacks.questions import settle
from advsup.attacks.setup import AttackOptions, AttackSetup
from advsup.attacks.worker import Target
from advsup.data.examples import Example, Split, sample_examples
from advsup.data.loading import is_named, split_names
from advsup.data.sources import WHOLE
from advsup.data.sst import training_phrases
from advsup.errors import AdvsupError
from advsup.retraining.added_rows import AddedRows, fault_warnings
from advsup.retraining.augmented_file import (
    Added,
    file_name,
    repeat_warnings,
    require_original,
    write_augmented,
)
from advsup.retraining.methods import METHODS
from advsup.runs.folder import DATA_ONLY, Run
from advsup.runs.metrics import rate_of
from advsup.runs.writer import open_run
from advsup.training.partition import word_bag, word_bags
from advsup.victims.loading import Model
from advsup.victims.protocol import Classifier
from advsup.victims.querying import Victim

WORK_FOLDER = "work"


class Guide(NamedTuple):
    """The model that guides a search, and how many rows are searched."""

    model: Model
    classifier: Classifier
    label_map: Mapping[str, str]
    rows: int


def split_to_augment(options: AttackOptions, obeys_split: bool) -> Split:
    """`train` or the only split. With `obeys_split`, `--split` may name another."""
    chosen = options.load_split()
    if chosen.name in (WHOLE, "train") or (obeys_split and options.split):
        return chosen
    reading = {"encoding": options.encoding, "separator": options.separator}
    names = split_names(options.data, options.data_dir, **reading)
    if "train" in names:
        return options.load_split("train")
    if len(names) > 1 and not obeys_split:
        raise AdvsupError(
            f"The data set has no split named train, only {', '.join(names)}. "
            "Rename one, or choose which to paraphrase with --data-only --split NAME."
        )
    return chosen


def augment_data(
    options: AttackOptions,
    split: Split,
    method: str,
    data_format: str | None,
    out: str | Path | None,
    started: float,
    guide: Guide | None,
    executor: Executor | None,
    device: str,
) -> Run:
    """Paraphrase a split a chunk at a time, and write it with the results."""
    require_original(split)
    names = {"dev", "test", options.load_split().name} - {split.name}
    unseen = word_bags(filter(None, map(options.other_split, sorted(names))))
    setup = AttackSetup.load(options, split, "")
    has_phrases = is_named(options.dataset, "sst") and split.name == "train"
    originals = training_phrases(options.data_dir) if has_phrases else split.examples
    examples, settings = setup.examples, setup.settings() | {"method": method}
    target = None
    if guide:
        examples = sample_examples(examples, guide.rows, options.seed)
        target = Target(Victim.for_split(guide.classifier, split, guide.label_map), guide.model)
        examples = settle(target.victim, examples, split, setup.why_skipped)
        settings |= {"model": guide.classifier.name, "label_map": dict(guide.label_map)}
        settings["search_rows"] = guide.rows

    # An object's name may not say what it computes, so its runs resume only through `out`.
    has_name = not guide or isinstance(guide.model, str | Path)
    with open_run(DATA_ONLY, settings, out, started, has_name, options.access) as run:
        made = AddedRows(run.folder / WORK_FOLDER, examples)
        made.make(setup, target, METHODS[method].verified_only, executor, device)
        held_out = {one.id for one in split.examples if unseen and word_bag(one.text) in unseen}

        def added() -> Iterator[Added]:
            kept = (one for one in made if one.source.id not in held_out)
            return (one for one in kept if not unseen or word_bag(one.text) not in unseen)

        path = run.folder / file_name(split, data_format)
        file_warnings = write_augmented(path, split, originals, added(), held_out)
        results = _results(setup, examples, added(), made, len(originals))
        results["warnings"] += [*file_warnings, *split.omissions]
        finished = run.finish([], results)
        shutil.rmtree(run.folder / WORK_FOLDER)
        return finished


def _results(
    setup: AttackSetup,
    examples: Sequence[Example],
    added: Iterable[Added],
    made: AddedRows,
    originals: int,
) -> dict[str, Any]:
    """`added` are those of `made` that are in the file."""
    covered = paraphrases = 0
    for _, group in groupby(added, lambda one: one.source.id):
        covered += 1
        paraphrases += len(list(group))
    reasons = ((one.id, why_skipped(one, False, setup.pipeline.why_unusable)) for one in examples)
    left_alone = ((at, reason) for at, reason in reasons if reason)
    skipped, warnings = 0, []
    if first := next(left_alone, None):
        skipped, (at, reason) = 1 + sum(1 for _ in left_alone), first
        warnings.append(
            f"Kept without paraphrases: {skipped}. The first is id {at}: {reason.rstrip('.')}."
        )
    faults = made.faults()
    warnings += fault_warnings(faults) + repeat_warnings(sum(1 for _ in made) - paraphrases)
    if not paraphrases:
        warnings.append("No paraphrase was kept. Lower --threshold, or try another --paraphraser.")
    counts = {"total": len(examples), "skipped": skipped, "errors": len(faults), "queries": 0}
    return {
        "counts": counts | {"training_rows": originals, "augmented_rows": paraphrases},
        "metrics": {"coverage": rate_of(covered, len(examples) - skipped - len(faults))},
        "warnings": warnings,
    }
