"""What a search may do to a sentence: little when careful, more when it insists on a template."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from advsup.english import lexicon
from advsup.english.contractions import FULL_FORMS, HOSTS
from advsup.sup.constraints import is_acceptable, required_words
from advsup.sup.function_words import FUNCTION_WORDS
from advsup.sup.loosening import NEGATION_SPELLINGS
from advsup.sup.vocabulary import UNKNOWN, Vocabulary
from advsup.syntax.cohesion import bound_words
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_clitic, is_word

_MOST_WORDS_DROPPED = 4
_HOSTS_OF_IS = lexicon.SUBJECT_PRONOUNS | HOSTS["'s"] | {"where", "how", "let"}


@dataclass(frozen=True)
class Licence:
    may_add: Callable[[str], bool]
    # For each source word: whether it must be copied; whether it must follow the one before it.
    required: Callable[[Sequence[Tree]], list[bool]]
    bound: Callable[[Sequence[Tree]], list[bool]]
    accepts: Callable[[Sequence[Tree], Sequence[Tree]], bool]


def careful_licence() -> Licence:
    return Licence(set(FUNCTION_WORDS).__contains__, required_words, bound_words, is_acceptable)


def loose_licence(vocabulary: Vocabulary, english: bool) -> Licence:
    """Any word that the model can add may come or go. The others, and negation, must stay."""

    def required(leaves: Sequence[Tree]) -> list[bool]:
        return [is_word(leaf.word) and leaf.plain not in vocabulary.word_ids for leaf in leaves]

    def bound(leaves: Sequence[Tree]) -> list[bool]:
        marks = zip(leaves, bound_words(leaves), strict=True)
        return [mark and leaf.plain not in NEGATION_SPELLINGS for leaf, mark in marks]

    return Licence(lambda _: True, required, bound if english else _none, _is_loosely_acceptable)


def _is_loosely_acceptable(source: Sequence[Tree], output: Sequence[Tree]) -> bool:
    before, after = ([leaf.plain for leaf in one if is_word(leaf.word)] for one in (source, output))
    return (
        before != after
        and not is_clitic(after[0])
        and all(_can_host(*pair) for pair in set(pairwise(after)) - set(pairwise(before)))
        and (Counter(before) - Counter(after)).total() <= _MOST_WORDS_DROPPED
        and NEGATION_SPELLINGS.isdisjoint(before) == NEGATION_SPELLINGS.isdisjoint(after)
    )


def _can_host(left: str, right: str) -> bool:
    """Whether English writes the two as a contraction, if the second is a verb's short form."""
    if right == "'s":
        return left in _HOSTS_OF_IS
    return right not in FULL_FORMS or left in lexicon.SUBJECT_PRONOUNS


def free_licence() -> Licence:
    """The paper's search has no constraints, except that it never writes the unknown word."""

    return Licence(lambda word: word != UNKNOWN, _none, _none, lambda *_: True)


def _none(leaves: Sequence[Tree]) -> list[bool]:
    return [False] * len(leaves)
