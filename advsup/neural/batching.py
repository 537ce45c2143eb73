"""Batches of similar length, so that little time goes on padding."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from more_itertools import chunked, map_reduce

Item = TypeVar("Item")
Result = TypeVar("Result")


def length_batches(
    lengths: Sequence[int], budget: int, rng: random.Random | None = None
) -> list[list[int]]:
    """Group indices into batches of at most `budget` padded positions, shuffled by any `rng`."""
    keys = [length * rng.uniform(0.9, 1.1) if rng else length for length in lengths]
    batches: list[list[int]] = []
    longest = 0
    for index in sorted(range(len(lengths)), key=keys.__getitem__):
        longest = max(longest, lengths[index])
        if not batches or longest * (len(batches[-1]) + 1) > budget:
            batches.append([])
            longest = lengths[index]
        batches[-1].append(index)
    if rng:
        rng.shuffle(batches)
    return batches


def width_batches(
    measured: Iterable[tuple[int, Item]], padded_to: int, longest: int, budget: int
) -> Iterator[tuple[list[Item], int]]:
    """Batch (length, item) pairs that pad to one width, given beside them. Skip any too long.

    An item's padding then does not depend on its batch, which would change how int8 rounds it.
    """
    kept = ((length + -length % padded_to, item) for length, item in measured if length <= longest)
    for width, group in map_reduce(kept, lambda one: one[0], lambda one: one[1]).items():
        for batch in chunked(group, max(budget // width, 1)):
            yield batch, width


def training_batches(
    lengths: Sequence[int], budget: int, epochs: int, seed: int
) -> list[list[int]]:
    """List the batch of indices for every step of a training run."""
    rng = random.Random(seed)
    return [batch for _ in range(epochs) for batch in length_batches(lengths, budget, rng)]


def map_by_length(
    function: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    lengths: Sequence[int],
    budget: int,
) -> list[Result]:
    """Call `function` on batches of similar length, and return its results in the items' order."""
    results: dict[int, Result] = {}
    for batch in length_batches(lengths, budget):
        results.update(zip(batch, function([items[index] for index in batch]), strict=True))
    return [results[index] for index in range(len(items))]
