"""Whether a run passes `--fail-above`. It passes only on evidence; docs/gate.md lists it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypedDict

from advsup.diagnosis.baseline import Worse
from advsup.errors import AdvsupError
from advsup.runs.metrics import LEAST_COVERAGE, predicts_one_class
from advsup.runs.tally import Outcomes, Share, Tally

# In percent.
_MOST_FAULTY = 1
_LEAST_SCORED = 70
_LEAST_RIGHT = 50
_LEAST_CHECKED = 20


class Gate(TypedDict):
    """`evidence` states each condition that was met, and `reasons` each that was not."""

    fail_above: float
    passed: bool
    reasons: list[str]
    evidence: list[str]


class _Finding(NamedTuple):
    is_met: bool
    sentence: str


def check_limit(fail_above: object) -> None:
    if fail_above is not None and not (
        isinstance(fail_above, int | float) and 0 <= fail_above <= 100
    ):
        raise AdvsupError(f"--fail-above is {fail_above!r}. Give a percentage from 0 to 100.")


def condition(results: Mapping[str, Any]) -> str:
    """Say what the gate of a run with these results asked for."""
    limit = f"{results['gate']['fail_above']:g}%"
    if "baseline" in results:
        return f"At most {limit} of the texts got worse since the baseline"
    return f"Verified Failure is at most {limit}"


def worse_ids(results: Mapping[str, Any]) -> set[int] | None:
    """Give the examples that count against a baseline, or None if there was no baseline."""
    worse = results.get("baseline")
    return {*worse["now_misclassified"], *worse["new"]} if worse else None


def apply_gate(
    outcomes: Outcomes,
    fail_above: float,
    checked: Share,
    replay: Mapping[str, Any] | None = None,
    worse: Worse | None = None,
) -> Gate:
    """`checked` counts, in a sample of the paraphrased examples, those with a paraphrase that the
    check accepts. `replay` is the summary's record of saved failures, if any were tried again.
    With a baseline, the limit is on the examples that got `worse`."""
    tally = Tally.of(outcomes)
    findings = [_failures(tally, fail_above, replay["misclassified"] if replay else 0)]
    if worse and tally.scored:
        findings = list(_since_baseline(tally, fail_above, worse))
    findings += _model_faults(tally)
    if replay:
        findings.append(_replayed(replay))
    if not (replay and replay["alone"]):
        findings += _attacked(tally, checked)
    return Gate(
        fail_above=float(fail_above),
        passed=all(one.is_met for one in findings),
        reasons=[one.sentence for one in findings if not one.is_met],
        evidence=[one.sentence for one in findings if one.is_met],
    )


def _failures(tally: Tally, limit: float, lost: int) -> _Finding:
    """A model must not pass a replay by getting the saved failures' sources wrong as well."""
    failed, scored = tally.verified.examples, tally.scored
    if not scored:
        return _Finding(False, "Verified Failure is undefined: no row was scored.")
    measured = f"Verified Failure is {_share(failed, scored)}"
    if lost:
        measured += (
            f", and the model is now wrong on the source of {lost} saved failure{'s' * (lost > 1)}"
            f", which makes {_share(failed + lost, scored)}"
        )
    is_met = round(100 * (failed + lost) / scored, 9) <= limit
    return _Finding(
        is_met, f"{measured}, {'within' if is_met else 'above'} the limit of {limit:g}%."
    )


def _since_baseline(tally: Tally, limit: float, worse: Worse) -> Iterator[_Finding]:
    wrong, new = len(worse["now_misclassified"]), len(worse["new"])
    is_met = round(100 * (wrong + new) / tally.scored, 9) <= limit
    how = "newly misclassified" if any(tally.labels) else "with a changed answer"
    sentence = (
        f"{_share(wrong + new, tally.scored)} of the texts got worse since the baseline, "
        f"{'within' if is_met else 'above'} the limit of {limit:g}%: "
        f"{wrong:,} {how}, and {new:,} with a new verified failure."
    )
    if worse["why_not_asked"]:
        yield _Finding(is_met, f"{sentence} The baseline's model was not asked about them.")
        # Apart from the first, which a shared report shows: an error may quote a text.
        why = f"So they all count. It was not asked because {worse['why_not_asked']}"
        yield _Finding(is_met, f"{why}. Name it with --baseline-model.")
    elif new or worse["shared"]:
        shared = f"{len(worse['shared']):,} more do not count, as it has them too"
        yield _Finding(
            is_met, f"{sentence} The baseline's model was asked about each, and {shared}."
        )
    else:
        yield _Finding(is_met, sentence)
    is_met = 100 * worse["compared"] >= _LEAST_SCORED * tally.scored
    shared = f"The baseline has {_share(worse['compared'], tally.scored)} of the scored rows"
    yield _Finding(is_met, f"{shared}." if is_met else f"{shared}, under {_LEAST_SCORED}%.")


def _model_faults(tally: Tally) -> Iterator[_Finding]:
    for count, what in (
        (tally.statuses["error"], "There were errors"),
        (tally.unsteady, "The model's answers to one text differed"),
    ):
        if count:
            is_met = 100 * count <= _MOST_FAULTY * tally.total
            share, side = _share(count, tally.total), "within" if is_met else "over"
            yield _Finding(is_met, f"{what} on {share} of the rows, {side} {_MOST_FAULTY}%.")
    if predicts_one_class(tally):
        yield _Finding(False, "The model predicts a single class.")


def _replayed(replay: Mapping[str, Any]) -> _Finding:
    saved, missed = replay["saved"], replay["missed"]
    if missed:
        share = _share(missed, saved)
        return _Finding(False, f"The replay missed {share} of the examples with a saved failure.")
    return _Finding(True, f"Every saved failure was tried again. They are of {saved:,} examples.")


def _attacked(tally: Tally, checked: Share) -> Iterator[_Finding]:
    """Each stage that a row must get through to be able to fail. One with no rows ends the list."""
    right, skipped = tally.shares["coverage"], tally.statuses["skipped"]
    stages = [
        (tally.scored, tally.total, _LEAST_SCORED, "{} of the rows were scored",
         f"{skipped:,} of {tally.total:,} were skipped"),
        (right.total, tally.scored, _LEAST_RIGHT, "The model was right on {} of the scored rows",
         "too few were right to be attacked"),
        (right.count, right.total, LEAST_COVERAGE, "Coverage is {} of the rows that it got right",
         "too few were paraphrased"),
        (checked.count, checked.total, _LEAST_CHECKED,
         "The check accepts a paraphrase of {} of a sample of the paraphrased rows",
         "too few were tested" if checked.count
         else "the check rejected every paraphrase, so nothing was tested"),
    ]  # fmt: skip
    for count, total, least, statement, shortfall in stages:
        if not total:
            yield _Finding(False, "No row was left to attack.")
            return
        is_met, measured = 100 * count >= least * total, statement.format(_share(count, total))
        yield _Finding(
            is_met, f"{measured}." if is_met else f"{measured}, under {least}%: {shortfall}."
        )
        if not count:
            return


def _share(count: int, total: int) -> str:
    return f"{round(100 * count / total, 2):g}% ({count:,} of {total:,})"
