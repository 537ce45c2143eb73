"""The `phrases` paraphraser: a table of the rewordings that readers accepted."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from advsup.files import file_hash, read_lines
from advsup.neural.saving import SHIPPED
from advsup.paraphrase.swaps import Swap, SwapParaphraser

TABLE = SHIPPED / "phrases" / "table.tsv"
MOST_WORDS = 5
LEAST_CONFIDENCE = 0.78
WORD = re.compile(r"[@#]?\w+(?:['’-]\w+)*")


class PhraseParaphraser(SwapParaphraser):
    kind = "phrases"

    def __init__(self, table: Path = TABLE) -> None:
        self._path, self.name = table, f"phrases@{file_hash(table)}"

    def swaps(self, sentences: Sequence[str]) -> list[list[Swap]]:
        """A sentence gets the table's less certain entries only if it has no other."""
        table = _read(self._path, self.name)
        found = [
            [
                _trimmed(sentence, Swap(start, end, new, confidence))
                for start, end, old in phrases_in(sentence)
                for new, confidence in table.get(old, ())
            ]
            for sentence in sentences
        ]
        return [[it for it in own if it.confidence >= LEAST_CONFIDENCE] or own for own in found]


def phrases_in(sentence: str) -> Iterator[tuple[int, int, str]]:
    """Give the start, the end and the table's spelling of every short run of words."""
    words = list(WORD.finditer(sentence))
    for at, first in enumerate(words):
        for last in words[at : at + MOST_WORDS]:
            yield first.start(), last.end(), as_in_table(sentence[first.start() : last.end()])


def as_in_table(phrase: str) -> str:
    return phrase.lower().replace("’", "'")


def _trimmed(sentence: str, swap: Swap) -> Swap:
    """Leave out the words that only give the context, so that they may change too."""
    start, end, new = swap.start, swap.end, swap.replacement.split()
    old = sentence[start:end].split()
    while min(len(old), len(new)) > 1 and as_in_table(old[0]) == new[0].lower():
        start, new = start + len(old.pop(0)) + 1, new[1:]
    while min(len(old), len(new)) > 1 and as_in_table(old[-1]) == new[-1].lower():
        end, new = end - len(old.pop()) - 1, new[:-1]
    return Swap(start, end, " ".join(new), swap.confidence)


@cache
def _read(path: Path, version: str) -> dict[str, list[tuple[str, float]]]:
    table = defaultdict(list)
    for line in read_lines(path):
        old, new, confidence = line.split("\t")
        table[old].append((new, float(confidence)))
    return table
