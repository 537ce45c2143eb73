"""Showing a run's adversarial examples to the judge."""

from collections.abc import Sequence

from advsup.data.examples import sample
from advsup.progress import notify
from advsup.runs.records import Attempt, Outcome
from advsup.validity.judge import Judge

MOST_JUDGED = 300
Flip = tuple[Outcome, Attempt]


def judge_failures(outcomes: Sequence[Outcome], judge: Judge | None, seed: int) -> None:
    """Record the judge's label for a seeded sample of the flips, and for their sources.

    Few of a search's flips are checked, so its verified ones get a sample of their own.
    """
    flips = [(outcome, flip) for outcome in outcomes for flip in outcome.flips]
    seen = sample(flips, MOST_JUDGED, seed)
    if not judge or not seen:
        return
    if any(outcome.queries for outcome in outcomes):
        seen += _more_verified(flips, seen, seed)
    notify(f"Judging {len(seen)} of {len(flips)} adversarial paraphrases with {judge.name}")
    labels = judge.label([one.text for pair in seen for one in pair])
    left_out = 0
    for (outcome, flip), of_source, of_flip in zip(seen, labels[::2], labels[1::2], strict=True):
        # A pair counts whole or not at all, so that Valid and its ceiling cover the same examples.
        if of_source is None or of_flip is None:
            left_out += 1
        else:
            outcome.judge, flip.judge = of_source, of_flip
    if left_out:
        notify(
            f"Valid leaves out {left_out} of them: the judge failed on the paraphrase or its "
            "source, or found it too long."
        )


def _more_verified(flips: Sequence[Flip], seen: Sequence[Flip], seed: int) -> list[Flip]:
    taken = {id(flip) for _, flip in seen if flip.verified}
    rest = [(outcome, flip) for outcome, flip in flips if flip.verified and id(flip) not in taken]
    more = sample(rest, MOST_JUDGED - len(taken), seed) if len(taken) < MOST_JUDGED else []
    for _, flip in more:
        flip.beyond_sample = True
    return more
