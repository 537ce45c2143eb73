"""What the model can name: tree labels, words to read and to write, and its bag of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from advsup.neural.pieces import word_pieces
from advsup.sup.corpus import Census
from advsup.sup.function_words import END, FUNCTION_WORDS
from advsup.sup.rough_rewrites import ROUGH_WORDS
from advsup.sup.settings import Architecture

UNKNOWN = "<unk>"
UNKNOWN_ID = 1
ROOT = "ROOT"
# The root of a template that must be followed although it may not fit.
INSISTENT_ROOT = "ROOT!"
_BAG_SIZE = 2048
_ADDED_WORDS_WITHOUT_RULES = 60


@dataclass(frozen=True)
class Vocabulary:
    labels: Sequence[str]
    # What the decoder can write without pointing. The end mark comes first.
    words: Sequence[str]
    # The word pieces that the bag-of-words loss predicts, for a model that reads pieces.
    bag_pieces: Sequence[int]
    # The words with a trained vector, after the end mark and the unknown word.
    known: Sequence[str] = ()

    @classmethod
    def of(cls, census: Census, architecture: Architecture) -> Self:
        labels = ["", *sorted(census.labels | {ROOT, INSISTENT_ROOT})]
        frequent = [word for word, _ in census.words.most_common() if word not in {END, UNKNOWN}]
        known: list[str] = []
        pieces: list[int] = []
        if architecture.known_words:
            known = [END, UNKNOWN, *frequent[: architecture.known_words]]
        else:
            first_pieces = (word_pieces(word)[0] for word in frequent[: 2 * _BAG_SIZE])
            pieces = list(dict.fromkeys(first_pieces))[:_BAG_SIZE]
        if not architecture.pointer:
            return cls(labels, known, pieces, known)
        if architecture.rules:
            return cls(labels, list(dict.fromkeys([*FUNCTION_WORDS, *ROUGH_WORDS])), pieces, known)
        # The most frequent words stand in for the language's function words.
        added = frequent[: min(_ADDED_WORDS_WITHOUT_RULES, len(frequent) // 10)]
        return cls(labels, [END, *added], pieces, known)

    @cached_property
    def label_ids(self) -> dict[str, int]:
        """Id 0 stands for no label, and for one that training never saw."""
        return {label: number for number, label in enumerate(self.labels)}

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def known_ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.known)}

    @property
    def bag_size(self) -> int:
        return len(self.known or self.bag_pieces)

    def bag_id(self, word: str) -> int:
        """A word that is not in the bag gets the id `bag_size`."""
        if self.known:
            return self.known_ids.get(word, self.bag_size)
        return self._piece_ids.get(word_pieces(word)[0], self.bag_size)

    @cached_property
    def _piece_ids(self) -> dict[int, int]:
        return {piece: number for number, piece in enumerate(self.bag_pieces)}
