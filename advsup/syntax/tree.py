"""Constituency trees and their bracketed spelling."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from advsup.text.penn import escape_brackets, unescape

FINITE_TAGS = frozenset({"VBZ", "VBP", "VBD", "MD"})
PUNCTUATION_TAGS = frozenset({",", ".", ":", "``", "''"})
_BRACKET_TOKEN = re.compile(r"[()]|[^\s()]+")


@dataclass(frozen=True, slots=True)
class Tree:
    """A tree is a phrase with children, or a leaf: a word under its part-of-speech tag.

    A sentence's tree starts at its top phrase; ROOT is implied. A leaf's `index` is its
    position in the source sentence, or None for a word that a rewrite added.
    """

    label: str
    children: tuple[Tree, ...] = ()
    word: str = ""
    index: int | None = None

    @property
    def is_leaf(self) -> bool:
        return not self.children

    @property
    def plain(self) -> str:
        """Return a leaf's word in lower case, with straight apostrophes."""
        # A slot may hold spaces, but patterns over joined words count each word as one.
        return self.word.lower().replace("’", "'").replace(" ", "_")

    def leaves(self) -> list[Tree]:
        if not self.children:
            return [self]
        found: list[Tree] = []
        for child in self.children:
            if child.children:
                found += child.leaves()
            else:
                found.append(child)
        return found

    def words(self) -> list[str]:
        return [leaf.word for leaf in self.leaves()]

    def lower_words(self) -> list[str]:
        return [leaf.plain for leaf in self.leaves()]

    @property
    def text(self) -> str:
        return " ".join(self.lower_words())

    def starts_with(self, phrases: Collection[str]) -> bool:
        words = self.lower_words()
        return any(" ".join(words[:length]) in phrases for length in (1, 2, 3))

    def mentions(self, words: Collection[str]) -> bool:
        return any(word in words for word in self.lower_words())

    def holds(self, labels: Collection[str]) -> bool:
        """Tell whether a phrase or tag with one of these labels lies below this node."""
        return any(child.label in labels or child.holds(labels) for child in self.children)

    def paths(self, above: tuple[Tree, ...] = ()) -> Iterator[tuple[Tree, ...]]:
        """Yield the phrases above each leaf, from the top down."""
        if self.is_leaf:
            yield above
        for child in self.children:
            yield from child.paths((*above, self))

    def map_leaves(self, change: Callable[[Tree], Tree]) -> Tree:
        if self.is_leaf:
            return change(self)
        return Tree(self.label, tuple(child.map_leaves(change) for child in self.children))

    def spans(self, start: int = 0) -> Iterator[tuple[str, int, int]]:
        """Yield (label, start, end) of every phrase, parents before their children."""
        if self.children:
            yield self.label, start, start + len(self.leaves())
            for child in self.children:
                yield from child.spans(start)
                start += len(child.leaves())

    def numbered(self) -> Tree:
        """Return the same tree with its leaves indexed from left to right."""
        positions = iter(range(len(self.leaves())))

        return self.map_leaves(lambda leaf: Tree(leaf.label, (), leaf.word, next(positions)))

    def __str__(self) -> str:
        inside = " ".join(map(str, self.children)) or escape_brackets(self.word)
        return f"({self.label} {inside})" if inside else f"({self.label})"


def read_tree(text: str) -> Tree:
    """Read one bracketed tree and number its leaves. Raise ValueError if it is malformed."""
    tokens = _BRACKET_TOKEN.findall(text)
    labels: list[list[str]] = []
    children: list[list[Tree]] = [[]]
    leaves = 0
    for token in tokens:
        if token == "(":
            labels.append([])
            children.append([])
        elif not labels:
            raise ValueError(f"{token!r} is outside the brackets")
        elif token != ")":
            labels[-1].append(token)
        else:
            label, *words = labels.pop() or [""]
            inside = tuple(children.pop())
            if inside and words:
                raise ValueError(f"{label} holds both phrases and a bare word")
            if inside:
                children[-1].append(Tree(label, inside))
            else:
                children[-1].append(Tree(label, word=unescape(" ".join(words)), index=leaves))
                leaves += 1
    if labels or len(children[0]) != 1:
        raise ValueError("the brackets do not close around one tree")
    return children[0][0]
