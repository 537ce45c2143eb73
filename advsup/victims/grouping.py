"""Batches that need no padding, for a model whose answer padding could change."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")


def map_by_key(
    function: Callable[[list[Item]], Any],
    items: Sequence[Item],
    keys: Iterable[Hashable],
    most: int,
) -> list[Any]:
    """Call the function on up to `most` items of one key, and return its results in their order."""
    groups = defaultdict(list)
    for at, key in enumerate(keys):
        groups[key].append(at)
    found: dict[int, Any] = {}
    for batch in (one[a : a + most] for one in groups.values() for a in range(0, len(one), most)):
        answers = function([items[at] for at in batch])
        if len(answers) != len(batch):
            raise ValueError(f"it returned {len(answers)} answers for {len(batch)} texts")
        found.update(zip(batch, answers, strict=True))
    return [found[at] for at in range(len(items))]
