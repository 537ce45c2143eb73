"""What decoding may never do, however likely the model finds it."""

from collections import Counter
from collections.abc import Sequence

from advsup.sup.vocabulary import FUNCTION_WORDS
from advsup.syntax.cohesion import is_cohesive
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_word

_NEVER_DROPPED = {"as", "for", "what", "."}
_OPTIONAL = (frozenset(FUNCTION_WORDS) | {"who", "which", "--", "-", "—", "..."}) - _NEVER_DROPPED
_CONTRASTS = {"but", "yet", "although", "though", "while"}
_MOST_WORDS_DROPPED = 4


def required_words(leaves: Sequence[Tree]) -> list[bool]:
    """The words that every output must copy: all but a few function words."""
    return [leaf.plain not in _OPTIONAL or leaf.label in {"NNP", "."} for leaf in leaves]


def is_acceptable(source: Sequence[Tree], output: Sequence[Tree]) -> bool:
    """Not a copy, no contrast gained or lost, and nothing broken that belongs together."""
    before, after = ([leaf.plain for leaf in one if is_word(leaf.word)] for one in (source, output))
    return (
        before != after
        and sum(word in _CONTRASTS for word in before) == sum(word in _CONTRASTS for word in after)
        and (Counter(before) - Counter(after)).total() <= _MOST_WORDS_DROPPED
        and is_cohesive(source, output)
    )
