"""What the model can name: tree labels, the words that it may add, and its bag of words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from advsup.neural.pieces import word_pieces
from advsup.syntax.tree import Tree

END = "</s>"
# Every other word of an output is copied from its source.
FUNCTION_WORDS = (
    *(END, ",", ".", ";", "it", "this", "they", "he", "she", "we", "i", "you"),
    *("is", "are", "was", "were", "am", "'s", "'re", "'m"),
    *("and", "but", "yet", "so", "although", "though", "while", "because"),
    *("as", "for", "what", "that", "a", "an", "the", "of"),
)
_BAG_SIZE = 2048


@dataclass(frozen=True)
class Vocabulary:
    labels: Sequence[str]
    words: Sequence[str]
    bag_pieces: Sequence[int]

    @classmethod
    def of(cls, trees: Sequence[Tree]) -> Vocabulary:
        labels = {"ROOT"}
        words: Counter[str] = Counter()
        for tree in trees:
            waiting = [tree]
            while waiting:
                node = waiting.pop()
                labels.add(node.label)
                waiting += node.children
                words[node.word.lower()] += 1
        del words[""]
        frequent = (word_pieces(word)[0] for word, _ in words.most_common(2 * _BAG_SIZE))
        return cls(["", *sorted(labels)], FUNCTION_WORDS, list(dict.fromkeys(frequent))[:_BAG_SIZE])

    @cached_property
    def label_ids(self) -> dict[str, int]:
        """Id 0 stands for no label, and for one that training never saw."""
        return {label: number for number, label in enumerate(self.labels)}

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def bag_ids(self) -> dict[int, int]:
        return {piece: number for number, piece in enumerate(self.bag_pieces)}
