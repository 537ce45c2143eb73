"""Which labels fail most, and how many failures a threshold on confidence would catch."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from advsup.paraphrase.candidate import Candidate
from advsup.runs.records import Outcome

THRESHOLDS = (0.3, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass
class Patterns:
    """Every count is of texts that the model gets right."""

    right: Counter[str] = field(default_factory=Counter)
    broken: Counter[str] = field(default_factory=Counter)
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)
    # Where the model gives sets: the texts on which it gains or loses each label.
    set_changes: Counter[str] = field(default_factory=Counter)
    # By threshold: broken texts whose failures are all under it, and right answers that are.
    caught: Counter[float] = field(default_factory=Counter)
    lost: Counter[float] = field(default_factory=Counter)

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> Self:
        found = cls()
        for outcome in (one for one in outcomes if one.is_correct):
            label, flips = str(outcome.expected), outcome.verified_flips
            found.right[label] += 1
            found.lost.update(_thresholds_over(outcome.confidence))
            if flips:
                found.broken[label] += 1
                found.confusions.update(sorted({(label, str(one.prediction)) for one in flips}))
                found.set_changes.update(sorted({it for one in flips for it in set_changes(one)}))
                surest = max(1 if one.confidence is None else one.confidence for one in flips)
                found.caught.update(_thresholds_over(surest))
        return found


def set_changes(flip: Candidate) -> list[str]:
    return [
        *(f"gains {it}" for it in flip.gained or ()),
        *(f"loses {it}" for it in flip.lost or ()),
    ]


def _thresholds_over(confidence: float | None) -> list[float]:
    return [one for one in THRESHOLDS if confidence is not None and confidence < one]
