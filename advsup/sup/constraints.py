"""What decoding may never do, however likely the model finds it."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from advsup.english import lexicon
from advsup.english.frames import licensed_trade, tradable_positions
from advsup.sup.function_words import LINKING_WORDS
from advsup.syntax.cohesion import is_cohesive
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_word

_NEVER_DROPPED = {"as", "for", "what", "."}
_OPTIONAL = (frozenset(LINKING_WORDS) | {"who", "which", "--", "-", "—", "..."}) - _NEVER_DROPPED
# All that a question may lose or gain outside a frame: the words of relatives and genitives.
_FREE_IN_QUESTIONS = frozenset(
    {"that", "the", "of", "is", "are", "am", "was", "were", "'s", "'re", "'m", "a", "an"}
)
_CONTRASTS = lexicon.CONCESSIVES | {"but", "yet"}
# These may be repeated or merged, but name someone who must not vanish or appear.
_PARTICIPANTS = {"i", "you", "we"}
_SINGULAR, _PLURAL = {"is", "'s", "was"}, {"are", "'re", "were"}
_MOST_WORDS_DROPPED = 4


def required_words(leaves: Sequence[Tree]) -> list[bool]:
    """The words that every output must copy: all but a few function words and those of frames."""
    places = [at for at, leaf in enumerate(leaves) if is_word(leaf.word)]
    framed = {places[at] for at in tradable_positions(_words(leaves), _is_question(leaves))}
    return [
        at not in framed and (leaf.plain not in _OPTIONAL or leaf.label in {"NNP", "."})
        for at, leaf in enumerate(leaves)
    ]


def is_acceptable(source: Sequence[Tree], output: Sequence[Tree]) -> bool:
    """Not a copy, no function word gained or lost that matters, and no phrase broken."""
    before, after, question = _words(source), _words(output), _is_question(source)
    if before == after or not after or not is_cohesive(source, output):
        return False
    trade = licensed_trade(before, after, question)
    lost = Counter(before) - Counter(after) - trade.lost
    gained = Counter(after) - Counter(before) - trade.gained
    if question:
        # "Who" and "which" may go where they open a relative clause.
        relatives = {"who", "which"} - set(before[:2])
        words_kept = set(lost) - relatives <= _FREE_IN_QUESTIONS >= set(gained)
        words_kept = words_kept and _still_asks(before, output)
    else:
        words_kept = (
            set(lost) <= _OPTIONAL
            and set(gained) <= set(LINKING_WORDS)
            and _PARTICIPANTS & set(before) == _PARTICIPANTS & set(after)
            and {"he", "she"} & set(before) <= set(after)
        )
    return (
        words_kept
        and lost.total() <= _MOST_WORDS_DROPPED
        and sum(lost[word] - gained[word] for word in _CONTRASTS) == 0
        and not (_SINGULAR & set(lost) and _PLURAL & set(gained))
        and not (_PLURAL & set(lost) and _SINGULAR & set(gained))
    )


def _words(leaves: Sequence[Tree]) -> list[str]:
    return [leaf.plain for leaf in leaves if is_word(leaf.word)]


def _is_question(leaves: Sequence[Tree]) -> bool:
    if any("?" in leaf.word for leaf in leaves[-2:]):
        return True
    # A question without its mark: "how do i relax".
    words = _words(leaves)
    if len(words) < 3 or words[0] not in lexicon.WH_WORDS:
        return False
    free_relative = words[0] == "what" and words[1] in lexicon.FINITE_BE
    return words[1] in lexicon.INVERTING_VERBS | {"many"} and not free_relative


def _still_asks(before: Sequence[str], output: Sequence[Tree]) -> bool:
    """A question that opens with its verb must not take the order of a statement."""
    if not before or before[0] not in lexicon.INVERTING_VERBS:
        return True
    openings = [output[0], *(b for a, b in pairwise(output) if a.word == ",")]
    return any(leaf.plain in lexicon.INVERTING_VERBS | lexicon.WH_WORDS for leaf in openings)
