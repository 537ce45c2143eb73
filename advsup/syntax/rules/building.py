"""Writing a rule's output as a bracketed pattern with slots."""

from collections.abc import Sequence
from functools import cache

from advsup.english.contractions import FULL_FORMS_OF_BE
from advsup.syntax.tree import Tree, read_tree

_read = cache(read_tree)


def build(pattern: str, *fillers: Tree | Sequence[Tree]) -> Tree:
    """The pattern's words become added leaves, and `(# 0)` becomes the first filler."""

    def fill(node: Tree) -> Sequence[Tree]:
        if node.label == "#":
            filler = fillers[int(node.word)]
            return (filler,) if isinstance(filler, Tree) else filler
        if node.is_leaf:
            return (Tree(node.label, word=node.word),)
        return (Tree(node.label, tuple(new for child in node.children for new in fill(child))),)

    return fill(_read(pattern))[0]


def full_form(verb: Tree) -> Tree:
    """Return a form of "be" that can stand after any word."""
    word = FULL_FORMS_OF_BE.get(verb.plain)
    return Tree(verb.label, word=word) if word else verb


def copula(*, plural: bool = False, past: bool = False) -> Tree:
    if past:
        return Tree("VBD", word="were" if plural else "was")
    return Tree("VBP", word="are") if plural else Tree("VBZ", word="is")


def reuse_dropped(source: Tree, output: Tree) -> Tree:
    """Copy a source word wherever `output` would drop that word and add it again."""
    kept = {leaf.index for leaf in output.leaves()}
    dropped = {leaf.plain: leaf for leaf in reversed(source.leaves()) if leaf.index not in kept}

    def reuse(leaf: Tree) -> Tree:
        same = dropped.pop(leaf.plain, None) if leaf.index is None else None
        return Tree(leaf.label, word=same.word, index=same.index) if same else leaf

    return output.map_leaves(reuse)
