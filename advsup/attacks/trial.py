"""One example under attack: its goal, and the record of the model's answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from advsup.attacks.goal import Goal, goal_for
from advsup.attacks.questions import Questions, Skipping
from advsup.data.examples import Example
from advsup.data.labels import labels_in
from advsup.paraphrase.candidate import Candidate
from advsup.runs.marks import Marks
from advsup.runs.records import Outcome
from advsup.validity.protocol import Verdict
from advsup.victims.querying import Answer, Fault
from advsup.victims.set_victim import SetAnswer

_CONFIDENCE_DIGITS = 4


@dataclass(frozen=True)
class Trial:
    """An example whose source the model gets right. An attack fills in its `outcome`."""

    outcome: Outcome
    goal: Goal
    source_answer: Answer
    marks: Marks

    def own(self, offered: Sequence[Candidate]) -> list[Candidate]:
        """Leave out the saved failures of other pairs that share this text."""
        return [one for one in offered if one.context in (None, self.outcome.context)]

    def answered(self, candidate: Candidate, answer: Answer | Fault) -> Candidate | None:
        """Give a copy of the candidate with the answer in it. A fault is noted in the outcome."""
        if isinstance(answer, Fault):
            cause = f"{answer.cause}, on the paraphrase {candidate.text[:200]!r}"
            self.outcome.reason = self.outcome.reason or cause
            return None
        found = replace(candidate, prediction=answer.label, confidence=_confidence(answer))
        found.flipped = self.goal.is_flip(answer)
        if found.flipped and isinstance(answer, SetAnswer):
            wanted, given = labels_in(str(self.outcome.expected)), labels_in(answer.label)
            found.gained, found.lost = sorted(given - wanted), sorted(wanted - given)
        if found.flipped and (mark := self.marks.verdict(self.outcome.text, found)):
            record_verdict(found, mark)
        return found if found.flipped else replace(found, verified=None, reason=None)


def classify(
    examples: Sequence[Example], questions: Questions, skip: Skipping, marks: Marks | None = None
) -> tuple[list[Outcome], list[Trial]]:
    """Ask about the sources. Give every example's outcome, and a trial for each right answer."""
    outcomes = [Outcome.of(example, "skipped", skip(example)) for example in examples]
    usable = [pair for pair in zip(examples, outcomes, strict=True) if not pair[1].reason]
    answers, trials = questions.ask([(one.id, one.text) for one, _ in usable]), []
    for (example, outcome), answer in zip(usable, answers, strict=True):
        if isinstance(answer, Fault):
            outcome.status, outcome.reason = "error", answer.cause
            continue
        outcome.prediction, outcome.confidence = answer.label, _confidence(answer)
        goal = goal_for(example, answer)
        outcome.status = "misclassified" if goal.is_flip(answer) else "no_paraphrase"
        if outcome.is_correct:
            trials.append(Trial(outcome, goal, answer, marks or Marks()))
    return outcomes, trials


def record_verdict(candidate: Candidate, verdict: Verdict) -> None:
    candidate.verified, candidate.reason = verdict.accepted, verdict.reason
    candidate.score = verdict.score


def _confidence(answer: Answer) -> float | None:
    confidence = answer.confidence
    return None if confidence is None else round(confidence, _CONFIDENCE_DIGITS)
