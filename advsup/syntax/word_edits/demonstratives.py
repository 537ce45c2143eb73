"""Edits that point at the sentence's subject in another way: "it", "this" and "the"."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from advsup.english.edits import Edit
from advsup.syntax.tree import FINITE_TAGS
from advsup.syntax.word_edits.passage import Passage

RULE = "pointing"
# What a review is about. With other nouns, "this" may pick one of several.
_REVIEWED = frozenset(
    "film movie picture documentary book novel album show hotel restaurant product".split()
)
# "It's a pity that", "it's a pleasure to", "it's a long way": there, "it" points at nothing.
_EMPTY_IT = {"that", "to", "when", "if", "how", "since", "before", "until"}


def demonstratives(passage: Passage) -> Iterator[Edit]:
    words, subject = passage.words, passage.tree.children[:1]
    if len(words) < 4 or "?" in words or not passage.is_free(0, 2):
        return
    if words[0] in {"it", "this"} and words[1] in {"is", "'s"} and words[2] in {"a", "an"}:
        is_empty = not _EMPTY_IT.isdisjoint(words) and _REVIEWED.isdisjoint(words[:7])
        has_clause = any(leaf.label in {"PRP", "VBG"} for leaf in passage.leaves[3:6])
        if words[0] == "this":
            yield passage.replace(0, 2, "it is", RULE)
        elif not is_empty and not has_clause:
            yield passage.replace(0, 2, "this is", RULE)
    elif words[0] in {"the", "this"} and words[1] in _REVIEWED:
        if subject[0].label == "NP" and len(subject[0].leaves()) == 2:
            yield passage.replace(0, 1, "the" if words[0] == "this" else "this", RULE)
    elif words[0] in {"a", "an"} and _is_noun_phrase(passage):
        yield passage.replace(0, 1, f"this is {words[0]}", RULE)


def _is_noun_phrase(passage: Passage) -> bool:
    """Match one noun phrase with no main verb, as in "A smart film that never drags"."""
    tags = [leaf.label for leaf in passage.leaves]
    for tag, following in pairwise(takewhile(lambda tag: tag not in {"IN", "WDT"}, tags)):
        if tag.startswith("NN") and following in {",", "CC"}:
            return False
    for leaf, path in zip(passage.leaves, passage.paths, strict=True):
        is_finite = leaf.label in FINITE_TAGS
        if leaf.label == ":" or (is_finite and all(node.label != "SBAR" for node in path)):
            return False
    return passage.tree.label in {"NP", "FRAG"} and passage.words[-1] == "."
