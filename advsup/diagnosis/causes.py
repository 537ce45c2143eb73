"""Grouping verified failures by the smallest change that flips the model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self, TypedDict

from advsup.data.examples import sample_positions
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.descriptions import Description, Detail, describe_change, plain_name
from advsup.paraphrase.steps import aligned_step
from advsup.runs.records import Outcome

MOST_CAUSES, MOST_TEXTS_GROUPED = 20, 2000
# A narrower description takes a wider one's place if it holds this share of its failures.
_NEARLY_ALL = 0.75
# Fewer texts than this may share words by chance.
_FEWEST_ALIKE = 3


class StoredCause(TypedDict):
    """It flips `flipped` of the `tried` texts that it fits, or both are None if the model was not
    asked. `examples` are the ids of the texts with a verified failure that it explains."""

    cause: str
    tried: int | None
    flipped: int | None
    examples: list[int]


@dataclass(frozen=True, eq=False)
class Change:
    """What one candidate did to one text. `text` is what is left once needless edits are undone."""

    id: int
    source: str
    candidate: Candidate
    text: str

    @classmethod
    def of(cls, outcome: Outcome, candidate: Candidate, text: str | None = None) -> Self:
        return cls(
            outcome.id, outcome.text, candidate, text or candidate.smallest or candidate.text
        )

    @cached_property
    def descriptions(self) -> dict[str, Description]:
        steps = self.candidate.steps if self.text == self.candidate.text else ()
        return {one.key: one for one in describe_change(self.source, self.text, steps)}

    @cached_property
    def size(self) -> int:
        """Count the separate changes that the model needed to flip."""
        steps = max(len(self.candidate.steps), 1)
        if self.text == self.candidate.text:
            return steps
        return min(steps, len(aligned_step("", self.source, self.text).spans))

    @property
    def own_name(self) -> str:
        if self.size > 1:
            return "; ".join(plain_name(step.name) for step in self.candidate.steps)
        return _clearest(self.descriptions.values(), 1).name


@dataclass(eq=False)
class Cause:
    """`seen` are the failures that suggested it. A trial fills in the rest."""

    description: Description
    seen: Sequence[Change]
    tried: int | None = None
    flipped: set[int] = field(default_factory=set)

    def explains(self, change: Change) -> bool:
        """One change among several is the cause only if it flips that text alone."""
        has_it = self.description.key in change.descriptions
        return has_it and (change.size == 1 or change.id in self.flipped)


@dataclass(frozen=True)
class Causes:
    """`smallest` holds the text that is left of a flip, by its example's id and its own text."""

    leading: Sequence[Cause]
    smallest: Mapping[tuple[int, str], str] = field(default_factory=dict)

    @classmethod
    def among(cls, changes: Sequence[Change]) -> Self:
        """Take the description that most failures share, and go on with the other failures."""
        smallest = {(it.id, it.candidate.text): it.text for it in changes}
        leading: list[Cause] = []
        while changes and len(leading) < MOST_CAUSES:
            found = _most_shared(changes)
            leading.append(Cause(found, [it for it in changes if found.key in it.descriptions]))
            changes = [it for it in changes if found.key not in it.descriptions]
        return cls(leading, smallest)

    @classmethod
    def without_asking(cls, outcomes: Iterable[Outcome]) -> Self:
        return cls.among(
            [Change.of(it, flip) for it in failed_sample(outcomes) for flip in it.verified_flips]
        )

    def named(self, outcome: Outcome) -> Outcome:
        """Write the cause into each verified flip."""
        for flip in outcome.flips:
            flip.cause = None
            if flip.verified:
                change = Change.of(outcome, flip, self.smallest.get((outcome.id, flip.text)))
                names = (one.description.name for one in self.leading if one.explains(change))
                flip.cause = next(names, None) or change.own_name
                flip.smallest = None if change.text == flip.text else change.text
        return outcome

    def stored(self, named: Iterable[Outcome]) -> list[StoredCause]:
        """Give the causes that explain a failure, the largest first, and then the surest."""
        examples: dict[str | None, list[int]] = defaultdict(list)
        for outcome in named:
            for name in {flip.cause for flip in outcome.verified_flips}:
                examples[name].append(outcome.id)
        found = [
            StoredCause(
                cause=one.description.name,
                tried=one.tried,
                flipped=None if one.tried is None else len(one.flipped),
                examples=examples[one.description.name],
            )
            for one in self.leading
            if one.description.name in examples
        ]
        return sorted(
            found, key=lambda it: (-(it["flipped"] or 0), it["tried"] or 0, -len(it["examples"]))
        )


def failed_sample(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Give the texts with a verified failure, or a seeded sample of many. It reads them twice."""
    total = sum(bool(outcome.verified_flips) for outcome in outcomes)
    drawn = set(sample_positions(total, MOST_TEXTS_GROUPED, seed=0))
    failed = (outcome for outcome in outcomes if outcome.verified_flips)
    return (outcome for at, outcome in enumerate(failed) if at in drawn)


def _most_shared(changes: Sequence[Change]) -> Description:
    [(widest, weight)] = _weights(changes).most_common(1)
    group = [one for one in changes if widest in one.descriptions]
    spelled = {key: it for one in reversed(group) for key, it in one.descriptions.items()}
    shared = (spelled[key] for key, it in _weights(group).items() if it >= _NEARLY_ALL * weight)
    return _clearest(shared, len({one.id for one in group}))


def _weights(changes: Sequence[Change]) -> Counter[str]:
    """A text counts once, and for less if it took several changes to flip."""
    best: dict[tuple[str, int], float] = {}
    for change in changes:
        for key in change.descriptions:
            best[key, change.id] = max(best.get((key, change.id), 0), 1 / change.size)
    weights: Counter[str] = Counter()
    for (key, _), weight in best.items():
        weights[key] += weight  # type: ignore[assignment]
    return weights


def _clearest(descriptions: Iterable[Description], texts: int) -> Description:
    """Among many texts, the longest phrase that they share says most."""

    def rank(one: Description) -> tuple[int, int, int]:
        is_whole = one.detail in (Detail.REPLACED, Detail.STRUCTURE)
        words = len(one.name.partition('"')[2].split()) * (one.detail >= Detail.OPENING)
        if texts < _FEWEST_ALIKE:
            return is_whole, one.detail, words
        return one.detail == Detail.REPLACED, words, one.detail

    return max(descriptions, key=rank)
