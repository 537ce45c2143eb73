"""Limits on what decoding may write: tight by default, and looser when it insists."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from advsup.english import lexicon
from advsup.english.contractions import FULL_FORMS, HOSTS
from advsup.english.frames import changes_of_frame, frame_positions
from advsup.sup.function_words import FUNCTION_WORDS, LINKING_WORDS
from advsup.sup.rough_rewrites import NEGATION_SPELLINGS
from advsup.sup.vocabulary import UNKNOWN, Vocabulary
from advsup.syntax.cohesion import bound_words, is_cohesive
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_clitic, is_word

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
_HOSTS_OF_IS = lexicon.SUBJECT_PRONOUNS | HOSTS["'s"] | {"where", "how", "let"}


@dataclass(frozen=True)
class Constraints:
    may_add: Callable[[str], bool]
    # For each source word: whether it must be copied; whether it must follow the one before it.
    required: Callable[[Sequence[Tree]], list[bool]]
    bound: Callable[[Sequence[Tree]], list[bool]]
    accepts: Callable[[Sequence[Tree], Sequence[Tree]], bool]


def careful_constraints() -> Constraints:
    return Constraints(set(FUNCTION_WORDS).__contains__, required_words, bound_words, is_acceptable)


def insistent_constraints(vocabulary: Vocabulary, english: bool) -> Constraints:
    """Any word that the model can add may come or go. The others, and negation, must stay."""

    def required(leaves: Sequence[Tree]) -> list[bool]:
        return [is_word(leaf.word) and leaf.plain not in vocabulary.word_ids for leaf in leaves]

    def bound(leaves: Sequence[Tree]) -> list[bool]:
        marks = zip(leaves, bound_words(leaves), strict=True)
        return [mark and leaf.plain not in NEGATION_SPELLINGS for leaf, mark in marks]

    return Constraints(
        lambda _: True, required, bound if english else _none, _is_loosely_acceptable
    )


def no_constraints() -> Constraints:
    """The paper's search has no constraints, except that it never writes the unknown word."""
    return Constraints(lambda word: word != UNKNOWN, _none, _none, lambda *_: True)


def required_words(leaves: Sequence[Tree]) -> list[bool]:
    """Mark the words that every output must copy: all but a few function words and frames."""
    places = [at for at, leaf in enumerate(leaves) if is_word(leaf.word)]
    framed = {places[at] for at in frame_positions(_words(leaves), _is_question(leaves))}
    return [
        at not in framed and (leaf.plain not in _OPTIONAL or leaf.label in {"NNP", "."})
        for at, leaf in enumerate(leaves)
    ]


def is_acceptable(source: Sequence[Tree], output: Sequence[Tree]) -> bool:
    """An output must be no copy, gain or lose no word that matters, and break no phrase."""
    before, after, question = _words(source), _words(output), _is_question(source)
    if before == after or not after or not is_cohesive(source, output):
        return False
    framed = changes_of_frame(before, after, question)
    lost = Counter(before) - Counter(after) - framed.lost
    gained = Counter(after) - Counter(before) - framed.gained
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


def _is_loosely_acceptable(source: Sequence[Tree], output: Sequence[Tree]) -> bool:
    before, after = _words(source), _words(output)
    return (
        before != after
        and not is_clitic(after[0])
        and all(_can_host(*pair) for pair in set(pairwise(after)) - set(pairwise(before)))
        and (Counter(before) - Counter(after)).total() <= _MOST_WORDS_DROPPED
        and NEGATION_SPELLINGS.isdisjoint(before) == NEGATION_SPELLINGS.isdisjoint(after)
    )


def _can_host(left: str, right: str) -> bool:
    """A verb's short form may follow only a word that English contracts it with."""
    if right == "'s":
        return left in _HOSTS_OF_IS
    return right not in FULL_FORMS or left in lexicon.SUBJECT_PRONOUNS


def _none(leaves: Sequence[Tree]) -> list[bool]:
    return [False] * len(leaves)
