"""Failure by the kind of paraphrase, and over a search's budget."""

from collections.abc import Sequence
from typing import Any

from advsup.paraphrase.kinds import KINDS
from advsup.runs.metrics import failure_rates
from advsup.runs.records import Outcome


def breakdown(outcomes: Sequence[Outcome], budget: int | None) -> dict[str, list[dict[str, Any]]]:
    """The summary's `kinds` and, for a search, its `curve`."""
    scored = [outcome for outcome in outcomes if outcome.is_scored]
    return {"kinds": _kinds(scored)} | ({"curve": _curve(scored, budget)} if budget else {})


def _kinds(scored: Sequence[Outcome]) -> list[dict[str, Any]]:
    return [
        {
            "kind": kind,
            "paraphrases": sum(one.asked_with("kind", kind) for one in scored),
            **failure_rates(scored, "kind", {kind}),
        }
        for kind in KINDS
    ]


def _curve(scored: Sequence[Outcome], budget: int) -> list[dict[str, Any]]:
    """What had been found after 1, 2, 5, 10, 20, ... queries an example, and at the end."""
    marks = (digit * 10**power for power in range(len(str(budget))) for digit in (1, 2, 5))
    return [
        {"queries": most, **failure_rates(scored, "query", range(1, most + 1))}
        for most in [*(mark for mark in marks if mark < budget), budget]
    ]
