"""Showing a run's adversarial examples to the judge."""

from collections.abc import Sequence

from advsup.data.examples import sample
from advsup.runs.records import Outcome
from advsup.validity.judge import Judge

MOST_JUDGED = 300


def judge_failures(outcomes: Sequence[Outcome], judge: Judge | None, seed: int) -> None:
    """Record the judge's label for a seeded sample of the flips, and for their sources."""
    flips = [(outcome, flip) for outcome in outcomes for flip in outcome.flips]
    seen = sample(flips, MOST_JUDGED, seed)
    if not judge or not seen:
        return
    labels = iter(judge.label([one.text for pair in seen for one in pair]))
    for outcome, flip in seen:
        outcome.judge, flip.judge = next(labels), next(labels)
