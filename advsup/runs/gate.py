"""Whether a run passes `--fail-above`. docs/gate.md gives the conditions."""

from collections.abc import Mapping
from typing import Any, TypedDict

from advsup.errors import AdvsupError
from advsup.runs.metrics import LEAST_COVERAGE, predicts_one_class
from advsup.runs.tally import Outcomes, Tally

MOST_ERRORS = 1


class Gate(TypedDict):
    fail_above: float
    passed: bool
    reasons: list[str]


def check_limit(fail_above: object) -> None:
    if fail_above is not None and not (
        isinstance(fail_above, int | float) and 0 <= fail_above <= 100
    ):
        raise AdvsupError(f"--fail-above is {fail_above!r}. Give a percentage from 0 to 100.")


def apply_gate(
    outcomes: Outcomes, fail_above: float, replay: Mapping[str, Any] | None = None
) -> Gate:
    """`replay` is the summary's record of saved failures, if any were tried again."""
    tally = Tally.of(outcomes)
    found = [
        _too_many_failures(tally, fail_above, replay["misclassified"] if replay else 0),
        _too_many_errors(tally),
        _too_few_replayed(replay) if replay and replay["alone"] else _low_coverage(tally),
        "The model predicts a single class." if predicts_one_class(tally) else None,
    ]
    reasons = [reason for reason in found if reason]
    return Gate(fail_above=float(fail_above), passed=not reasons, reasons=reasons)


def _too_many_failures(tally: Tally, limit: float, lost: int) -> str | None:
    """A model must not pass a replay by getting the saved failures' sources wrong as well."""
    failed, scored = tally.verified.examples, tally.scored
    if not scored or round(100 * (failed + lost) / scored, 9) <= limit:
        return None
    measured = f"Verified Failure is {_share(failed, scored)}"
    if lost:
        measured += (
            f", and the model is now wrong on the source of {lost} saved failure{'s' * (lost > 1)}"
            f", which makes {_share(failed + lost, scored)}"
        )
    return f"{measured}, above the limit of {limit:g}%."


def _too_many_errors(tally: Tally) -> str | None:
    errors = tally.statuses["error"]
    if 100 * errors <= MOST_ERRORS * tally.total:
        return None
    return f"The model gave errors on {_share(errors, tally.total)}, over {MOST_ERRORS}%."


def _low_coverage(tally: Tally) -> str | None:
    covered, correct = tally.shares["coverage"].count, tally.shares["coverage"].total
    if not correct:
        return "Coverage is undefined: the model got no example right, so none was attacked."
    if 100 * covered >= LEAST_COVERAGE * correct:
        return None
    return f"Coverage is {_share(covered, correct)}, under {LEAST_COVERAGE}%."


def _too_few_replayed(replay: Mapping[str, Any]) -> str | None:
    if 100 * replay["replayed"] >= LEAST_COVERAGE * replay["saved"]:
        return None
    share = _share(replay["replayed"], replay["saved"])
    return (
        f"The replay covers {share} of the examples with a saved failure, under {LEAST_COVERAGE}%."
    )


def _share(count: int, total: int) -> str:
    return f"{round(100 * count / total, 2):g}% ({count:,} of {total:,})"
