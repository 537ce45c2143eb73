"""Training lessons made from one unlabelled sentence.

An autoencoder with a pointer would copy its input and ignore the template. So the model never
sees a sentence as both source and target: one side is corrupted or rewritten by a tree rule.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from advsup.sup.vocabulary import FUNCTION_WORDS
from advsup.syntax.rules import rewrite
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree


@dataclass(frozen=True)
class Noise:
    """How often a sentence is rebuilt from a shuffle of itself, and from a rewrite of itself."""

    shuffle: float = 0.08
    undo_rule: float = 0.35
    drop_function_word: float = 0.15
    drop_features: float = 0.03


@dataclass(frozen=True)
class Lesson:
    """Say `source` as each of `targets`. Leaves with the same index are the same word."""

    source: Tree
    targets: Sequence[Tree]
    # Templates that are known to fit the source; with `complete`, all others are taught not to.
    fitting: Sequence[Template] = ()
    complete: bool = False


def make_lesson(tree: Tree, noise: Noise, rng: random.Random) -> Lesson:
    if rng.random() < noise.shuffle:
        return Lesson(shuffle_phrases(tree, noise.drop_function_word, rng), [tree])
    rewrites = rewrite(tree)
    reversible = [one.tree for one in rewrites.values() if one.reversible]
    if reversible and rng.random() < noise.undo_rule:
        return Lesson(rng.choice(reversible), [tree], [Template.of(tree)])
    return Lesson(tree, [one.tree for one in rewrites.values()], list(rewrites), complete=True)


def shuffle_phrases(tree: Tree, drop_rate: float, rng: random.Random) -> Tree:
    """The top phrases in a random order, with some function words left out."""
    parts = [part for part in tree.children if part.label != "."]
    rng.shuffle(parts)
    shuffled = Tree(tree.label, (*parts, *(part for part in tree.children if part.label == ".")))

    def drop(node: Tree) -> Tree | None:
        if node.is_leaf:
            return None if node.plain in FUNCTION_WORDS and rng.random() < drop_rate else node
        kept = tuple(filter(None, map(drop, node.children)))
        return Tree(node.label, kept) if kept else None

    return drop(shuffled) or shuffled


def actions(source: Tree, target: Tree, word_ids: Mapping[str, int]) -> list[int] | None:
    """What the decoder must do to write `target`; None if that needs a word that it lacks."""
    positions = {
        leaf.index: at for at, leaf in enumerate(source.leaves()) if leaf.index is not None
    }
    steps = []
    for leaf in target.leaves():
        if leaf.index in positions:
            steps.append(len(word_ids) + positions[leaf.index])
        elif leaf.plain in word_ids:
            steps.append(word_ids[leaf.plain])
        else:
            return None
    return [*steps, 0]
