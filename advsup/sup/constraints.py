"""What decoding may never do, however likely the model finds it."""

from collections.abc import Sequence

from advsup.sup.vocabulary import FUNCTION_WORDS
from advsup.syntax.cohesion import is_cohesive
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_word

_OPTIONAL = frozenset(FUNCTION_WORDS) - {"as", "for", "what", "."} | {
    "who",
    "which",
    "--",
    "-",
    "—",
    "...",
}
# A paraphrase may trade words within a group, but must keep their number.
_LINKS = ({"but", "yet", "although", "though", "while"},)


def required_words(leaves: Sequence[Tree]) -> list[bool]:
    """The words that every output must copy: all but a few function words."""
    return [leaf.plain not in _OPTIONAL or leaf.label in {"POS", "NNP"} for leaf in leaves]


def is_acceptable(source: Sequence[Tree], output: Sequence[Tree]) -> bool:
    """Not a copy, no contrast gained or lost, and nothing broken that belongs together."""
    before, after = [leaf.plain for leaf in source], [leaf.plain for leaf in output]
    if list(filter(is_word, before)) == list(filter(is_word, after)):
        return False
    for group in _LINKS:
        if sum(word in group for word in before) != sum(word in group for word in after):
            return False
    return is_cohesive(source, output)
