"""A candidate as the steps that made it: a chain of rewrites, and word edits on top."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

from advsup.paraphrase.lexical import Edit, apply_edits, compatible
from advsup.paraphrase.lexical.constructions import CONSTRUCTIONS
from advsup.syntax.template import Template
from advsup.text.layout import single_spaced
from advsup.text.protected import damage

_NEIGHBOUR = re.compile(r"\w[\w'’-]*|\S")
_REACH = 40
_ARTICLES = {"a", "an"}


@dataclass(eq=False)
class Base:
    """The source, or a rewrite of `parent`."""

    text: str
    parent: Base | None = None
    template: Template | None = None
    paraphraser: str = ""
    _moved: dict[Edit, Edit | None] = field(default_factory=dict)

    @property
    def lineage(self) -> list[Base]:
        """From the source to this one."""
        return [*self.parent.lineage, self] if self.parent else [self]

    @cached_property
    def single_spaced(self) -> str:
        """The text whose characters an edit's offsets count."""
        return single_spaced(self.text)

    def place(self, edit: Edit) -> Edit | None:
        """An edit of the source, where its words now stand. That saves parsing each rewrite."""
        if not self.parent:
            return edit
        if edit not in self._moved:
            self._moved[edit] = move_edit(edit, self.lineage[0].single_spaced, self.single_spaced)
        return self._moved[edit]


@dataclass(frozen=True)
class Plan:
    """`edits` have the source's offsets."""

    base: Base
    edits: frozenset[Edit] = frozenset()

    @property
    def size(self) -> int:
        return len(self.base.lineage) - 1 + len(self.edits)

    @property
    def ordered_edits(self) -> list[Edit]:
        return sorted(self.edits, key=lambda edit: (edit.start, edit.end, edit.replacement))

    @property
    def paraphraser(self) -> str:
        names = [base.paraphraser for base in self.base.lineage[1:]]
        return "+".join(dict.fromkeys(names + ["lexical"] * bool(self.edits)))

    def adding(self, edit: Edit) -> Plan:
        return Plan(self.base, self.edits | {edit})

    def spell(self) -> str | None:
        """None if the edits collide, the rewrite left no place for one, or the text is damaged."""
        if not self.edits and self.paraphraser in {"", "file"}:
            return self.base.text
        placed = [one for edit in self.ordered_edits if (one := self.base.place(edit))]
        pairs = (*combinations(self.ordered_edits, 2), *combinations(placed, 2))
        if len(placed) < len(self.edits) or not all(compatible(*pair) for pair in pairs):
            return None
        text = apply_edits(self.base.text, placed) if placed else self.base.text
        return None if damage(self.base.lineage[0].text, text) else text

    def includes(self, other: Plan) -> bool:
        return other.edits <= self.edits and other.base in self.base.lineage

    def steps(self) -> list[Plan]:
        """Each edit alone, and each link of the chain with those before it."""
        source, *rewrites = self.base.lineage
        return [*map(Plan, rewrites), *(Plan(source).adding(one) for one in self.ordered_edits)]

    def parts(self) -> Iterator[Plan]:
        """Every smaller plan within this one."""
        for base in self.base.lineage:
            for count in range(len(self.edits) + 1):
                for edits in combinations(self.ordered_edits, count):
                    if 0 < (part := Plan(base, frozenset(edits))).size < self.size:
                        yield part


def move_edit(edit: Edit, source: str, rewrite: str) -> Edit | None:
    """None unless the rewrite has the edit's words in one sure place where they mean the same."""
    old = source[edit.start : edit.end]
    before, after = _neighbours(source, edit.start, edit.end)
    if not old.strip():
        return None
    pattern = r"(?<![\w-])" * old[0].isalnum() + re.escape(old) + r"(?![\w-])" * old[-1].isalnum()
    only_one = len(re.findall(pattern, source, re.IGNORECASE)) == 1
    places = []
    for match in re.finditer(pattern, rewrite, re.IGNORECASE):
        left, right = _neighbours(rewrite, *match.span())
        # An article agrees with the word after it, and "it's" cannot end a clause.
        clashes = (left != before and not _ARTICLES.isdisjoint({left, before})) or (
            right != after and not {"'", "’"}.isdisjoint(edit.replacement)
        )
        kept = (left == before) + (right == after)
        if not clashes and kept >= (1 if only_one and edit.rule not in CONSTRUCTIONS else 2):
            places.append(match)
    if len(places) != 1:
        return None
    new, first = edit.replacement, places[0][0][0]
    if first != old[0] and new and not re.match(r"I\b", new):
        new = (new[0].upper() if first.isupper() else new[0].lower()) + new[1:]
    return replace(edit, start=places[0].start(), end=places[0].end(), replacement=new)


def _neighbours(text: str, start: int, end: int) -> Sequence[str]:
    left = _NEIGHBOUR.findall(text[max(0, start - _REACH) : start].lower())
    right = _NEIGHBOUR.findall(text[end : end + _REACH].lower())
    return "".join(left[-1:]), "".join(right[:1])
