"""The one loop that works through rows a chunk at a time, saves the results, and resumes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

from more_itertools import constrained_batches

from advsup.progress import progress
from advsup.runs.lines import LineFile

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")
MOST_CHARACTERS = 100_000


class Executor(Protocol):
    """Works on chunks in other processes."""

    def map(self, work: Callable[[Chunk], Result], chunks: Iterable[Chunk]) -> Iterator[Result]:
        """Give each chunk's result, in order, with a bounded number of chunks in memory.

        `work` is pickled, and unpickling it loads the models in each process. A chunk may be
        worked on twice, so its result must not depend on earlier ones.
        """


def work_through(
    rows: Sequence[Any],
    work: Callable[[Sequence[Any]], Sequence[Any]],
    results: LineFile[Any],
    title: str,
    rows_at_once: int,
    executor: Executor | None = None,
    before_resuming: Callable[[int], None] | None = None,
) -> None:
    """Append to `results` the record that `work` makes of each row that it does not hold yet.

    A row has an `id` and a `text`, and its record has the same `id`, and `to_json`. The ids rise.
    `before_resuming` is told how many rows are done, and may refuse to go on.
    """
    results.path.parent.mkdir(parents=True, exist_ok=True)
    done = results.mend(row.id for row in rows)
    if done and before_resuming:
        before_resuming(done)
    if done == len(rows):
        return
    # A chunk that was saved in part is worked on whole, as it would have been.
    next_id = rows[done].id
    chunks = (chunk for chunk in chunks_of(rows, rows_at_once) if chunk[-1].id >= next_id)
    with progress(title, len(rows), done, transient=True) as advance:
        for records in executor.map(work, chunks) if executor else map(work, chunks):
            new = [record.to_json() for record in records if record.id >= next_id]
            results.append(new)
            advance(len(new))


def chunks_of(rows: Iterable[Any], most_rows: int) -> Iterator[Sequence[Any]]:
    """Long texts go in smaller chunks, so that a chunk's memory does not grow with them."""
    return constrained_batches(rows, MOST_CHARACTERS, most_rows, lambda it: len(it.text), False)
