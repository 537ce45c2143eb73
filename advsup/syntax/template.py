"""Templates: the top three levels of a parse, counting ROOT."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from advsup.errors import AdvsupError
from advsup.syntax.tree import Tree, read_tree

_LABEL = re.compile(r"[^a-z]+")
_FORMS = "'(ROOT (S (PP) (,) (NP) (VP) (.)))', '(S(PP)(,)(NP)(VP)(.))' or 'PP , NP VP .'"


@dataclass(frozen=True, order=True)
class Template:
    top: str
    children: tuple[str, ...]

    @classmethod
    def of(cls, tree: Tree) -> Template:
        return cls(tree.label, tuple(child.label for child in tree.children))

    @classmethod
    def read(cls, text: str) -> Template:
        """Read any of the three spellings. The one without brackets stands for a clause, S.

        Labels with small letters, as some treebanks have, need the spelling with ROOT.
        """
        try:
            template = cls._read(text)
            for label in (template.top, *template.children):
                if not label or not (_LABEL.fullmatch(label) or "(ROOT" in text):
                    raise ValueError(f"{label!r} is not a treebank label")
            if not template.children:
                raise ValueError("it names no phrases")
        except ValueError as error:
            raise AdvsupError(
                f"Cannot read the template {text!r}: {error}. Write it as {_FORMS}"
            ) from error
        return template

    @classmethod
    def _read(cls, text: str) -> Template:
        if "(" not in text and ")" not in text:
            return cls("S", tuple(text.split()))
        tree = read_tree(text)
        if tree.label == "ROOT" and len(tree.children) == 1:
            tree = tree.children[0]
        if any(child.children or child.word for child in tree.children):
            raise ValueError("it is deeper than three levels")
        return cls.of(tree)

    def __str__(self) -> str:
        return f"(ROOT ({self.top} {' '.join(f'({label})' for label in self.children)}))"

    def short(self) -> str:
        """Return the shortest spelling that reads back as this template."""
        if not all(map(_LABEL.fullmatch, (self.top, *self.children))):
            return str(self)
        if self.top == "S":
            return " ".join(self.children)
        return f"({self.top}{''.join(f'({label})' for label in self.children)})"


def top_templates(trees: Iterable[Tree], k: int) -> list[tuple[Template, int]]:
    return most_frequent(Counter(map(Template.of, trees)), k)


def most_frequent(counts: Counter[Template], k: int) -> list[tuple[Template, int]]:
    """Rank the top k templates with their counts. Ties do not depend on the trees' order."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:k]
