"""Labelled examples and the data sets that hold them."""

import hashlib
import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Example:
    """`id` is the row's position in its split, from 0. A row with no usable label has None."""

    id: int
    text: str
    label: str | None


@dataclass(frozen=True)
class Split:
    """`rows[example.id]` is the example's row as it was given; SST has no rows or columns."""

    dataset: str
    name: str
    source: str
    examples: Sequence[Example]
    rows: Sequence[dict[str, Any]] | None = field(default=None, repr=False)
    text_column: str | None = None
    label_column: str | None = None
    # Where the rows hold class numbers and the data set names them: the labels, in that order.
    class_names: Sequence[str] = ()

    @property
    def labels(self) -> list[str]:
        return sorted({example.label for example in self.examples if example.label})

    def fingerprint(self) -> str:
        """A short hash of the rows, so that runs on different data never look alike."""
        rows = json.dumps([(example.text, example.label) for example in self.examples])
        return hashlib.sha256(rows.encode()).hexdigest()[:12]


def sample(items: Sequence[Item], size: int | None, seed: int) -> list[Item]:
    """A seeded sample in the original order. Files are often sorted by label."""
    if size is None or size >= len(items):
        return list(items)
    return [items[at] for at in sorted(random.Random(seed).sample(range(len(items)), size))]
