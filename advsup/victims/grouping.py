"""Batches that need no padding, for a model whose answer padding could change."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")


def map_by_key(
    function: Callable[[list[Item]], Iterable[Any]], items: Sequence[Item], keys: Iterable[Hashable]
) -> list[Any]:
    """Call the function once for the items of each key, and return its results in their order."""
    groups = defaultdict(list)
    for at, key in enumerate(keys):
        groups[key].append(at)
    found: dict[int, Any] = {}
    for group in groups.values():
        found.update(zip(group, function([items[at] for at in group]), strict=True))
    return [found[at] for at in range(len(items))]
