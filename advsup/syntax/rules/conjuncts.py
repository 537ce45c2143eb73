"""The rule that reorders coordinated words."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.clause import phrase, without_commas
from advsup.syntax.tree import Tree

_ADJECTIVES = frozenset({"JJ", "ADJP", "VBG", "VBN"})
_FIXED_INSIDE = frozenset({"NNP", "NNPS", "CD", "``", "''", "CC", ",", ":", "POS"})


def swap_conjuncts(node: Tree) -> Iterator[Tree]:
    """warm and funny -> funny and warm, at the first place where the order means nothing."""
    if swapped := _swap_below(node, previous=""):
        yield swapped


def _swap_below(node: Tree, previous: str) -> Tree | None:
    parts = node.children
    for at, part in enumerate(parts):
        linked = at + 2 < len(parts) and parts[at + 1].plain in {"and", "or", ","}
        if linked and _commute(node, at, previous):
            swapped = (parts[at + 2], parts[at + 1], part)
            return phrase(node.label, *parts[:at], *swapped, *parts[at + 3 :])
        if below := _swap_below(part, previous):
            return phrase(node.label, *parts[:at], below, *parts[at + 1 :])
        previous = part.lower_words()[-1]
    return None


def _commute(node: Tree, at: int, previous: str) -> bool:
    first, link, second = node.children[at : at + 3]
    both = phrase("", first, second)
    if both.mentions(lexicon.LEANS_BACK | lexicon.NEGATIONS) or both.holds(_FIXED_INSIDE):
        return False
    if first.text in lexicon.FIRST_IN_IDIOM or first.text == second.text:
        return False
    if previous in {"a", "an"} and (first.text[0] in "aeiou") != (second.text[0] in "aeiou"):
        return False
    # "utterly dull and long": the adverb may cover one or both.
    if previous in lexicon.DEGREE_WORDS | lexicon.NEGATIONS or previous.endswith("ly"):
        return False
    if (
        {first.label, second.label} <= _ADJECTIVES
        and "JJ" in {first.label, second.label}
        or first.label == second.label == "ADJP"
    ):
        covers_both = first.leaves()[0].label == "RB" and second.leaves()[0].label != "RB"
        return not covers_both and not both.holds({"PP", "S", "SBAR", "NP"})
    members = [part for part in without_commas(node.children) if part.label != "CC"]
    is_list = any(part.label == "CC" for part in node.children)
    if not is_list or any(part.label != first.label for part in members):
        return False
    if first.label in {"NN", "NNS"}:
        return True
    flat = first.label == "NP" and all(part.is_leaf for part in (*first.children, *second.children))
    return flat and (first.children[0].label == second.children[0].label or link.plain == ",")
