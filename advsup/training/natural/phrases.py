"""Distilling wordings into a table of the phrases that may replace each other."""

import math
import re
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import TypeVar

from more_itertools import map_reduce

from advsup.paraphrase.phrases import LEAST_CONFIDENCE, MOST_WORDS, WORD, as_in_table
from advsup.training.natural.wordings import Wording

# What each grade counts for, and how much. A writer chose the one text that suits the wording.
_WORTH = {"written": (1.0, 0.5), "good": (1.0, 1.0), "stilted": (0.3, 1.0), "bad": (0.0, 1.5)}
# What is expected of an entry that nobody has read, and of one that needs a neighbour.
_PRIOR, _PRIOR_IN_CONTEXT = 0.6, 0.5
# What one writer gave, and no reader has rejected.
_LEAST_IN_RESERVE, _MOST_WORDS_IN_RESERVE = 0.7, 2
_ARTICLE = re.compile(r"an? (?=\w)")
Entry = tuple[str, str]
Key = TypeVar("Key")


def entry_of(wording: Wording) -> Entry:
    """An article that both sides have is left out, since it is fitted when the entry is used."""
    old, new = as_in_table(wording.text[wording.start : wording.end]), wording.replacement
    if wording.text[wording.start].isupper() and not re.match(r"I\b|.[A-Z]", new):
        new = new[0].lower() + new[1:]
    if _ARTICLE.match(old) and _ARTICLE.match(new):
        return old.partition(" ")[2], new.partition(" ")[2]
    return old, new


def distil(wordings: Iterable[Wording]) -> dict[Entry, float]:
    """Give each entry that holds often enough, with the chance that a reader accepts it.

    An entry that fails in some texts is kept with a neighbour beside which it always held. A
    short phrase with no such entry keeps its less certain ones, for sentences that have no other.
    """
    by_entry = map_reduce(wordings, entry_of)
    read = (
        (old, it) for (old, _), uses in by_entry.items() for it in uses if it.grade != "written"
    )
    # The other entries of a phrase with several senses are likely to fail too.
    priors = {old: _confidence(uses, _PRIOR) for old, uses in _grouped(read).items()}
    table: dict[Entry, float] = {}
    reserve: dict[Entry, float] = {}
    for entry, uses in by_entry.items():
        found = {entry: _confidence(uses, priors.get(entry[0], _PRIOR))}
        if found[entry] < LEAST_CONFIDENCE:
            is_short = len(entry[0].split()) <= _MOST_WORDS_IN_RESERVE
            if is_short and found[entry] >= _LEAST_IN_RESERVE:
                reserve[entry] = math.floor(100 * found[entry]) / 100
            longer = _grouped((it, one) for one in uses for it in _in_context(entry, one))
            found = {it: _confidence(own, _PRIOR_IN_CONTEXT) for it, own in longer.items()}
        table |= {it: round(value, 2) for it, value in found.items() if value >= LEAST_CONFIDENCE}
    served = {old for old, _ in table}
    table |= {entry: chance for entry, chance in reserve.items() if entry[0] not in served}
    return {entry: table[entry] for entry in sorted(table) if _can_match(entry[0])}


def _grouped(pairs: Iterable[tuple[Key, Wording]]) -> dict[Key, list[Wording]]:
    return map_reduce(pairs, itemgetter(0), itemgetter(1))


def _confidence(uses: list[Wording], prior: float) -> float:
    worths = [_WORTH[one.grade] for one in uses]
    accepted = prior + sum(worth * weight for worth, weight in worths)
    return accepted / (1 + sum(weight for _, weight in worths))


def _in_context(entry: Entry, wording: Wording) -> Iterator[Entry]:
    old, new = entry
    before = as_in_table(wording.text[: wording.end - len(old)])
    if left := re.search(r"(?<!\S)(?!an? )[\w']+ $", before):
        yield left[0] + old, left[0] + new
    if right := re.match(r" [\w']+(?![\w-])", as_in_table(wording.text[wording.end :])):
        yield old + right[0], new + right[0]


def _can_match(old: str) -> bool:
    words = WORD.findall(old)
    return 0 < len(words) <= MOST_WORDS and old.startswith(words[0]) and old.endswith(words[-1])
