"""Cutting examples into the chunks that are worked on, and saved, together."""

from collections.abc import Iterable, Iterator

from advsup.data.batches import batches
from advsup.data.examples import Example

MOST_CHARACTERS = 100_000


def chunks_of(examples: Iterable[Example], most_rows: int) -> Iterator[list[Example]]:
    """Long texts go in smaller chunks, so that a chunk's memory does not grow with them."""
    return batches(examples, lambda example: len(example.text), MOST_CHARACTERS, most_rows)
