"""Training lessons made from one unlabelled sentence.

An autoencoder with a pointer would copy its input and ignore the template. So the default model
never sees a sentence as both source and target: one side is corrupted or rewritten.
"""

import random
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from advsup.sup.rough_rewrites import rough_rewrite
from advsup.sup.settings import Noise
from advsup.syntax.rules import rewrite
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree

_RULE_STEP_SHARE = 0.2
# Few sentences of a corpus are questions in the order of a statement: You saw it?
_AS_QUESTION_SHARE = 0.12
_SECOND_STEP_SHARE = 0.4


@dataclass(frozen=True)
class Lesson:
    """Say `source` as each of `targets`. Leaves with the same index are the same word."""

    source: Tree
    targets: Sequence[Tree]
    # Templates that are known to fit the source; with `complete`, all others are taught not to.
    fitting: Sequence[Template] = ()
    complete: bool = False
    # Teaches what to write when the template must be followed, whether it fits or not.
    insist: bool = False


def make_lesson(
    tree: Tree, noise: Noise, rules: bool, droppable: Container[str], rng: random.Random
) -> Lesson:
    """With no shuffling and no rules, it is the paper's lesson: the sentence from itself."""
    if rng.random() < noise.shuffle:
        shuffled = shuffle_phrases(tree, droppable, noise.drop_function_word, rng)
        return Lesson(shuffled, [tree], insist=rng.random() < 0.5)
    if not rules:
        return Lesson(tree, [tree])
    if rng.random() < noise.loosen and (lesson := _rough_lesson(tree, rng)):
        return lesson
    rewrites = rewrite(tree)
    reversible = [one.tree for one in rewrites.values() if one.reversible]
    if reversible and rng.random() < noise.undo_rule:
        return Lesson(rng.choice(reversible), [tree], [Template.of(tree)])
    return Lesson(tree, [one.tree for one in rewrites.values()], list(rewrites), complete=True)


def _rough_lesson(tree: Tree, rng: random.Random) -> Lesson | None:
    """Pair a sentence with the end of a short random walk from it, in either direction."""
    *body, stop = tree.children
    if tree.label == "S" and stop.word == "." and rng.random() < _AS_QUESTION_SHARE:
        tree = Tree("S", (*body, replace(stop, word="?")))
    other = _step(tree, rng)
    if other and rng.random() < _SECOND_STEP_SHARE:
        other = _step(other, rng) or other
    if not other or other.lower_words() == tree.lower_words():
        return None
    source, target = (tree, other) if rng.random() < 0.5 else (other, tree)
    return Lesson(source, [target], insist=True)


def _step(tree: Tree, rng: random.Random) -> Tree | None:
    if rng.random() >= _RULE_STEP_SHARE:
        return rough_rewrite(tree, rng)
    # The rules need leaves that are numbered in order, and the lesson needs the first numbers.
    indices = [leaf.index for leaf in tree.leaves()]

    def restore(leaf: Tree) -> Tree:
        return leaf if leaf.index is None else replace(leaf, index=indices[leaf.index])

    rewrites = list(rewrite(tree.numbered()).values())
    return rng.choice(rewrites).tree.map_leaves(restore) if rewrites else rough_rewrite(tree, rng)


def shuffle_phrases(
    tree: Tree, droppable: Container[str], drop_rate: float, rng: random.Random
) -> Tree:
    """Shuffle the top phrases, and leave out some function words."""
    parts = [part for part in tree.children if part.label != "."]
    rng.shuffle(parts)
    shuffled = Tree(tree.label, (*parts, *(part for part in tree.children if part.label == ".")))

    def drop(node: Tree) -> Tree | None:
        if node.is_leaf:
            return None if node.plain in droppable and rng.random() < drop_rate else node
        kept = tuple(filter(None, map(drop, node.children)))
        return Tree(node.label, kept) if kept else None

    return drop(shuffled) or shuffled
