"""The parts of a text that a candidate changed."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from advsup.text.sentences import split_sentences
from advsup.text.tokens import plain_words

Passage = tuple[str, str]

# Up to this many words a side are read together, so that sentences may be reordered or recast.
_USUAL_WORDS = 50
_MOST_WORDS, _WORDS_AROUND_A_CHANGE, _MOST_WORDS_ALIGNED = 110, 15, 2000
# How many sentences of the source may answer to how many of the candidate.
_GROUPINGS = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1))
_LEAST_OVERLAP = 0.4


def changed_passages(source: str, candidate: str) -> list[Passage]:
    """Pair the stretches that differ, in single spaces. What they leave out is the same in both."""
    before, after = _without_shared_ends(_sentences(source), _sentences(candidate), 0)
    whole = " ".join(before), " ".join(after)
    passages = [whole] if _words(whole) <= _USUAL_WORDS else _merged(_aligned(before, after))
    return [part for one in passages if one[0] != one[1] for part in _windows(one)]


def _sentences(text: str) -> list[str]:
    """Cut the text between sentences, losing none of the marks and tags around them."""
    spaced = " ".join(text.split())
    starts = [one.tokens[0].start for one in split_sentences(spaced)]
    cuts = sorted({0, *(spaced.rfind(" ", 0, start) + 1 for start in starts[1:]), len(spaced)})
    return [spaced[start:end].strip() for start, end in pairwise(cuts)]


def _without_shared_ends(
    old: list[str], new: list[str], spared: int
) -> tuple[list[str], list[str]]:
    """Leave `spared` of the shared items at each end, and at least one item on each side."""
    most = max(min(len(old), len(new)) - 1, 0)
    first = min(max(len(os.path.commonprefix([old, new])) - spared, 0), most)
    last = min(max(len(os.path.commonprefix([old[::-1], new[::-1]])) - spared, 0), most - first)
    return old[first : len(old) - last], new[first : len(new) - last]


def _words(passage: Passage) -> int:
    return max(len(side.split()) for side in passage)


def _aligned(before: Sequence[str], after: Sequence[str]) -> Iterator[Passage]:
    at = to = 0

    def next_group(sizes: tuple[int, int]) -> Passage:
        return " ".join(before[at : at + sizes[0]]), " ".join(after[to : to + sizes[1]])

    while at < len(before) or to < len(after):
        taken, given = max(_GROUPINGS, key=lambda sizes: _overlap(next_group(sizes)))
        if at + taken >= len(before) or to + given >= len(after):
            taken, given = len(before), len(after)
        yield next_group((taken, given))
        at, to = at + taken, to + given


def _merged(passages: Iterator[Passage]) -> list[Passage]:
    """Join neighbours that share few words, since one's content may have moved to the other."""
    merged: list[Passage] = []
    for one in passages:
        if merged and max(_overlap(merged[-1]), _overlap(one)) < _LEAST_OVERLAP:
            joined = f"{merged[-1][0]} {one[0]}", f"{merged[-1][1]} {one[1]}"
            if _words(joined) <= _MOST_WORDS:
                merged[-1] = joined
                continue
        merged.append(one)
    return merged


def _overlap(passage: Passage) -> float:
    old, new = (Counter(plain_words(side)) for side in passage)
    return (old & new).total() / max((old | new).total(), 1)


def _windows(passage: Passage) -> list[Passage]:
    """Cut a very long passage down to its changes and the words around them."""
    if _words(passage) <= _MOST_WORDS:
        return [passage]
    old, new = _without_shared_ends(passage[0].split(), passage[1].split(), _WORDS_AROUND_A_CHANGE)
    if max(len(old), len(new)) > _MOST_WORDS_ALIGNED:
        return [(" ".join(old), " ".join(new))]
    groups = SequenceMatcher(None, old, new, False).get_grouped_opcodes(_WORDS_AROUND_A_CHANGE)
    return [
        (" ".join(old[group[0][1] : group[-1][2]]), " ".join(new[group[0][3] : group[-1][4]]))
        for group in groups
    ]
