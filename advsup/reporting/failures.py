"""A run's adversarial paraphrases, in the order worth reading."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from advsup.paraphrase.candidate import Candidate
from advsup.reporting.changes import Piece, mark_changes
from advsup.reporting.tables import template_name
from advsup.runs.records import Outcome

_VERDICTS = {True: "verified", False: "rejected", None: "not checked"}
_OUTCOMES_HELD = 100


@dataclass(frozen=True)
class Failure:
    example: Outcome
    flip: Candidate

    def verdict(self, is_checked: bool) -> str:
        """A run without a check accepts every flip. A replayed one keeps its saved verdict."""
        return _VERDICTS[self.flip.verified if is_checked or self.flip.replayed else None]

    @property
    def template(self) -> str:
        return template_name(self.flip.template)

    @property
    def steps(self) -> str:
        """Name what changed. The names quote the data, so no shared report may hold them."""
        return "; ".join(step.name for step in self.flip.steps)

    def marked(self) -> tuple[list[Piece], list[Piece]]:
        return mark_changes(self.example.text, self.flip.text)


def list_failures(outcomes: Iterable[Outcome]) -> list[Failure]:
    """Put verified failures first, then those that the judge does not doubt, then the closest."""
    failures = (Failure(outcome, flip) for outcome in outcomes for flip in outcome.flips)
    return sorted(
        failures,
        key=lambda one: (
            not one.flip.verified,
            one.flip.judge not in (None, one.example.expected),
            -one.flip.bleu,
        ),
    )


def pick_failures(outcomes: Iterable[Outcome], most: int) -> tuple[list[Failure], int]:
    """Give the failures to show, and the number of all. Only a few are held in memory."""
    held, total = [], 0
    for outcome in outcomes:
        if flips := outcome.flips:
            held.append(outcome)
            total += len(flips)
        if len(held) > _OUTCOMES_HELD:
            failures = list_failures(held)
            best = _one_to_an_example(failures)
            contenders = [*best[:most], _first_rejected(best), _first_rejected(failures)]
            ids = {one.example.id for one in contenders if one}
            held = [one for one in held if one.id in ids]
    return choose_failures(list_failures(held), most), total


def choose_failures(failures: Sequence[Failure], most: int) -> list[Failure]:
    """Take the first few, one to an example. The last place goes to a rejected one, if any."""
    best = _one_to_an_example(failures)
    chosen = best[:most]
    if not _first_rejected(chosen) and (rejected := _first_rejected([*best, *failures])):
        return [*chosen[: most - 1], rejected]
    return chosen


def _one_to_an_example(failures: Sequence[Failure]) -> list[Failure]:
    by_example: dict[int, Failure] = {}
    for failure in failures:
        by_example.setdefault(failure.example.id, failure)
    return list(by_example.values())


def _first_rejected(failures: Sequence[Failure]) -> Failure | None:
    return next((one for one in failures if one.flip.verified is False), None)
