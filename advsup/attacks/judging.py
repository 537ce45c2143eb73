"""Showing a run's adversarial examples to the judge."""

from collections.abc import Iterable, Sequence

from advsup.data.examples import sample_positions
from advsup.paraphrase.candidate import Candidate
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
    sample = _Sample(outcomes)
    seen = sample.draw(sample_positions(flips, MOST_JUDGED, seed), verified_only=False)
    taken = sum(bool(flip.verified) for _, flip in seen)
    if is_search and taken < MOST_JUDGED:
        positions = sample_positions(verified - taken, MOST_JUDGED - taken, seed)
        for outcome, flip in sample.draw(positions, verified_only=True):
            flip.beyond_sample = True
            seen.append((outcome, flip))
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
    return sample.outcomes


class _Sample:
    """Holds only the outcomes that it drew from."""

    def __init__(self, population: Iterable[Outcome]) -> None:
        self._population = population
        self._drawn: set[Place] = set()
        self.outcomes: dict[int, Outcome] = {}

    def draw(
        self, positions: Sequence[int], verified_only: bool
    ) -> list[tuple[Outcome, Candidate]]:
        """`positions` count the flips that have not been drawn yet."""
        waiting = (
            (at, number, outcome)
            for at, outcome in enumerate(self._population)
            for number, flip in enumerate(outcome.flips)
            if (flip.verified or not verified_only) and (at, number) not in self._drawn
        )
        wanted, found = set(positions), []
        for position, (at, number, outcome) in enumerate(waiting):
            if position in wanted:
                self._drawn.add((at, number))
                kept = self.outcomes.setdefault(at, outcome)
                found.append((kept, kept.flips[number]))
        return found
