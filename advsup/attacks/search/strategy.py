"""The search of one example: single steps, then combinations, then shrinking."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from advsup.attacks.search.frontier import MOST_REWRITES, Frontier
from advsup.attacks.search.ledger import Ledger, Query
from advsup.attacks.search.moves import Moves
from advsup.attacks.search.plans import Base, Plan
from advsup.attacks.search.requests import Request, Waiting
from advsup.paraphrase.protocol import Candidate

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


class ExampleSearch:
    def __init__(self, ledger: Ledger, source: str, margin: float, moves: Moves, seed: int) -> None:
        self._ledger, self._moves, self._budget = ledger, moves, ledger.left
        self._frontier = Frontier(Base(source), margin, moves.edits, seed)
        self._round = max(1, min(_ROUND, self._budget // _FEWEST_ROUNDS))
        self._most_checks = max(_FEWEST_CHECKS, self._budget // _QUERIES_PER_CHECK)
        self._expanded = [self._frontier.source]
        self._found: Query | None = None

    def run(self) -> Waiting[None]:
        yield from self._replay()
        yield from self._explore()
        self._ledger.close((yield from self._shrink(self._found)) if self._found else None)

    @property
    def _goes_on(self) -> bool:
        has_queries = self._ledger.left > int(_FOR_SHRINKING * self._budget)
        return not self._found and has_queries and self._can_check

    @property
    def _can_check(self) -> bool:
        return len(self._ledger.verdicts) < self._most_checks

    def _replay(self) -> Waiting[None]:
        """A saved failure has its verdict already, so it uses up no check."""
        saved = self._grow(self._frontier.source, self._moves.saved)
        self._most_checks += len(saved)
        yield from self._try(saved, len(saved), filtered=False)

    def _explore(self) -> Waiting[None]:
        frontier, ledger = self._frontier, self._ledger
        self._grow(frontier.source, self._moves.rewrites)
        while self._goes_on:
            share = _FOR_SINGLE_STEPS if frontier.is_guided else _FOR_SINGLE_STEPS_UNGUIDED
            if ledger.spent >= share * self._budget:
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
        if not self._goes_on or len(self._expanded) > 1 + self._budget // _QUERIES_PER_EXPANSION:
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
                new.setdefault(one.text, Base(one.text, parent, one.template, one.paraphraser))
        self._frontier.bases += new.values()
        return [Plan(base) for base in new.values()]

    def _try(self, plans: Iterable[Plan], most: int = 0, filtered: bool = True) -> Waiting[bool]:
        """One round of queries, and the check of its flips. False if nothing new could be asked."""
        if not self._goes_on:
            return False
        sound = filter(self._frontier.is_sound, plans)
        spent = self._ledger.spent
        queries = yield from self._ledger.ask(sound, most or self._round, filtered)
        self._frontier.margins |= {one.plan: one.margin for one in queries}
        flips = list(filter(self._ledger.is_flip, queries))
        self._frontier.flipped |= {one.plan for one in flips}
        for flip in sorted(flips, key=lambda one: one.plan.size):
            if self._can_check and self._frontier.is_sound(flip.plan):
                if (yield from self._ledger.check(flip.text)):
                    self._found = flip
                    break
                yield from self._blame(flip.plan)
        return self._ledger.spent > spent

    def _blame(self, plan: Plan) -> Waiting[None]:
        """Find the step that the check objects to: often the one that moved the model most."""
        self._frontier.rejected.append(plan)
        for step in sorted(plan.steps(), key=self._frontier.predict):
            if self._can_check and not (yield from self._ledger.check(str(step.spell()))):
                self._frontier.rejected.append(step)
                return

    def _shrink(self, found: Query) -> Waiting[Query]:
        """The flip with the fewest of `found`'s steps that the check accepts."""
        ledger, frontier = self._ledger, self._frontier
        self._most_checks = len(ledger.verdicts) + _CHECKS_TO_SHRINK
        parts = sorted(found.plan.parts(), key=lambda one: (one.size, frontier.predict(one)))
        for _, group in groupby(filter(frontier.is_sound, parts), key=lambda one: one.size):
            plans = list(group)
            yield from ledger.ask(plans, len(plans))
            texts = {plan.spell() for plan in plans}
            for one in filter(ledger.is_flip, ledger.queries):
                if one.text in texts and self._can_check and (yield from ledger.check(one.text)):
                    return one
        return found
