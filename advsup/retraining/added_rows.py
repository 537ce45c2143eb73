"""The paraphrases of training rows, saved a chunk at a time so that a run can resume."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from advsup.attacks.attacker import Attacker
from advsup.attacks.chunks import chunks_of
from advsup.attacks.executor import Executor
from advsup.attacks.worker import Job, Target
from advsup.data.examples import Example
from advsup.isolation import isolating
from advsup.progress import progress
from advsup.retraining.augmented_file import Added, paraphrase_rows
from advsup.retraining.training_rows import searched_rows
from advsup.runs.lines import LineFile
from advsup.victims.querying import Victim

_FORMAT = 2
_ROWS_PER_CHUNK = 256
# A line of format 1 is a bare list of paraphrases, of this many rows.
_ROWS_IN_FORMAT_1 = 256


class AddedRows:
    """The paraphrases of `examples`, in their order. Each pass reads the file again."""

    def __init__(self, folder: Path, examples: Sequence[Example]) -> None:
        self._file, self._examples = LineFile(folder / "chunks.jsonl", _read), examples

    def make(
        self,
        attacker: Attacker,
        target: Target | None,
        verified: bool,
        executor: Executor | None,
        device: str,
    ) -> None:
        """Those that are not saved yet. `target`, whose labels are settled, guides a search."""
        self._file.path.parent.mkdir(exist_ok=True)
        self._file.mend()
        total = len(self._examples)
        done = min(total, sum(record["rows"] for record in self._file))
        if done == total:
            return
        job = Job(partial(_paraphrase, verified=verified), attacker, target, device)
        chunks = chunks_of(islice(self._examples, done, None), _ROWS_PER_CHUNK)
        with progress("Paraphrasing", total, done) as advance:
            for record in job.run(executor, chunks):
                self._file.append([json.dumps(record)])
                advance(record["rows"])

    def __iter__(self) -> Iterator[Added]:
        examples = iter(self._examples)
        for record in self._file:
            sources = {one.id: one for one in islice(examples, record["rows"])}
            yield from (Added(sources[at], *rest) for at, *rest in record["added"])

    def faults(self) -> list[tuple[int, str]]:
        """The id of each row on which paraphrasing raised, with the cause."""
        return [(at, cause) for record in self._file for at, cause in record.get("faults", ())]


def fault_warnings(faults: Sequence[tuple[int, str]]) -> list[str]:
    return [
        f"Rows that could not be paraphrased: {len(faults)}. The first is id {at}: {cause}."
        for at, cause in faults[:1]
    ]


def _read(line: str) -> dict[str, Any]:
    record = json.loads(line)
    return {"rows": _ROWS_IN_FORMAT_1, "added": record} if isinstance(record, list) else record


def _paraphrase(
    attacker: Attacker, chunk: Sequence[Example], victim: Victim | None = None, *, verified: bool
) -> dict[str, Any]:
    faults = []

    def work(rows: Sequence[Example]) -> list[Added]:
        if attacker.search and victim:
            return searched_rows(rows, attacker.search, victim, attacker.verify, verified)
        return paraphrase_rows(rows, attacker.pipeline, attacker.check.check if verified else None)

    def by_row(rows: Sequence[Example]) -> list[list[Added]]:
        groups: dict[int, list[Added]] = {row.id: [] for row in rows}
        for one in work(rows):
            groups[one.source.id].append(one)
        return list(groups.values())

    def nothing(row: Example, cause: str) -> list[Added]:
        faults.append([row.id, cause])
        return []

    groups = isolating(by_row, chunk, nothing)
    cells = [[one.source.id, one.text, one.template] for group in groups for one in group]
    return {"format": _FORMAT, "rows": len(chunk), "added": cells, "faults": faults}
