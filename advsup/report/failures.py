"""A run's adversarial paraphrases, in the order worth reading."""

from collections.abc import Sequence
from dataclasses import dataclass

from advsup.report.changes import Piece, mark_changes
from advsup.report.tables import template_name
from advsup.runs.records import Attempt, Outcome

_VERDICTS = {True: "verified", False: "rejected", None: "not checked"}


@dataclass(frozen=True)
class Failure:
    example: Outcome
    flip: Attempt

    @property
    def verdict(self) -> str:
        return _VERDICTS[self.flip.verified]

    @property
    def template(self) -> str:
        return template_name(self.flip.template)

    def marked(self) -> tuple[list[Piece], list[Piece]]:
        return mark_changes(self.example.text, self.flip.text)


def list_failures(outcomes: Sequence[Outcome]) -> list[Failure]:
    """Verified ones first, then those that the judge does not doubt, then the closest."""
    failures = (Failure(outcome, flip) for outcome in outcomes for flip in outcome.flips)
    return sorted(
        failures,
        key=lambda one: (
            not one.flip.verified,
            one.flip.judge not in (None, one.example.expected),
            -one.flip.bleu,
        ),
    )


def choose_failures(failures: Sequence[Failure], most: int) -> list[Failure]:
    """The first few, one to an example. The last place goes to a rejected one, if there is any."""
    by_example: dict[int, Failure] = {}
    for failure in failures:
        by_example.setdefault(failure.example.id, failure)
    chosen = list(by_example.values())[:most]
    if all(one.flip.verified is not False for one in chosen):
        candidates = (*by_example.values(), *failures)
        if rejected := next((one for one in candidates if one.flip.verified is False), None):
            return [*chosen[: most - 1], rejected]
    return chosen
