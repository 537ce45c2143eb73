"""Parsed sentences and templates as tensors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor

from advsup.neural import pieces
from advsup.sup.vocabulary import Vocabulary
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree

FEATURES = 9
_DEEPEST = 7


def word_features(tree: Tree, vocabulary: Vocabulary) -> list[list[int]]:
    """FEATURES numbers for each word, every one below the number of labels or `_DEEPEST`.

    They are its tag and its parent; the sentence's top phrase and the child of that which holds
    the word; the largest phrase that it opens, with that one's parent and depth; and the largest
    that it closes, with its depth.
    """
    ids = vocabulary.label_ids
    rows: list[list[int]] = []
    top = ids.get(tree.label, 0)

    def visit(node: Tree, parent: int, branch: int, depth: int) -> None:
        label, first = ids.get(node.label, 0), len(rows)
        branch = label if depth == 1 else branch
        if node.is_leaf:
            rows.append([label, parent, top, branch, 0, 0, 0, 0, 0])
        for child in node.children:
            visit(child, label, branch, depth + 1)
        if depth:
            rows[first][4:7] = label, parent, min(depth, _DEEPEST)
            rows[-1][7:9] = label, min(depth, _DEEPEST)

    visit(tree, 0, 0, 0)
    return rows


def feature_values(vocabulary: Vocabulary) -> int:
    return max(len(vocabulary.labels), _DEEPEST + 1)


@dataclass(frozen=True)
class Sources:
    vectors: Tensor  # (sources, words, pieces.WIDTH): the mean of each word's piece vectors
    features: Tensor  # (sources, words, FEATURES)
    padding: Tensor  # (sources, words), true past the end

    @classmethod
    def of(cls, trees: Sequence[Tree], vocabulary: Vocabulary) -> Sources:
        rows = [word_features(tree, vocabulary) for tree in trees]
        lengths = torch.tensor([len(row) for row in rows])
        padding = torch.arange(int(lengths.max())) >= lengths[:, None]
        features = torch.zeros(*padding.shape, FEATURES, dtype=torch.long)
        features[~padding] = torch.tensor([word for row in rows for word in row])

        words = (word.replace("’", "'") for tree in trees for word in tree.words())
        split = [pieces.word_pieces(word) for word in words]
        vectors = torch.zeros(*padding.shape, pieces.WIDTH)
        vectors[~padding] = torch.nn.functional.embedding_bag(
            torch.tensor([piece for word in split for piece in word]),
            pieces.standard_vectors(),
            torch.tensor(list(accumulate(map(len, split[:-1]), initial=0))),
        )
        return cls(vectors, features, padding)


def template_paths(templates: Sequence[Template], vocabulary: Vocabulary) -> Tensor:
    """The labels from ROOT down to each leaf: (templates, leaves, 3), with -1 for padding."""
    ids = vocabulary.label_ids
    leaves = pieces.pad([[ids.get(label, 0) for label in one.children] for one in templates], -1)
    tops = torch.tensor([ids.get(one.top, 0) for one in templates])[:, None].expand_as(leaves)
    paths = torch.stack([torch.full_like(leaves, ids["ROOT"]), tops, leaves], -1)
    return paths.masked_fill((leaves < 0)[..., None], -1)
