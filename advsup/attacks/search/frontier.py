"""What the search of one example knows, and what it would try next."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from advsup.attacks.search.plans import Base, Plan
from advsup.paraphrase.steps import Step
from advsup.text.tokens import plain_words

MOST_STEPS = 4
MOST_REWRITES = 2
_WORDS_PER_STEP = 4
_BEAM = 3
_STRONGEST_STEPS = 20
_STRONGEST_BASES = 8
_DRAWS = 200


class Frontier:
    def __init__(self, source: Base, margin: float, steps: Sequence[Step], seed: int) -> None:
        self.source, self.steps = source, list(dict.fromkeys(steps))
        self.bases = [source]
        self.margins = {Plan(source): margin}
        self.flipped: set[Plan] = set()
        self.rejected: list[Plan] = []
        self._most_steps = min(MOST_STEPS, 1 + len(plain_words(source.text)) // _WORDS_PER_STEP)
        self._random = random.Random(f"{seed} {source.text}")

    @property
    def is_guided(self) -> bool:
        """Whether the model's scores tell apart the texts that it gets right."""
        return len({one for plan, one in self.margins.items() if plan not in self.flipped}) > 1

    def is_sound(self, plan: Plan) -> bool:
        return not any(map(plan.includes, self.rejected))

    def predict(self, plan: Plan) -> float:
        """The margin, if each step moves it as far as it did alone."""
        known = (self.margins.get(Plan(base)) for base in reversed(plan.base.lineage))
        start = next(one for one in known if one is not None)
        return start + sum(map(self._effect, plan.ordered_steps))

    def single_steps(self) -> Iterator[Plan]:
        """Small steps and rewrites by turns, so that a small budget sees both."""
        steps = [Plan(self.source).adding(step) for step in self.steps]
        turns = zip_longest(map(Plan, self.bases[1:]), steps)
        return (plan for plan in chain(*turns) if plan)

    def strongest_bases(self) -> list[Base]:
        """Of those that the model was asked about, the nearest to a flip first."""
        plans = [plan for plan in map(Plan, self.bases) if plan in self.margins]
        return [plan.base for plan in sorted(filter(self.is_sound, plans), key=self.predict)]

    def combinations(self) -> list[Plan]:
        """One step on from the best plans of each size, and the strongest steps all at once."""
        alone = Plan(self.source).adding
        steps = [one for one in self.steps if alone(one) in self.margins]
        steps = sorted((one for one in steps if self.is_sound(alone(one))), key=self._effect)
        steps, bases = steps[:_STRONGEST_STEPS], self.strongest_bases()[:_STRONGEST_BASES]
        expected: dict[Plan, float] = {}
        for plan in self._beam():
            further = [Plan(base, plan.steps) for base in bases]
            if len(plan.steps) < self._most_steps:
                further += map(plan.adding, steps)
            # What the model made of this plan corrects the sum of its parts.
            surprise = self.margins[plan] - self.predict(plan)
            for one in further:
                if one not in expected and one not in self.margins:
                    expected[one] = self.predict(one) + surprise
        for base in bases:
            for plan in self._piled(base, steps, self._most_steps):
                expected.setdefault(plan, self.predict(plan))
        return sorted(expected, key=expected.__getitem__)

    def random_combinations(self) -> Iterator[Plan]:
        """Mostly big ones: with nothing to go by, more change is likelier to flip the model."""
        steps = [one for one in self.steps if self.is_sound(Plan(self.source).adding(one))]
        for _ in range(_DRAWS if steps else 0):
            shuffled = self._random.sample(steps, min(len(steps), _STRONGEST_STEPS))
            count = max(self._random.randint(1, self._most_steps) for _ in range(3))
            yield from self._piled(self._random.choice(self.bases), shuffled, count)[-1:]

    def _piled(self, base: Base, steps: Sequence[Step], most: int) -> list[Plan]:
        """The base with the first step that fits, the first two, and so on."""
        plans = [Plan(base)]
        for step in steps:
            if len(plans) > most:
                break
            if (plan := plans[-1].adding(step)).candidate() and self.is_sound(plan):
                plans.append(plan)
        return plans[1:]

    def _beam(self) -> list[Plan]:
        by_size: dict[int, list[Plan]] = defaultdict(list)
        for plan in sorted(self.margins, key=self.margins.__getitem__):
            if len(by_size[len(plan.steps)]) < _BEAM and self.is_sound(plan):
                by_size[len(plan.steps)].append(plan)
        return list(chain(*by_size.values()))

    def _effect(self, step: Step) -> float:
        unchanged = self.margins[Plan(self.source)]
        return self.margins.get(Plan(self.source).adding(step), unchanged) - unchanged
