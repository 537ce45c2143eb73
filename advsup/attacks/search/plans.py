"""A candidate as the steps that would make it: a chain of rewrites, and small steps on top."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, product
from math import prod

from advsup.english.edits import Edit, apply_edits, compatible
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.steps import Step
from advsup.text.layout import single_spaced
from advsup.text.protected import damage

_NEIGHBOUR = re.compile(r"\w[\w'’-]*|\S")
_REACH = 40
_ARTICLES = {"a", "an"}
# The check misses some bad steps, and the search finds exactly those. Set on reserved sentences.
_LEAST_CONFIDENCE = 0.85


@dataclass(eq=False)
class Base:
    """A text that small steps are placed on: the source, or a `rewrite` of `parent`."""

    rewrite: Candidate
    parent: Base | None = None
    _placed: dict[Step, Step | None] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return self.rewrite.text

    @cached_property
    def lineage(self) -> list[Base]:
        """The chain from the source to this text."""
        return [*self.parent.lineage, self] if self.parent else [self]

    @cached_property
    def single_spaced(self) -> str:
        """The text whose characters a span's offsets count."""
        return single_spaced(self.text)

    def place(self, step: Step) -> Step | None:
        """Move a step of the source to where its words now stand. That saves parsing a rewrite."""
        if not self.parent:
            return step
        if step not in self._placed:
            texts = self.lineage[0].single_spaced, self.single_spaced
            spans = [move_edit(span, *texts, step.scope != "word") for span in step.spans]
            moved = tuple(filter(None, spans))
            is_apart = all(a.end <= b.start or b.end <= a.start for a, b in combinations(moved, 2))
            self._placed[step] = replace(step, spans=moved) if all(spans) and is_apart else None
        return self._placed[step]


@dataclass(frozen=True)
class Plan:
    """`steps` have the source's offsets."""

    base: Base
    steps: frozenset[Step] = frozenset()

    @property
    def size(self) -> int:
        return len(self.base.lineage) - 1 + len(self.steps)

    @property
    def ordered_steps(self) -> list[Step]:
        return sorted(
            self.steps, key=lambda step: [(it.start, it.end, it.replacement) for it in step.spans]
        )

    def adding(self, step: Step) -> Plan:
        return Plan(self.base, self.steps | {step})

    def candidate(self) -> Candidate | None:
        """Give None if the steps collide, one has no place on the rewrite, they damage it, or they
        are together too doubtful."""
        source, *chain = self.base.lineage
        if len(chain) == 1 and not self.steps:
            return self.base.rewrite
        own = self.ordered_steps
        every = [*(step for base in chain for step in base.rewrite.steps), *own]
        if len(every) > 1 and prod(step.confidence for step in every) < _LEAST_CONFIDENCE:
            return None
        placed = [one for step in own if (one := self.base.place(step))]
        if len(placed) < len(own) or not (_can_combine(own) and _can_combine(placed)):
            return None
        text = apply_edits(self.base.text, [span for step in placed for span in step.spans])
        if damage(source.text, text):
            return None
        rewrites = [base.rewrite for base in chain]
        template = next((one.template for one in reversed(rewrites) if one.template), None)
        return Candidate.of(
            text, [*(it for one in rewrites for it in one.steps), *placed], template
        )

    def includes(self, other: Plan) -> bool:
        return other.steps <= self.steps and other.base in self.base.lineage

    def singles(self) -> list[Plan]:
        """Give each small step alone, and each link of the chain with those before it."""
        source, *rewrites = self.base.lineage
        return [*map(Plan, rewrites), *(Plan(source).adding(one) for one in self.ordered_steps)]

    def parts(self) -> Iterator[Plan]:
        """Give every smaller plan within this one."""
        for base in self.base.lineage:
            for count in range(len(self.steps) + 1):
                for steps in combinations(self.ordered_steps, count):
                    if 0 < (part := Plan(base, frozenset(steps))).size < self.size:
                        yield part


def _can_combine(steps: Sequence[Step]) -> bool:
    pairs = (
        pair for one, other in combinations(steps, 2) for pair in product(one.spans, other.spans)
    )
    return all(compatible(*pair) for pair in pairs)


def move_edit(edit: Edit, source: str, rewrite: str, needs_neighbours: bool = False) -> Edit | None:
    """Give None unless the rewrite has the edit's words in one place where they mean the same."""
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
        if not clashes and kept >= (1 if only_one and not needs_neighbours else 2):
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
