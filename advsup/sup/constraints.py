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
# These may be repeated or merged, but name someone who must not vanish or appear.
_PARTICIPANTS = {"i", "you", "we"}
_SINGULAR, _PLURAL = {"is", "'s", "was"}, {"are", "'re", "were"}
_MOST_WORDS_DROPPED = 4


def required_words(leaves: Sequence[Tree]) -> list[bool]:
    """The words that every output must copy: all but a few function words."""
    return [leaf.plain not in _OPTIONAL or leaf.label in {"NNP", "."} for leaf in leaves]


def is_acceptable(source: Sequence[Tree], output: Sequence[Tree]) -> bool:
    """Not a copy, no function word gained or lost that matters, and no phrase broken."""
    before, after = ([leaf.plain for leaf in one if is_word(leaf.word)] for one in (source, output))
    lost, gained = Counter(before) - Counter(after), Counter(after) - Counter(before)
    return (
        before != after
        and lost.total() <= _MOST_WORDS_DROPPED
        and sum(lost[word] - gained[word] for word in _CONTRASTS) == 0
        and _PARTICIPANTS & set(before) == _PARTICIPANTS & set(after)
        and {"he", "she"} & set(before) <= set(after)
        and not (_SINGULAR & set(lost) and _PLURAL & set(gained))
        and not (_PLURAL & set(lost) and _SINGULAR & set(gained))
        and is_cohesive(source, output)
    )
