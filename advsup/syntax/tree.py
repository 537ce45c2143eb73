"""Constituency trees and their bracketed spelling."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from advsup.text.penn import escape_brackets, unescape

FINITE_TAGS = frozenset({"VBZ", "VBP", "VBD", "MD"})
PUNCTUATION_TAGS = frozenset({",", ".", ":", "``", "''"})
_BRACKET_TOKEN = re.compile(r"[()]|[^\s()]+")


@dataclass(frozen=True, slots=True)
class Tree:
    """A phrase with children, or a leaf: a word under its part-of-speech tag.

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
        """A leaf's word in lower case, with straight apostrophes."""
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

    def spans(self, start: int = 0) -> Iterator[tuple[str, int, int]]:
        """(label, start, end) of every phrase, parents before their children."""
        if self.children:
            yield self.label, start, start + len(self.leaves())
            for child in self.children:
                yield from child.spans(start)
                start += len(child.leaves())

    def numbered(self) -> Tree:
        """The same tree with its leaves indexed from left to right."""
        positions = iter(range(len(self.leaves())))

        def visit(node: Tree) -> Tree:
            if node.is_leaf:
                return Tree(node.label, word=node.word, index=next(positions))
            return Tree(node.label, tuple(map(visit, node.children)))

        return visit(self)

    def __str__(self) -> str:
        inside = " ".join(map(str, self.children)) or escape_brackets(self.word)
        return f"({self.label} {inside})" if inside else f"({self.label})"


def read_tree(text: str) -> Tree:
    """One bracketed tree, with its leaves numbered. Raises ValueError if it is malformed."""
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
