"""The search of one example: single steps, then combinations, then shrinking."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from advsup.attacks.search.budget import Budget
from advsup.attacks.search.frontier import MOST_REWRITES, Frontier
from advsup.attacks.search.plans import Base, Plan
from advsup.attacks.search.requests import Request, Waiting
from advsup.attacks.settings import AttackSettings
from advsup.attacks.trial import Trial
from advsup.paraphrase.candidate import Candidate

_ROUND = 16
_FEWEST_ROUNDS = 6
# Shares of the budget.
_FOR_SINGLE_STEPS = 0.5
_FOR_SINGLE_STEPS_UNGUIDED = 0.2
_FOR_SHRINKING = 0.04
# A parse and a check each cost as much as hundreds of queries to a small model.
_QUERIES_PER_EXPANSION = 25
_QUERIES_PER_CHECK = 10
_FEWEST_CHECKS = 8
_CHECKS_TO_SHRINK = 4
# Readers reject many of the failures that the check scores lower, so the search looks further.
_CONVINCING = 0.85


class ExampleSearch:
    """`offered` are the paraphrasers' candidates. Each is a rewrite to build on, or one small
    step to combine with others, whichever paraphraser made it."""

    def __init__(
        self, trial: Trial, offered: Sequence[Candidate], settings: AttackSettings
    ) -> None:
        self._queries = settings.budget or 0
        self._budget = Budget(trial, settings)
        self._saved = [one for one in offered if one.replayed]
        self._rewrites = [one for one in offered if not one.replayed and not _is_small(one)]
        steps = [one.steps[0] for one in offered if not one.replayed and _is_small(one)]
        source, margin = Base(Candidate(trial.outcome.text)), trial.goal.margin(trial.source_answer)
        self._frontier = Frontier(source, margin, steps, settings.seed)
        self._round = max(1, min(_ROUND, self._queries // _FEWEST_ROUNDS))
        self._most_checks = max(_FEWEST_CHECKS, self._queries // _QUERIES_PER_CHECK)
        self._expanded = [source]
        self._found: Plan | None = None
        self._score = 0.0

    def run(self) -> Waiting[None]:
        yield from self._replay()
        yield from self._explore()
        self._budget.close((yield from self._shrink(self._found)) if self._found else None)

    @property
    def _goes_on(self) -> bool:
        has_queries = self._budget.left > int(_FOR_SHRINKING * self._queries)
        return self._score < _CONVINCING and has_queries and self._can_check

    @property
    def _can_check(self) -> bool:
        return len(self._budget.verdicts) < self._most_checks

    def _replay(self) -> Waiting[None]:
        """A saved failure has its verdict already, so it uses up no check."""
        saved = self._grow(self._frontier.source, self._saved)
        self._most_checks += len(saved)
        yield from self._try(saved, len(saved))

    def _explore(self) -> Waiting[None]:
        frontier = self._frontier
        self._grow(frontier.source, self._rewrites)
        while self._goes_on:
            share = _FOR_SINGLE_STEPS if frontier.is_guided else _FOR_SINGLE_STEPS_UNGUIDED
            if self._budget.spent >= share * self._queries:
                break
            if not (yield from self._try(frontier.single_steps())):
                break
        rounds = 0
        while self._goes_on:
            rounds += 1
            asked = frontier.is_guided and (yield from self._try(frontier.combinations()))
            if not frontier.is_guided:
                asked = yield from self._try(frontier.random_combinations())
            if rounds % 2 == 0 or not asked:
                asked |= yield from self._try(frontier.single_steps(), self._round // 2 + 1)
            if rounds % 2 == 1 or not asked:
                asked |= yield from self._expand()
            if not asked and not (yield from self._try(frontier.random_combinations())):
                return

    def _expand(self) -> Waiting[bool]:
        """Rewrite the most promising rewrite. False if there is none, or no more are allowed."""
        if not self._goes_on or len(self._expanded) > 1 + self._queries // _QUERIES_PER_EXPANSION:
            return False
        for base in self._frontier.strongest_bases():
            if base not in self._expanded and len(base.lineage) <= MOST_REWRITES:
                self._expanded.append(base)
                [rewrites] = yield Request("rewrite", [base.text])
                yield from self._try(self._grow(base, rewrites))
                return True
        return False

    def _grow(self, parent: Base, rewrites: Sequence[Candidate]) -> list[Plan]:
        known = {base.text for base in self._frontier.bases}
        new: dict[str, Base] = {}
        for one in rewrites:
            if one.text not in known:
                new.setdefault(one.text, Base(one, parent))
        self._frontier.bases += new.values()
        return [Plan(base) for base in new.values()]

    def _try(self, plans: Iterable[Plan], most: int = 0) -> Waiting[bool]:
        """Ask one round of queries, and check its flips. False if nothing new could be asked."""
        if not self._goes_on:
            return False
        budget, frontier, spent = self._budget, self._frontier, self._budget.spent
        asked = yield from budget.ask(filter(frontier.is_sound, plans), most or self._round)
        frontier.margins |= {plan: budget.margins[plan] for plan in asked}
        flips = [plan for plan in asked if budget.answered[plan].flipped]
        frontier.flipped.update(flips)
        for flip in sorted(flips, key=lambda plan: plan.size):
            if self._can_check and frontier.is_sound(flip):
                if not (yield from budget.check(budget.answered[flip].text)):
                    yield from self._blame(flip)
                elif self._keep(flip) >= _CONVINCING:
                    break
        return budget.spent > spent

    def _keep(self, flip: Plan) -> float:
        """Keep a verified flip if it is the best so far. A doubtful one is not built on."""
        score = self._score_of(flip)
        if not self._found or score > self._score:
            self._found, self._score = flip, score
        if score < _CONVINCING:
            self._frontier.rejected.append(flip)
        return score

    def _score_of(self, flip: Plan) -> float:
        score = self._budget.verdicts[self._budget.answered[flip].text].score
        return 1.0 if score is None else score

    def _blame(self, plan: Plan) -> Waiting[None]:
        """Find the step that the check objects to: often the one that moved the model most."""
        self._frontier.rejected.append(plan)
        for single in sorted(plan.singles(), key=self._frontier.predict):
            alone = single.candidate()
            if self._can_check and not (alone and (yield from self._budget.check(alone.text))):
                self._frontier.rejected.append(single)
                return

    def _shrink(self, found: Plan) -> Waiting[Plan]:
        """Give the flip with the fewest of `found`'s steps that the check accepts."""
        budget, frontier = self._budget, self._frontier
        self._most_checks = len(budget.verdicts) + _CHECKS_TO_SHRINK
        parts = sorted(found.parts(), key=lambda one: (one.size, frontier.predict(one)))
        for _, group in groupby(filter(frontier.is_sound, parts), key=lambda one: one.size):
            plans = list(group)
            yield from budget.ask(plans, len(plans))
            texts = {one.text for plan in plans if (one := plan.candidate())}
            for plan, one in budget.answered.items():
                is_open = one.flipped and one.text in texts and self._can_check
                if is_open and (yield from budget.check(one.text)):
                    return plan
        return found


def _is_small(candidate: Candidate) -> bool:
    return len(candidate.steps) == 1 and candidate.steps[0].scope != "sentence"
