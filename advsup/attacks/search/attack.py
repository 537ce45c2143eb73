"""The searching attack on a batch of examples."""

from collections.abc import Sequence
from dataclasses import dataclass

from advsup.attacks.protocol import Checking, classify, conclude
from advsup.attacks.questions import Questions, Skipping
from advsup.attacks.search.ledger import Ledger
from advsup.attacks.search.moves import Mover
from advsup.attacks.search.requests import serve
from advsup.attacks.search.scores import margin
from advsup.attacks.search.strategy import ExampleSearch
from advsup.data.examples import Example
from advsup.runs.records import Outcome
from advsup.victims.querying import Answer, Victim

EXAMPLES_AT_ONCE = 64


@dataclass(frozen=True)
class Search:
    mover: Mover
    budget: int
    threshold: float
    seed: int

    def attack(
        self,
        examples: Sequence[Example],
        victim: Victim,
        check: Checking,
        skip: Skipping | None = None,
    ) -> list[Outcome]:
        """An example's result does not depend on the others in its batch."""
        questions = Questions(victim, examples)
        outcomes = classify(examples, victim, skip, questions)
        correct = [outcome for outcome in outcomes if outcome.is_correct]
        answers = questions.ask([(outcome.id, outcome.text) for outcome in correct])
        moves = self.mover.from_sources([outcome.text for outcome in correct])
        searches = [
            ExampleSearch(
                Ledger(outcome, self.budget, self.threshold),
                outcome.text,
                margin(answer, outcome.expected),
                offered,
                self.seed,
            ).run()
            for outcome, answer, offered in zip(correct, answers, moves, strict=True)
            if isinstance(answer, Answer)
        ]
        serve(searches, {"ask": questions.ask, "check": check, "rewrite": self.mover.rewrites})
        conclude(correct, questions)
        return outcomes
