"""What the rates and the gate need to know of a run, counted in one pass over its outcomes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from advsup.paraphrase.candidate import Candidate
from advsup.runs.records import Outcome, Status

Trait = Literal["kind", "template"]


@dataclass
class Share:
    count: int = 0
    total: int = 0

    def add(self, happened: object) -> None:
        self.count += bool(happened)
        self.total += 1


class Flipped:
    """How many examples have a flip of each kind and template, and where their first one came."""

    def __init__(self) -> None:
        self.examples = 0
        self.by_trait: Counter[tuple[Trait, str | None]] = Counter()
        self.by_first_query: Counter[int] = Counter()

    def add(self, flips: list[Candidate]) -> None:
        if not flips:
            return
        self.examples += 1
        self.by_trait.update({("kind", flip.kind) for flip in flips})
        self.by_trait.update({("template", flip.template) for flip in flips})
        if queries := [flip.query for flip in flips if flip.query]:
            self.by_first_query[min(queries)] += 1


class Tally:
    """Its size depends on the labels and templates, and not on the number of examples."""

    def __init__(self) -> None:
        self.statuses: Counter[Status] = Counter()
        self.first: dict[Status, Outcome] = {}
        self.paraphrases = 0
        self.unsteady = 0
        # The rest are of scored examples only.
        self.scored = 0
        self.shares: defaultdict[str, Share] = defaultdict(Share)
        self.flipped, self.verified = Flipped(), Flipped()
        self.asked: Counter[tuple[Trait, str | None]] = Counter()
        # Outside a search, in the order of their first use.
        self.templates: dict[str | None, None] = {}
        self.labels: Counter[str | None] = Counter()
        self.answers: set[str] = set()
        # By the kind of noise: the texts, and the examples that flipped. None counts any kind.
        self.noise_asked: Counter[str] = Counter()
        self.noise_flipped: Counter[str | None] = Counter()

    @classmethod
    def of(cls, outcomes: Outcomes) -> Tally:
        if isinstance(outcomes, Tally):
            return outcomes
        tally = cls()
        for outcome in outcomes:
            tally._add(outcome)
        return tally

    @property
    def total(self) -> int:
        return self.statuses.total()

    def _add(self, outcome: Outcome) -> None:
        self.statuses[outcome.status] += 1
        self.first.setdefault(outcome.status, outcome)
        self.paraphrases += outcome.asked
        self.unsteady += bool(outcome.unsteady)
        if not outcome.is_scored:
            return
        self.scored += 1
        self.labels[outcome.label] += 1
        self.answers.add(str(outcome.prediction))
        self.answers.update(str(candidate.prediction) for candidate in outcome.paraphrases)
        if outcome.label:
            self.shares["accuracy"].add(outcome.is_correct)
        if outcome.is_correct:
            self.shares["coverage"].add(outcome.paraphrases)
        self.flipped.add(outcome.flips)
        self.verified.add(outcome.verified_flips)
        self._add_judged(outcome)
        self._add_asked(outcome)
        self.noise_asked.update(one.paraphraser for one in outcome.noise or ())
        if kinds := {one.paraphraser for one in outcome.noise or () if one.flipped}:
            self.noise_flipped.update([None, *kinds])

    def _add_judged(self, outcome: Outcome) -> None:
        for flip in (flip for flip in outcome.flips if flip.judge is not None):
            if not flip.beyond_sample:
                self.shares["valid"].add(flip.judge == outcome.label)
            if flip.verified:
                self.shares["verified_valid"].add(flip.judge == outcome.label)
                # A source counts once for each of its paraphrases, so that the two rates compare.
                self.shares["valid_ceiling"].add(outcome.judge == outcome.label)

    def _add_asked(self, outcome: Outcome) -> None:
        if outcome.tried is None:
            for candidate in outcome.paraphrases:
                self.asked["kind", candidate.kind] += 1
                self.asked["template", candidate.template] += 1
                self.templates[candidate.template] = None
            return
        for trait in ("kind", "template"):
            counts = outcome.tried[trait]
            self.asked.update({(trait, value): count for value, count in counts.items()})
            self.asked[trait, None] += outcome.asked - sum(counts.values())


# Where several functions need the same outcomes, give each their tally.
Outcomes = Iterable[Outcome] | Tally
