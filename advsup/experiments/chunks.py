"""Cutting examples into the chunks that are worked on, and saved, together."""

from collections.abc import Iterable, Iterator

from advsup.data.examples import Example

MOST_CHARACTERS = 100_000


def chunks_of(examples: Iterable[Example], most_rows: int) -> Iterator[list[Example]]:
    """Long texts go in smaller chunks, so that a chunk's memory does not grow with them."""
    chunk: list[Example] = []
    characters = 0
    for example in examples:
        if len(chunk) == most_rows or (chunk and characters + len(example.text) > MOST_CHARACTERS):
            yield chunk
            chunk, characters = [], 0
        chunk.append(example)
        characters += len(example.text)
    if chunk:
        yield chunk
