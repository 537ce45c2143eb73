"""Cutting a stream into batches of bounded size, in order."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batches(
    items: Iterable[Item], size: Callable[[Item], int], most_size: int, most_items: int = 0
) -> Iterator[list[Item]]:
    """Neighbours whose sizes add up to at most `most_size`. A larger item stands alone."""
    batch: list[Item] = []
    total = 0
    for item in items:
        added = size(item)
        if batch and (len(batch) == most_items or total + added > most_size):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += added
    if batch:
        yield batch
