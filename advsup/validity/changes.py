"""The parts of a text that a candidate changed."""

from collections import Counter
from collections.abc import Sequence

from advsup.text.penn import unescape
from advsup.text.sentences import split_sentences
from advsup.text.tokens import is_word

Words = tuple[str, ...]

# How many sentences of the source may answer to how many of the candidate.
_GROUPINGS = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1))


def changed_passages(source: str, candidate: str) -> list[tuple[Words, Words]]:
    """Pair the sentences that differ. A side holds several where they were split or merged."""
    before, after = _sentences(source), _sentences(candidate)
    if not before or not after:
        return [(_joined(before), _joined(after))] if before or after else []
    passages: list[tuple[Words, Words]] = []
    at = to = 0
    while at < len(before) and to < len(after):
        taken, given = max(
            _GROUPINGS, key=lambda n: _overlap(before[at : at + n[0]], after[to : to + n[1]])
        )
        if at + taken >= len(before) or to + given >= len(after):
            taken, given = len(before), len(after)
        passages.append((_joined(before[at : at + taken]), _joined(after[to : to + given])))
        at, to = at + taken, to + given
    return [(old, new) for old, new in passages if _lower(old) != _lower(new)]


def _sentences(text: str) -> list[Words]:
    return [tuple(sentence.words) for sentence in split_sentences(unescape(text))]


def _joined(sentences: Sequence[Words]) -> Words:
    return tuple(word for sentence in sentences for word in sentence)


def _lower(words: Words) -> list[str]:
    return [word.lower() for word in words]


def _overlap(before: Sequence[Words], after: Sequence[Words]) -> float:
    old, new = (Counter(filter(is_word, _lower(_joined(side)))) for side in (before, after))
    return (old & new).total() / (old | new).total()
