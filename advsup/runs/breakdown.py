"""Failure by the kind of paraphrase, and over a search's budget."""

from typing import Any

from advsup.paraphrase.kinds import KINDS
from advsup.runs.metrics import failure_rates, trait_row
from advsup.runs.tally import Flipped, Outcomes, Tally


def breakdown(outcomes: Outcomes, budget: int | None) -> dict[str, list[dict[str, Any]]]:
    """The summary's `kinds` and, for a search, its `curve`."""
    tally = Tally.of(outcomes)
    kinds = [trait_row(tally, "kind", kind) for kind in KINDS]
    return {"kinds": kinds} | ({"curve": _curve(tally, budget)} if budget else {})


def _curve(tally: Tally, budget: int) -> list[dict[str, Any]]:
    """What had been found after 1, 2, 5, 10, 20, ... queries an example, and at the end."""
    marks = (digit * 10**power for power in range(len(str(budget))) for digit in (1, 2, 5))
    return [_within(tally, most) for most in [*(mark for mark in marks if mark < budget), budget]]


def _within(tally: Tally, most: int) -> dict[str, Any]:
    def found(flipped: Flipped) -> int:
        return sum(count for query, count in flipped.by_first_query.items() if query <= most)

    return {"queries": most, **failure_rates(tally, found)}
