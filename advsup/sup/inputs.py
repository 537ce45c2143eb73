"""Parsed sentences and the structures that control the decoder, as the encoders read them."""

from collections.abc import Sequence

import torch
from torch import Tensor

from advsup.sup.vocabulary import ROOT, Vocabulary
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree

# A template, or a whole tree, of which only the labels are read.
Structure = Template | Tree
FEATURES = 9
_DEEPEST = 7


def plain_leaves(trees: Sequence[Tree]) -> list[list[str]]:
    return [tree.lower_words() for tree in trees]


def word_features(tree: Tree, vocabulary: Vocabulary) -> list[list[int]]:
    """Describe each word by FEATURES numbers, all below the number of labels or `_DEEPEST`.

    They are its tag and its parent; the sentence's top phrase and the child of that which holds
    the word; the largest phrase that it opens, with that one's parent and depth; and the largest
    that it closes, with its depth.
    """
    ids = vocabulary.label_ids
    if tree.label not in ids:  # a parser for another treebank: its brackets would mislead
        return [[0] * FEATURES for _ in tree.leaves()]
    rows: list[list[int]] = []
    top = ids[tree.label]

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


def feature_tensor(trees: Sequence[Tree], vocabulary: Vocabulary, padding: Tensor) -> Tensor:
    """The result is (sources, words, FEATURES), for `padding` of (sources, words)."""
    features = torch.zeros(*padding.shape, FEATURES, dtype=torch.long)
    rows = [word for tree in trees for word in word_features(tree, vocabulary)]
    features[~padding] = torch.tensor(rows)
    return features


def rooted(structure: Structure, root: str = ROOT) -> Tree:
    if isinstance(structure, Template):
        structure = Tree(structure.top, tuple(map(Tree, structure.children)))
    return Tree(root, (structure,))


def linearise(node: Tree, vocabulary: Vocabulary) -> list[int]:
    """Spell a tree as ids: a label's id opens a phrase, and the id after the last closes it."""
    inside = (token for child in node.children for token in linearise(child, vocabulary))
    return [vocabulary.label_ids.get(node.label, 0), *inside, len(vocabulary.labels)]
