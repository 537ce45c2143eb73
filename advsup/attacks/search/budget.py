"""The queries and checks that the search of one example has spent, and their results."""

from collections import Counter
from collections.abc import Iterable

from advsup.attacks.search.plans import Plan
from advsup.attacks.search.requests import Request, Waiting
from advsup.attacks.settings import AttackSettings
from advsup.attacks.trial import Trial, record_verdict
from advsup.paraphrase.bleu import sentence_bleu
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.kinds import kind_of
from advsup.text.tokens import plain_words
from advsup.validity.protocol import Verdict

_NEAR_MISSES_KEPT = 3


class Budget:
    """Asks about a plan only if its words are new, and passes it through the BLEU filter."""

    def __init__(self, trial: Trial, settings: AttackSettings) -> None:
        self._trial, self._source = trial, trial.outcome.text
        self._queries, self._least_bleu = settings.budget or 0, settings.least_bleu
        self._kept = settings.kept_terms
        self._seen = {tuple(plain_words(self._source)), ()}
        self._considered: set[Plan] = set()
        self.answered: dict[Plan, Candidate] = {}
        self.margins: dict[Plan, float] = {}
        self.verdicts: dict[str, Verdict] = {}
        self.spent = 0

    @property
    def left(self) -> int:
        return self._queries - self.spent

    def ask(self, plans: Iterable[Plan], most: int) -> Waiting[list[Plan]]:
        """Ask about the first `most` plans that are admitted, and give those with an answer."""
        chosen: dict[Plan, Candidate] = {}
        waiting, most = iter(plans), min(most, self.left)
        while len(chosen) < most and (plan := next(waiting, None)):
            if plan not in self._considered:
                self._considered.add(plan)
                if (candidate := plan.candidate()) and self._admit(candidate):
                    chosen[plan] = candidate
        if not chosen:
            return []
        row = self._trial.outcome.id
        answers = yield Request("ask", [(row, one.text) for one in chosen.values()])
        for (plan, candidate), answer in zip(chosen.items(), answers, strict=True):
            self.spent += 1
            if found := self._trial.answered(candidate, answer):
                found.query = self.spent
                self.answered[plan], self.margins[plan] = found, self._trial.goal.margin(answer)
                if found.verified is not None:
                    self.verdicts[found.text] = Verdict(found.verified, found.reason, found.score)
        return [plan for plan in chosen if plan in self.answered]

    def _admit(self, candidate: Candidate) -> bool:
        words, least = tuple(plain_words(candidate.text)), self._least_bleu
        is_filtered = (
            words in self._seen
            or (least and sentence_bleu(self._source, candidate.text) < least)
            # Two steps can make a kept term that neither makes alone.
            or not self._kept.are_kept(self._source, candidate.text)
        )
        if is_filtered and not candidate.replayed:
            return False
        self._seen.add(words)
        return True

    def check(self, text: str) -> Waiting[bool]:
        """A text is checked against the source, so that meaning cannot drift a step at a time."""
        if text not in self.verdicts:
            [self.verdicts[text]] = yield Request("check", [(self._source, text)])
        return self.verdicts[text].accepted

    def _is_superseded(self, flip: Candidate) -> bool:
        verdict = self.verdicts.get(flip.text)
        return bool(verdict and verdict.accepted and not flip.replayed)

    def close(self, smallest: Plan | None) -> None:
        """Store the flips, the `smallest` first, and then the nearest misses. Any other verified
        flip of this search was a step on the way to that one, and is left out."""
        outcome, answered = self._trial.outcome, self.answered
        outcome.queries = self.spent
        if not answered:
            return
        for candidate in answered.values():
            candidate.kind = kind_of(self._source, candidate.text)
        outcome.tried = {
            "kind": dict(Counter(str(one.kind) for one in answered.values())),
            "template": dict(Counter(one.template for one in answered.values() if one.template)),
        }
        flips = [smallest] if smallest else []
        flips += [
            plan
            for plan, one in answered.items()
            if one.flipped and plan != smallest and not (smallest and self._is_superseded(one))
        ]
        misses = sorted(
            (it for it in answered if not answered[it].flipped), key=self.margins.__getitem__
        )
        outcome.paraphrases = [answered[plan] for plan in flips + misses[:_NEAR_MISSES_KEPT]]
        for candidate in outcome.paraphrases:
            candidate.bleu = sentence_bleu(self._source, candidate.text)
            if candidate.flipped and (verdict := self.verdicts.get(candidate.text)):
                record_verdict(candidate, verdict)
