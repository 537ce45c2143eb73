"""The searching attack on a batch of examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from advsup.data.examples import Example
from advsup.experiments.protocol import Checking, classify
from advsup.experiments.search.ledger import Ledger
from advsup.experiments.search.moves import Mover
from advsup.experiments.search.requests import serve
from advsup.experiments.search.scores import ask_with_margins, margin, remembering
from advsup.experiments.search.strategy import ExampleSearch
from advsup.runs.records import Outcome
from advsup.victims.querying import Victim

EXAMPLES_AT_ONCE = 64


@dataclass(frozen=True)
class Search:
    mover: Mover
    budget: int
    threshold: float
    seed: int

    def attack(self, examples: Sequence[Example], victim: Victim, check: Checking) -> list[Outcome]:
        """An example's result does not depend on the others in its batch."""
        victim = remembering(victim)
        outcomes = classify(examples, victim)
        correct = [outcome for outcome in outcomes if outcome.is_correct]
        texts = [outcome.text for outcome in correct]
        answers, moves = victim.classifier.predict(texts), self.mover.from_sources(texts)
        searches = [
            ExampleSearch(
                Ledger(outcome, self.budget, self.threshold),
                outcome.text,
                margin(answer, answer.label),
                offered,
                self.seed,
            ).run()
            for outcome, answer, offered in zip(correct, answers, moves, strict=True)
        ]
        ask = partial(ask_with_margins, victim)
        serve(searches, {"ask": ask, "check": check, "rewrite": self.mover.rewrites})
        return outcomes
