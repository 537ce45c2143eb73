"""Contractions, which change a sentence and leave its template as it is."""

from collections.abc import Iterator
from itertools import pairwise

from advsup.english import lexicon
from advsup.english.contractions import (
    CLIPPED_VERBS,
    FULL_FORMS,
    NEGATABLE,
    NEGATIVE_FORMS,
    SHORT_FORMS,
)
from advsup.syntax.rules.clause import new_word
from advsup.syntax.tree import Tree

_PRONOUNS = lexicon.SUBJECT_PRONOUNS | {"that", "there", "what", "who"}
_NEGATABLE = NEGATABLE - {"had", "could"}
WORDS = (*FULL_FORMS, *SHORT_FORMS, *CLIPPED_VERBS, *CLIPPED_VERBS.values(), "not", "n't")


def contract_or_expand(node: Tree) -> Iterator[Tree]:
    """It's dull <-> It is dull. Only the first that can change does."""
    leaves = node.leaves()
    for (left, right), following in zip(pairwise(leaves), leaves[2:], strict=False):
        is_verb, changes = right.label.startswith(("VB", "MD")), {}
        if right.plain == "n't" and left.plain != "ai" and following.label != "PRP":
            words = (left, right) if left.plain in CLIPPED_VERBS else (right,)
            changes = {id(word): NEGATIVE_FORMS[word.plain] for word in words}
        elif right.plain == "not" and left.plain in _NEGATABLE:
            changes = {id(right): "n't"}
        elif (
            is_verb
            and right.plain in FULL_FORMS
            and following.plain not in {"been", "got", "better"}
        ):
            changes = {id(right): FULL_FORMS[right.plain]}
        elif is_verb and right.plain in SHORT_FORMS and left.plain in _PRONOUNS:
            can_shrink = right.plain != "have" or following.label == "VBN"
            if can_shrink and following.plain != "n't":
                changes = {id(right): SHORT_FORMS[right.plain]}
        if changes:
            yield _respelt(node, changes)
            return


def _respelt(node: Tree, changes: dict[int, str]) -> Tree:
    return node.map_leaves(
        lambda leaf: new_word(leaf.label, changes[id(leaf)]) if id(leaf) in changes else leaf
    )
