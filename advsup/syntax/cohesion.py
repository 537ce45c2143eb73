"""The runs of words that no paraphrase may break."""

from collections.abc import Sequence
from itertools import pairwise

from advsup.syntax.tree import Tree
from advsup.text.tokens import is_clitic

_OPENERS = {"``", "-LRB-"}
_CLOSERS = {"''", "-RRB-"}
_HOSTS = {"'s": {"it", "he", "she", "that"}, "'re": {"they", "we", "you"}, "'m": {"i"}}


def bound_words(leaves: Sequence[Tree]) -> list[bool]:
    """The words that must come straight after the source word before them.

    This keeps quotations, asides, names, amounts, "there is" and "don't" whole. A quotation that
    the sentence does not close runs to its end.
    """
    bound, depth = [False], 0
    for before, leaf in pairwise(leaves):
        depth = max(0, depth + (before.label in _OPENERS) - (before.label in _CLOSERS))
        bound.append(
            depth > 0
            or leaf.plain == "n't"
            or leaf.label == "HYPH"
            or before.label in {"HYPH", "$"}
            or (before.label == "EX" and leaf.label.startswith(("VB", "MD", "RB")))
            or (before.label.startswith("NNP") and leaf.label.startswith("NNP"))
            or before.label == leaf.label == "CD"
        )
    return bound


def is_cohesive(source: Sequence[Tree], output: Sequence[Tree]) -> bool:
    """Whether `output` keeps the bound words together, and strands no clitic, article or mark."""
    bound = bound_words(source)
    if is_clitic(output[0].word) or output[0].word in {",", ";", "."}:
        return False
    for left, right in pairwise(output):
        if right.index is not None and left.index == right.index - 1:
            continue
        if right.index is not None and bound[right.index]:
            return False
        possessive = right.index is None and right.plain == "'s" and left.label in {"NN", "NNP"}
        if (
            is_clitic(right.word)
            and not possessive
            and left.plain not in _HOSTS.get(right.plain, ())
        ):
            return False
        if left.plain in {"a", "an"} and (left.plain == "an") != (right.plain[0] in "aeiou"):
            return False
        if left.label == "." or (left.word in ",;:" and right.word in ",;:.!?"):
            return False
    return True
