"""Contractions, which change a sentence and leave its template as it is."""

from collections.abc import Iterator
from itertools import pairwise

from advsup.syntax.rules import lexicon
from advsup.syntax.rules.clause import new_word
from advsup.syntax.tree import Tree

FULL_FORMS = lexicon.FULL_FORMS_OF_BE | {"'ll": "will", "'ve": "have", "'d": "would"}
_SHORT = {full: short for short, full in FULL_FORMS.items()}
_STEMS = {"ca": "can", "wo": "will"}
_PRONOUNS = {"i", "you", "he", "she", "it", "we", "they", "that", "there", "what", "who"}
_NEGATABLE = {"do", "does", "did", "is", "are", "was", "were", "has", "have", "would", "should"}
WORDS = (*FULL_FORMS, *_SHORT, *_STEMS, *_STEMS.values(), "not", "n't")


def trade_contraction(node: Tree) -> Iterator[Tree]:
    """It's dull <-> It is dull. Only the first that can change does."""
    leaves = node.leaves()
    for (left, right), following in zip(pairwise(leaves), leaves[2:], strict=False):
        is_verb, changes = right.label.startswith(("VB", "MD")), {}
        if right.plain == "n't" and left.plain != "ai" and following.label != "PRP":
            changes = {id(right): "not"} | {
                id(left): _STEMS[one] for one in _STEMS.keys() & {left.plain}
            }
        elif right.plain == "not" and left.plain in _NEGATABLE:
            changes = {id(right): "n't"}
        elif (
            is_verb
            and right.plain in FULL_FORMS
            and following.plain not in {"been", "got", "better"}
        ):
            changes = {id(right): FULL_FORMS[right.plain]}
        elif is_verb and right.plain in _SHORT and left.plain in _PRONOUNS:
            can_shrink = right.plain != "have" or following.label == "VBN"
            changes = (
                {id(right): _SHORT[right.plain]} if can_shrink and following.plain != "n't" else {}
            )
        if changes:
            yield _respelt(node, changes)
            return


def _respelt(node: Tree, changes: dict[int, str]) -> Tree:
    if node.children:
        return Tree(node.label, tuple(_respelt(child, changes) for child in node.children))
    return new_word(node.label, changes[id(node)]) if id(node) in changes else node
