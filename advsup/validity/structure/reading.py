"""A parsed passage as a row of words, and the alignment of two of them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import count, pairwise

from advsup.english import lexicon
from advsup.english.contractions import NEGATIVE_FORMS
from advsup.english.frames import swapped_frames
from advsup.english.inflection import stem
from advsup.syntax.tree import FINITE_TAGS, Tree
from advsup.text.detokenise import detokenise
from advsup.text.tokens import is_word

_SPELT_OUT = NEGATIVE_FORMS | {"sha": "shall", "an": "a"}


@dataclass(eq=False)
class Word:
    written: str
    text: str
    tag: str
    at: int
    # The phrases above the word, from the top down.
    path: tuple[Tree, ...]
    after_mark: bool
    # The same word in the other passage.
    twin: Word | None = None

    @property
    def stem(self) -> str:
        return self.text if self.tag == "POS" else stem(self.text)

    @property
    def is_content(self) -> bool:
        return self.text not in lexicon.FUNCTION_WORDS

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    @property
    def is_finite(self) -> bool:
        return self.tag in FINITE_TAGS

    @property
    def is_subject(self) -> bool:
        """Tell whether the word lies in the subject of the top clause."""
        parts = [one for top in self.path[:1] for one in top.children if one.label != "ADVP"]
        return any(
            one.label == "NP" and next_one.label == "VP" and self.is_under(one)
            for one, next_one in pairwise(parts)
        )

    def is_under(self, node: Tree) -> bool:
        return any(above is node for above in self.path)


class Reading:
    def __init__(self, tree: Tree, left_out: Collection[int] = ()) -> None:
        """`left_out` holds positions among the tree's words, not counting its marks."""
        self.tree = tree
        self.words: list[Word] = []
        marked, positions = True, count()
        for leaf, path in zip(tree.leaves(), tree.paths(), strict=True):
            if not is_word(leaf.word):
                marked = marked or leaf.label not in {"``", "''", "$", "HYPH"}
                continue
            if next(positions) in left_out:
                continue
            word = leaf.word.lower().replace("’", "'")
            for text in ("can", "not") if word == "cannot" else (_SPELT_OUT.get(word, word),):
                self.words.append(Word(leaf.word, text, leaf.label, len(self.words), path, marked))
                marked = False

    @property
    def length(self) -> int:
        """Count the words, including those that were left out."""
        return len(_plain_words(self.tree))

    def before(self, word: Word) -> Word | None:
        return self.words[word.at - 1] if word.at else None

    def after(self, word: Word) -> Word | None:
        return self.words[word.at + 1] if word.at + 1 < len(self.words) else None

    def next_past_adverbs(self, word: Word) -> Word | None:
        for other in self.words[word.at + 1 :]:
            if other.tag != "RB" and not (other.tag == "CC" and other.at > word.at + 1):
                return other
        return None

    def under(self, node: Tree) -> list[Word]:
        return [word for word in self.words if word.is_under(node)]

    def find(self, entries: Mapping[str, str]) -> Iterator[tuple[str, list[Word]]]:
        """Yield the class and the words of each entry that occurs, longer entries first."""
        at = 0
        while at < len(self.words):
            for length in (3, 2, 1):
                words = self.words[at : at + length]
                if kind := entries.get(" ".join(word.text for word in words)):
                    yield kind, words
                    break
            at += len(words)


@dataclass(frozen=True)
class Comparison:
    source: Reading
    candidate: Reading
    reframed: bool = False

    @classmethod
    def of(cls, source: Tree, candidate: Tree) -> Comparison:
        """Where one frame replaced its equal ("why", "for what reason"), both are left out."""
        before, after = _plain_words(source), _plain_words(candidate)
        old, new = swapped_frames(before, after, asks(source) and asks(candidate))
        if len(old) == len(before) or len(new) == len(after):
            old = new = set()
        made = cls(Reading(source, old), Reading(candidate, new), reframed=bool(old or new))
        _align(made.source.words, made.candidate.words)
        return made

    @property
    def lost(self) -> list[Word]:
        return _unmatched(self.source, self.candidate)

    @property
    def added(self) -> list[Word]:
        return _unmatched(self.candidate, self.source)

    @cached_property
    def spelt_alike(self) -> tuple[str, str]:
        """Give both sides the same spacing, capitals and ending, so that these sway no model."""
        names = {"i", *(word.text for word in self.source.words if word.tag.startswith("NNP"))}
        return _spelt(self.source.tree, names), _spelt(self.candidate.tree, names)


def _spelt(tree: Tree, names: Collection[str]) -> str:
    words = (leaf.plain for leaf in tree.leaves())
    text = detokenise(" ".join(word.capitalize() if word in names else word for word in words))
    text = text[:1].upper() + text[1:].rstrip(" .!")
    return text if text.endswith("?") else f"{text}."


def asks(tree: Tree) -> bool:
    return any("?" in word and not word.strip("?!") for word in tree.words())


def _plain_words(tree: Tree) -> list[str]:
    return [leaf.plain for leaf in tree.leaves() if is_word(leaf.word)]


def quoted(words: list[Word]) -> str:
    shown = " ".join(word.written for word in words[:6])
    return f"'{shown} ...'" if len(words) > 6 else f"'{shown}'"


def _unmatched(one: Reading, other: Reading) -> list[Word]:
    spare = [word.stem for word in other.words if not word.twin]
    return [
        word for word in one.words if word.is_content and not word.twin and word.stem not in spare
    ]


def _align(source: list[Word], candidate: list[Word]) -> None:
    """Match the longest shared run of stems, then the longest among the rest, and so on."""
    old: list[object] = [word.stem for word in source]
    new: list[object] = [word.stem for word in candidate]
    while True:
        at, to, size = SequenceMatcher(None, old, new, autojunk=False).find_longest_match()
        if not size:
            return
        # One "the" is like another, so a lone one says nothing about what moved.
        telling = size > 1 or source[at].is_content or _is_unique(source[at], source, candidate)
        for step in range(size):
            old[at + step], new[to + step] = object(), object()
            if telling:
                source[at + step].twin = candidate[to + step]
                candidate[to + step].twin = source[at + step]


def _is_unique(word: Word, source: list[Word], candidate: list[Word]) -> bool:
    return sum(other.stem == word.stem for other in (*source, *candidate)) == 2
