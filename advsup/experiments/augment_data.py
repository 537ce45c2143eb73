"""`advsup augment --data-only`."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from advsup.data.examples import Example, sample
from advsup.data.loading import is_named, split_names
from advsup.data.sources import WHOLE
from advsup.data.sst import training_phrases
from advsup.experiments.augmented_file import (
    Added,
    paraphrase_rows,
    require_original,
    why_left_alone,
    write_augmented,
)
from advsup.experiments.retraining import METHODS
from advsup.experiments.search.training_rows import searched_rows
from advsup.experiments.setup import AttackOptions, AttackSetup
from advsup.files import drop_unfinished_line
from advsup.progress import progress
from advsup.runs.folder import Run
from advsup.runs.metrics import rate
from advsup.runs.writer import open_run
from advsup.victims.labels import class_numbers
from advsup.victims.protocol import Classifier
from advsup.victims.querying import Victim

COMMAND = "augment --data-only"
WORK_FOLDER = "work"
_ROWS_PER_CHUNK = 256


class Target(NamedTuple):
    """The model that guides a search, and how many rows are searched."""

    classifier: Classifier
    label_map: Mapping[str, str]
    rows: int
    # An object's name may not say what it computes, so its runs resume only through `out`.
    is_named: bool


def augment_data(
    options: AttackOptions,
    method: str,
    file_name: str,
    out: str | Path | None,
    started: float,
    target: Target | None = None,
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
    check = setup.check.check if METHODS[method].verified_only else None
    has_phrases = is_named(options.dataset, "sst") and split.name == "train"
    originals = training_phrases(options.data_dir) if has_phrases else split.examples
    examples, settings = setup.examples, setup.settings() | {"method": method}
    if target:
        examples = sample(examples, target.rows, options.seed)
        victim = Victim(
            target.classifier, split.labels, target.label_map or class_numbers(split.class_names)
        )
        settings |= {"model": target.classifier.name, "label_map": dict(target.label_map)}
        settings["search_rows"] = target.rows
    chunks = [
        examples[at : at + _ROWS_PER_CHUNK] for at in range(0, len(examples), _ROWS_PER_CHUNK)
    ]

    with open_run(COMMAND, settings, out, started, not target or target.is_named) as run:
        saved = run.folder / WORK_FOLDER / "chunks.jsonl"
        saved.parent.mkdir(exist_ok=True)
        drop_unfinished_line(saved)
        done = sum(1 for _ in _lines(saved))
        with progress("Paraphrasing", len(examples), sum(map(len, chunks[:done]))) as advance:
            for chunk in chunks[done:]:
                if setup.search:
                    added = searched_rows(chunk, setup.search, victim, setup.verify, bool(check))
                else:
                    added = paraphrase_rows(chunk, setup.pipeline, check)
                with saved.open("a", encoding="utf-8") as file:
                    file.write(json.dumps([[one.source.id, *one[1:]] for one in added]) + "\n")
                advance(len(chunk))
        write_augmented(run.folder / file_name, split, originals, _read(saved, split.examples))
        sources = [one.source.id for one in _read(saved, split.examples)]
        finished = run.finish([], _results(examples, sources, len(originals)))
        shutil.rmtree(saved.parent)
        return finished


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from file


def _read(path: Path, examples: Sequence[Example]) -> Iterator[Added]:
    for line in _lines(path):
        yield from (Added(examples[at], *rest) for at, *rest in json.loads(line))


def _results(examples: Sequence[Example], sources: Sequence[int], originals: int) -> dict[str, Any]:
    reasons = {one.id: reason for one in examples if (reason := why_left_alone(one.text))}
    covered, warnings = set(sources), []
    if reasons:
        at, reason = next(iter(reasons.items()))
        warnings.append(
            f"Kept without paraphrases: {len(reasons)}. The first is id {at}: {reason.rstrip('.')}."
        )
    if not sources:
        warnings.append("No paraphrase was kept. Lower --threshold, or try another --paraphraser.")
    counts = {"total": len(examples), "skipped": len(reasons), "errors": 0, "queries": 0}
    return {
        "counts": counts | {"training_rows": originals, "augmented_rows": len(sources)},
        "metrics": {
            "coverage": rate(one.id in covered for one in examples if one.id not in reasons)
        },
        "warnings": warnings,
    }
