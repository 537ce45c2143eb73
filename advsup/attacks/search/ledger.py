"""The queries and checks that one example has spent, and their results."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from advsup.attacks.protocol import record_fault
from advsup.attacks.search.plans import Plan
from advsup.attacks.search.requests import Request, Waiting
from advsup.attacks.search.scores import margin
from advsup.paraphrase.bleu import sentence_bleu
from advsup.paraphrase.kinds import kind_of
from advsup.runs.records import Attempt, Outcome
from advsup.text.tokens import plain_words
from advsup.validity.check import Verdict
from advsup.victims.querying import Fault

_SURVIVORS_KEPT = 3


@dataclass(frozen=True)
class Query:
    number: int
    plan: Plan
    text: str
    label: str
    margin: float


class Ledger:
    def __init__(self, outcome: Outcome, budget: int, threshold: float) -> None:
        self._outcome, self._budget, self._threshold = outcome, budget, threshold
        self._seen = {tuple(plain_words(outcome.text)), ()}
        self._considered: set[Plan] = set()
        self.queries: list[Query] = []
        self.verdicts: dict[str, Verdict] = {}
        self.spent = 0

    @property
    def left(self) -> int:
        return self._budget - self.spent

    def is_flip(self, query: Query) -> bool:
        return query.label != self._outcome.expected

    def ask(self, plans: Iterable[Plan], most: int, filtered: bool = True) -> Waiting[list[Query]]:
        """Ask about the first `most` that pass the filter, within the budget."""
        chosen: dict[Plan, str] = {}
        waiting, most = iter(plans), min(most, self.left)
        while len(chosen) < most and (plan := next(waiting, None)):
            if plan not in self._considered:
                self._considered.add(plan)
                if (text := plan.spell()) and self._admit(text, filtered):
                    chosen[plan] = text
        if not chosen:
            return []
        answers = yield Request("ask", [(self._outcome.id, text) for text in chosen.values()])
        queries = []
        for (plan, text), answer in zip(chosen.items(), answers, strict=True):
            self.spent += 1
            if isinstance(answer, Fault):
                record_fault(self._outcome, answer, text)
            else:
                lead = margin(answer, self._outcome.expected)
                queries.append(Query(self.spent, plan, text, answer.label, lead))
        self.queries += queries
        return queries

    def _admit(self, text: str, filtered: bool) -> bool:
        words = tuple(plain_words(text))
        if words in self._seen:
            return False
        least = self._threshold if filtered else 0
        if least and sentence_bleu(self._outcome.text, text) < least:
            return False
        self._seen.add(words)
        return True

    def check(self, text: str) -> Waiting[bool]:
        """Always against the source, so that meaning cannot drift a step at a time."""
        if text not in self.verdicts:
            [self.verdicts[text]] = yield Request("check", [(self._outcome.text, text)])
        return self.verdicts[text].accepted

    def close(self, smallest: Query | None) -> None:
        """Store every flip, the smallest verified one first, and the nearest misses."""
        outcome = self._outcome
        outcome.queries = self.spent
        if not self.queries:
            return
        kinds = {one.number: kind_of(outcome.text, one.text) for one in self.queries}
        templates = Counter(map(_template, self.queries))
        outcome.tried = {
            "kind": dict(Counter(kinds.values())),
            "template": {name: count for name, count in templates.items() if name},
        }
        flips = sorted(filter(self.is_flip, self.queries), key=lambda one: one is not smallest)
        misses = [one for one in self.queries if not self.is_flip(one)]
        misses.sort(key=lambda one: one.margin)
        for one in flips + misses[:_SURVIVORS_KEPT]:
            attempt = Attempt(
                one.text,
                _template(one),
                sentence_bleu(outcome.text, one.text),
                one.label,
                paraphraser=one.plan.paraphraser,
                kind=kinds[one.number],
                query=one.number,
            )
            if self.is_flip(one) and (verdict := self.verdicts.get(one.text)):
                attempt.verified, attempt.reason = verdict.accepted, verdict.reason
            outcome.paraphrases.append(attempt)


def _template(query: Query) -> str | None:
    """That of the last rewrite at the top level."""
    used = [base.template for base in query.plan.base.lineage if base.template]
    return str(used[-1]) if used else None
