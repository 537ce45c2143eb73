"""Showing a run's adversarial examples to the judge."""

from collections.abc import Container, Iterable, Sequence

from advsup.data.examples import sample_positions
from advsup.progress import notify
from advsup.runs.lines import LineFile
from advsup.runs.records import Outcome
from advsup.validity.judge import Judge

MOST_JUDGED = 300
# An outcome's position in the run, and a flip's among that outcome's flips.
Place = tuple[int, int]


def judge_run(outcomes: LineFile[Outcome], judge: Judge | None, seed: int) -> None:
    """Write the judge's labels into a run's file of outcomes."""
    judged = judge_failures(outcomes, judge, seed)
    outcomes.replace({at: outcome.to_json() for at, outcome in judged.items()})


def judge_failures(
    outcomes: Iterable[Outcome], judge: Judge | None, seed: int
) -> dict[int, Outcome]:
    """Record the judge's label for a seeded sample of the flips, and for their sources.

    Few of a search's flips are checked, so its verified ones get a sample of their own.
    `outcomes` are read several times. Returns those that changed, by their position.
    """
    if not judge:
        return {}
    flips, verified, is_search = 0, 0, False
    for outcome in outcomes:
        flips += len(outcome.flips)
        verified += len(outcome.verified_flips)
        is_search = is_search or bool(outcome.queries)
    if not flips:
        return {}
    drawn = _draw(outcomes, sample_positions(flips, MOST_JUDGED, seed))
    taken = sum(bool(outcome.flips[number].verified) for (_, number), outcome in drawn.items())
    further = {}
    if is_search and taken < MOST_JUDGED:
        positions = sample_positions(verified - taken, MOST_JUDGED - taken, seed)
        further = _draw(outcomes, positions, drawn)
    # Each reading of a file gives new objects, so one of each outcome takes all its labels.
    changed = {at: outcome for (at, _), outcome in (drawn | further).items()}
    for at, number in further:
        changed[at].flips[number].beyond_sample = True
    seen = [(changed[at], changed[at].flips[number]) for at, number in drawn | further]
    notify(f"Judging {len(seen)} of {flips} adversarial paraphrases with {judge.name}")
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
    return changed


def _draw(
    outcomes: Iterable[Outcome], positions: Sequence[int], taken: Container[Place] | None = None
) -> dict[Place, Outcome]:
    """`positions` count all flips or, given those already `taken`, the other verified ones."""
    waiting = (
        ((at, number), outcome)
        for at, outcome in enumerate(outcomes)
        for number, flip in enumerate(outcome.flips)
        if taken is None or (flip.verified and (at, number) not in taken)
    )
    wanted = set(positions)
    return dict(one for position, one in enumerate(waiting) if position in wanted)
