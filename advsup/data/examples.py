"""Labelled examples and the data sets that hold them."""

import hashlib
import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from advsup.data.spool import spooled

Item = TypeVar("Item")


class Pair(tuple[str, str]):
    """Two texts in the order of the file's columns. It also knows which is which."""

    text: str
    context: str


@dataclass(frozen=True)
class Example:
    """`id` is the row's position in its split, from 0. A row with no usable label has None."""

    id: int
    text: str
    label: str | None
    # The other text of a pair, which is not paraphrased, and whether the model reads it first.
    context: str | None = field(default=None, kw_only=True)
    context_first: bool | None = field(default=None, kw_only=True)

    def for_model(self, text: str) -> Any:
        """Give what the model reads when `text` stands in for the example's own."""
        if self.context is None:
            return text
        pair = Pair((self.context, text) if self.context_first else (text, self.context))
        pair.text, pair.context = text, self.context
        return pair


@dataclass(frozen=True)
class Split:
    """`rows[example.id]` is the example's row as it was given; SST has no rows or columns.

    Both sequences may be on disk: they are quick to read in order, and slow to jump about in.
    """

    dataset: str
    name: str
    source: str
    examples: Sequence[Example]
    rows: Sequence[dict[str, Any]] | None = field(default=None, repr=False)
    text_column: str | None = None
    label_column: str | None = None
    # Where the rows hold class numbers and the data set names them: the labels, in that order.
    # Where each row has a set of labels: all the single ones, in order.
    class_names: Sequence[str] = ()
    # Sentences on the lines that are neither a row nor the header. They quote no text.
    omissions: Sequence[str] = ()
    # csv, tsv, jsonl, json, parquet or xlsx; empty where there is no file.
    format: str = ""

    @cached_property
    def labels(self) -> list[str]:
        return sorted({example.label for example in self.examples if example.label})

    def fingerprint(self) -> str:
        """A short hash of the rows, so that runs on different data never look alike."""
        digest = hashlib.sha256(b"[")  # of one JSON list of [text, label]
        for at, example in enumerate(self.examples):
            digest.update(
                b", " * (at > 0)
                + json.dumps([example.for_model(example.text), example.label]).encode()
            )
        digest.update(b"]")
        return digest.hexdigest()[:12]


def sample(items: Sequence[Item], size: int | None, seed: int) -> list[Item]:
    """A seeded sample in the original order. Files are often sorted by label."""
    return [items[at] for at in sample_positions(len(items), size, seed)]


def sample_examples(examples: Sequence[Example], size: int | None, seed: int) -> Sequence[Example]:
    """As `sample`, but a large one stays on disk."""
    if size is None or size >= len(examples):
        return examples
    return spooled(examples[at] for at in sample_positions(len(examples), size, seed))


def sample_positions(total: int, size: int | None, seed: int) -> Sequence[int]:
    if size is None or size >= total:
        return range(total)
    return sorted(random.Random(seed).sample(range(total), size))
