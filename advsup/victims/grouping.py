"""Batches that need no padding, for a model whose answer padding could change."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from more_itertools import chunked, map_reduce

Item = TypeVar("Item")


def map_by_key(
    function: Callable[[list[Item]], Any], items: Sequence[Item], keys: Sequence[Any], most: int
) -> list[Any]:
    """Call the function on up to `most` items of one key, and return its results in their order."""
    groups = map_reduce(range(len(items)), keys.__getitem__)
    found: dict[int, Any] = {}
    for batch in (batch for group in groups.values() for batch in chunked(group, most)):
        answers = function([items[at] for at in batch])
        if len(answers) != len(batch):
            raise ValueError(f"it returned {len(answers)} answers for {len(batch)} texts")
        found.update(zip(batch, answers, strict=True))
    return [found[at] for at in range(len(items))]
