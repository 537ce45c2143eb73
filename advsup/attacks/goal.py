"""The one place that says whether an answer is a flip, and how close it came to being one."""

import math
from dataclasses import dataclass
from typing import Protocol

from advsup.data.examples import Example
from advsup.data.labels import labels_in
from advsup.victims.querying import Answer
from advsup.victims.set_victim import SetAnswer

_LEAST_PROBABILITY = 1e-30
_WIDEST_MARGIN = 1e6
# A model's last digits vary with the batch, and must not steer the search.
_DIGITS = 3


class Goal(Protocol):
    """What an attack on one example is after."""

    def is_flip(self, answer: Answer) -> bool:
        """Say whether the answer is a wrong one for the example."""

    def margin(self, answer: Answer) -> float:
        """Say how far the answer is from a flip, in logits. It is 0 if there are no scores."""


@dataclass(frozen=True)
class AnotherLabel:
    """The goal for a model that gives one label: any answer but the `right` one."""

    right: str

    def is_flip(self, answer: Answer) -> bool:
        return answer.label != self.right

    def margin(self, answer: Answer) -> float:
        """Scores may be probabilities or logits, of every label or only of the best."""
        scores = dict(answer.scores or {})
        if not scores:
            return 0.0
        are_probabilities = all(0 <= score <= 1 for score in scores.values())
        rest = 1 - sum(scores.values()) if are_probabilities else 0.0
        ours = scores.pop(self.right, rest)
        rival = max(scores.values(), default=rest)
        if are_probabilities:
            ours, rival = (math.log(max(one, _LEAST_PROBABILITY)) for one in (ours, rival))
        lead = 0.0 if math.isnan(ours - rival) else ours - rival
        return round(max(-_WIDEST_MARGIN, min(lead, _WIDEST_MARGIN)), _DIGITS)


@dataclass(frozen=True)
class AnotherSet(AnotherLabel):
    """The goal for a model that gives a set of labels: one gained, or one lost."""

    def margin(self, answer: Answer) -> float:
        """Give the lead of the label that is nearest to changing sides."""
        wanted, leads = labels_in(self.right), []
        for label, score in (answer.scores or {}).items():
            given, withheld = (math.log(max(it, _LEAST_PROBABILITY)) for it in (score, 1 - score))
            leads.append(given - withheld if label in wanted else withheld - given)
        return round(min(leads, default=0.0), _DIGITS)


def goal_for(example: Example, source_answer: Answer) -> Goal:
    """In data without labels, the model's answer to the source stands for the label."""
    kind = AnotherSet if isinstance(source_answer, SetAnswer) else AnotherLabel
    return kind(example.label or source_answer.label)
