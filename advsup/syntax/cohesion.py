"""The runs of words that no paraphrase may break."""

from collections.abc import Sequence
from itertools import dropwhile, pairwise

from advsup.english.contractions import HOSTS
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_clitic

_OPENERS = {"``", "-LRB-"}
_CLOSERS = {"''", "-RRB-"}
# A short form that moves may lean only on these, which are fewer than English allows.
_HOSTS = {"'s": {"it", "he", "she", "that"}, "'re": HOSTS["'re"] - {"i"}, "'m": HOSTS["'m"]}
_NEVER_PASSIVE = {"been", "got", "gotten", "had", "become", "come", "happened", "arrived"}
_OBJECTS = {"DT", "PRP", "PRP$", "CD", "NN", "NNS", "NNP"}
_TAKE_A_NAME = {"called", "named", "titled", "considered", "rated", "labelled", "labeled"}


def means_has(leaves: Sequence[Tree], at: int) -> bool:
    """Tell whether the word is an "'s" that means "has", as in "it's taken a week"."""
    if leaves[at].plain != "'s":
        return False
    rest = list(dropwhile(lambda leaf: leaf.label == "RB" or leaf.plain == "all", leaves[at + 1 :]))
    if not rest or rest[0].plain in _TAKE_A_NAME:
        return False
    has_object = len(rest) > 1 and rest[1].label in _OBJECTS and leaves[at].label != "POS"
    return rest[0].plain in _NEVER_PASSIVE or (rest[0].label in {"VBN", "VBD"} and has_object)


def keeps_has(source: Sequence[Tree], output: Sequence[Tree]) -> bool:
    """Tell whether each "'s" that means "has" is still there, or has become "has"."""
    kept = {leaf.index for leaf in output}
    lost = sum(at not in kept and means_has(source, at) for at in range(len(source)))
    return lost <= sum(leaf.index is None and leaf.plain in {"has", "'s"} for leaf in output)


def bound_words(leaves: Sequence[Tree]) -> list[bool]:
    """Return the words that must come straight after the source word before them.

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
    """A cohesive output keeps bound words together, and strands no clitic, article or mark."""
    bound = bound_words(source)
    if is_clitic(output[0].word) or output[0].word in {",", ";", "."}:
        return False
    if not keeps_has(source, output):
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
