"""Training sentences, read from their shards a few at a time, so that memory stays level."""

import gc
import hashlib
import math
import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from advsup.data.examples import sample
from advsup.syntax.template import Template, most_frequent
from advsup.syntax.tree import Tree
from advsup.syntax.tree_shards import read_shard

_SHARDS_AT_ONCE = 16
_MOST_COUNTED = 200_000


@dataclass
class Census:
    """A census counts labels, words and templates. Past a limit, the rarest are dropped."""

    labels: set[str] = field(default_factory=set)
    words: Counter[str] = field(default_factory=Counter)
    templates: Counter[Template] = field(default_factory=Counter)

    def add(self, trees: Sequence[Tree]) -> "Census":
        self.templates.update(map(Template.of, trees))
        waiting = list(trees)
        for node in waiting:
            waiting += node.children
        self.labels.update(node.label for node in waiting)
        self.words.update(node.plain for node in waiting if node.is_leaf)
        _prune(self.words)
        _prune(self.templates)
        return self

    def __add__(self, other: "Census") -> "Census":
        return Census(
            self.labels | other.labels, self.words + other.words, self.templates + other.templates
        )

    def top_templates(self, count: int) -> list[tuple[Template, int]]:
        return most_frequent(self.templates, count)


def _prune(counts: Counter[Any]) -> None:
    if len(counts) > _MOST_COUNTED:
        for key, _ in counts.most_common()[_MOST_COUNTED // 2 :]:
            del counts[key]


@dataclass(frozen=True)
class Corpus:
    """A corpus holds the trees of at most `longest` words. `sizes` counts them in each shard."""

    shards: Sequence[Path]
    sizes: Sequence[int]
    longest: int
    census: Census

    @classmethod
    def of(cls, shards: Sequence[Path], longest: int) -> "Corpus":
        census, sizes = Census(), []
        for shard in shards:
            trees = _short_trees(shard, longest)
            census.add(trees)
            sizes.append(len(trees))
        return cls(shards, sizes, longest, census)

    def __len__(self) -> int:
        return sum(self.sizes)

    def __add__(self, other: "Corpus") -> "Corpus":
        shards, sizes = [*self.shards, *other.shards], [*self.sizes, *other.sizes]
        return Corpus(shards, sizes, self.longest, self.census + other.census)

    @property
    def fingerprint(self) -> str:
        names = [shard.name for shard in self.shards]
        return hashlib.sha256(repr((names, self.longest)).encode()).hexdigest()[:12]

    def read(self, shard: int) -> list[Tree]:
        return _short_trees(self.shards[shard], self.longest)

    def sample(self, shards: int, seed: int) -> "Corpus":
        return Corpus.of(sample(self.shards, shards, seed), self.longest)

    def split(self) -> tuple["Corpus", list[Tree]]:
        """Hold out trees from a few evenly spaced shards, or none if the corpus is small."""
        count = len(self.shards)
        held = range(count // 8, count, count // 4) if count >= _SHARDS_AT_ONCE else range(0)
        kept = [at for at in range(count) if at not in held]
        rest = replace(
            self, shards=[self.shards[at] for at in kept], sizes=[self.sizes[at] for at in kept]
        )
        return rest, [tree for at in held for tree in self.read(at)[::4]]


def _short_trees(shard: Path, longest: int) -> list[Tree]:
    return [tree for tree in read_shard(shard) if len(tree.leaves()) <= longest]


@contextmanager
def _uncollected() -> Iterator[None]:
    """Trees hold no cycles, and the collector would walk a million nodes again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Batches:
    """Any step's batch can be read. Each epoch shuffles the shards, and mixes them in groups."""

    def __init__(self, corpus: Corpus, epochs: float, size: int, seed: int) -> None:
        self.corpus, self._size, self._seed = corpus, size, seed
        rng, count = random.Random(seed), len(corpus.shards)
        groups = math.ceil(count / _SHARDS_AT_ONCE)
        self._groups: list[list[int]] = []
        for _ in range(math.ceil(epochs)):
            order = rng.sample(range(count), count)
            self._groups += [order[start::groups] for start in range(groups)]
        sentences = (sum(corpus.sizes[shard] for shard in group) for group in self._groups)
        self._ends = list(accumulate(math.ceil(total / size) for total in sentences))
        self._steps = math.ceil(self._ends[-1] * epochs / math.ceil(epochs)) if self._ends else 0
        self._loaded = -1
        self._batches: list[list[Tree]] = []

    def __len__(self) -> int:
        return self._steps

    def __getitem__(self, step: int) -> list[Tree]:
        group = bisect_right(self._ends, step)
        if group != self._loaded:
            self._batches.clear()
            with _uncollected():
                self._batches, self._loaded = self._load(group), group
        return self._batches[step - self._ends[group]]

    def _load(self, group: int) -> list[list[Tree]]:
        rng, corpus = random.Random(f"{self._seed}/{group}"), self.corpus
        trees = [tree for at in self._groups[group] for tree in corpus.read(at)]
        trees.sort(key=lambda tree: len(tree.leaves()) * rng.uniform(0.9, 1.1))
        batches = [trees[start : start + self._size] for start in range(0, len(trees), self._size)]
        rng.shuffle(batches)
        return batches
