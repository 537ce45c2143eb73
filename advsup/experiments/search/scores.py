"""A victim that is asked about each text once, and says how near it came to a wrong answer."""

import math
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from advsup.runs.recent import Recent
from advsup.victims.protocol import Classifier, Prediction
from advsup.victims.querying import Fault, Victim

_REMEMBERED = 200_000
_TEXTS_AT_ONCE = 10_000
_LEAST_PROBABILITY = 1e-30
_WIDEST_MARGIN = 1e6
# A model's last digits vary with the batch, and must not steer the search.
_DIGITS = 3


class Answer(NamedTuple):
    """`margin` is the right label's lead in logits, or 0 from a model that gives no scores."""

    label: str
    margin: float


class _Remembering:
    def __init__(self, classifier: Classifier) -> None:
        self._classifier, self.name, self.labels = classifier, classifier.name, classifier.labels
        self._known: Recent[Prediction] = Recent(_REMEMBERED)

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        known = self._known.get(self.name, texts, self._predict_new)
        return [known[text] for text in texts]

    def _predict_new(self, texts: list[str]) -> list[Prediction]:
        found = self._classifier.predict(texts)
        if len(found) != len(texts):
            raise ValueError(f"it returned {len(found)} answers for {len(texts)} texts")
        return found


def remembering(victim: Victim) -> Victim:
    if not isinstance(victim.classifier, _Remembering):
        victim = copy(victim)
        victim.classifier = _Remembering(victim.classifier)
    return victim


def ask_with_margins(victim: Victim, pairs: Sequence[tuple[str, str]]) -> list[Answer | Fault]:
    """For (source, text), where `victim` is remembering and gets the source right."""
    answers: list[Answer | Fault] = []
    for start in range(0, len(pairs), _TEXTS_AT_ONCE):
        some = pairs[start : start + _TEXTS_AT_ONCE]
        for pair, label in zip(some, victim.ask([text for _, text in some]), strict=True):
            if isinstance(label, Fault):
                answers.append(label)
            else:
                of_source, of_text = victim.classifier.predict(pair)
                answers.append(Answer(label, margin(of_text, of_source.label)))
    return answers


def margin(prediction: Prediction, right: str) -> float:
    """Scores may be probabilities or logits, of every label or only of the best."""
    scores = dict(prediction.scores or {})
    if not scores:
        return 0.0
    are_probabilities = all(0 <= score <= 1 for score in scores.values())
    rest = 1 - sum(scores.values()) if are_probabilities else 0.0
    ours = scores.pop(right, rest)
    rival = max(scores.values(), default=rest)
    if are_probabilities:
        ours, rival = (math.log(max(one, _LEAST_PROBABILITY)) for one in (ours, rival))
    lead = 0.0 if math.isnan(ours - rival) else ours - rival
    return round(max(-_WIDEST_MARGIN, min(lead, _WIDEST_MARGIN)), _DIGITS)
