"""Rates, computed from outcomes alone. docs/reference.md defines them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from advsup.runs.records import Status
from advsup.runs.tally import Flipped, Outcomes, Share, Tally, Trait

LEAST_COVERAGE = 20
_UNSCORED: dict[Status, str] = {"skipped": "Skipped", "error": "Errors"}


class Rate(TypedDict):
    """A percentage with its 95% interval; None where there is nothing to count."""

    value: float | None
    low: float | None
    high: float | None
    count: int
    total: int
    # In a mean over seeds: their standard deviation.
    spread: NotRequired[float | None]


def rate(events: Iterable[object]) -> Rate:
    """The share of true events, with Wilson's interval."""
    share = Share()
    for event in events:
        share.add(event)
    return rate_of(share.count, share.total)


def rate_of(count: int, total: int) -> Rate:
    from scipy.stats import binomtest

    if not total:
        return Rate(value=None, low=None, high=None, count=0, total=0)
    interval = binomtest(count, total).proportion_ci(method="wilson")
    value, low, high = (round(100 * float(share), 2) for share in (count / total, *interval))
    return Rate(value=value, low=low, high=high, count=count, total=total)


def attack_metrics(outcomes: Outcomes) -> dict[str, Rate]:
    tally = Tally.of(outcomes)

    def rates(*names: str) -> dict[str, Rate]:
        return {name: rate_of(tally.shares[name].count, tally.shares[name].total) for name in names}

    return (
        rates("accuracy", "coverage")
        | failure_rates(tally, lambda flipped: flipped.examples)
        | rates("valid", "verified_valid", "valid_ceiling")
    )


def failure_rates(tally: Tally, count: Callable[[Flipped], int]) -> dict[str, Rate]:
    """Failure and Verified Failure, of the examples that `count` counts."""
    return {
        "failure": rate_of(count(tally.flipped), tally.scored),
        "verified_failure": rate_of(count(tally.verified), tally.scored),
    }


def trait_row(tally: Tally, trait: Trait, value: str | None) -> dict[str, Any]:
    """Failure as if this kind or template were the only one, with the number of its paraphrases."""
    rates = failure_rates(tally, lambda flipped: flipped.by_trait[trait, value])
    return {trait: value, "paraphrases": tally.asked[trait, value], **rates}


def noise_row(tally: Tally, kind: str) -> dict[str, Any]:
    failure = rate_of(tally.noise_flipped[kind], tally.scored)
    return {"noise": kind, "texts": tally.noise_asked[kind], "noise_failure": failure}


def template_metrics(outcomes: Outcomes, templates: Sequence[str]) -> list[dict[str, Any]]:
    """A search reaches hundreds of templates, so for it only `templates` are listed."""
    tally = Tally.of(outcomes)
    listed = dict.fromkeys([*templates, *tally.templates])
    return [trait_row(tally, "template", template) for template in listed]


def attack_counts(outcomes: Outcomes) -> dict[str, int]:
    tally = Tally.of(outcomes)
    return {
        "total": tally.total,
        "skipped": tally.statuses["skipped"],
        "errors": tally.statuses["error"],
        "queries": tally.total - tally.statuses["skipped"] + tally.paraphrases,
        "paraphrases": tally.paraphrases,
    }


def predicts_one_class(tally: Tally) -> bool:
    """Not where every example has that label: the model is then simply right."""
    return len(tally.answers) == 1 and set(tally.labels) != tally.answers


def attack_warnings(outcomes: Outcomes, replay: Mapping[str, Any] | None = None) -> list[str]:
    """Reasons not to take the rates at face value."""
    tally, warnings = Tally.of(outcomes), []
    covered, correct = tally.shares["coverage"].count, tally.shares["coverage"].total
    if set(tally.labels) == {None}:
        warnings.append(
            "The data has no labels, so Failure is how often a paraphrase changes the model's "
            "prediction. Accuracy and Valid are undefined."
        )
    if predicts_one_class(tally):
        warnings.append(
            "The model predicts one class for everything: 0% Failure does not mean robust."
        )
    elif tally.scored >= 10 and correct / tally.scored < 0.6 / max(2, len(tally.labels)):
        warnings.append("Accuracy is far under chance. If the labels are swapped, use --label-map.")
    if replay and replay["alone"]:
        warnings.append(
            f"This is a replay: it tried {replay['replayed']:,} of the {replay['saved']:,} "
            "examples with a saved failure again, and looked for no new failures."
        )
    elif 100 * covered < LEAST_COVERAGE * correct:
        warnings.append(
            f"Coverage is under {LEAST_COVERAGE}%, so a low Failure says little about the model."
        )
    if replay and replay.get("relabelled"):
        warnings.append(
            f"The data gives {replay['relabelled']:,} of the examples with a saved failure another "
            "label than the saved one. The data's label counts."
        )
    if tally.unsteady:
        warnings.append(
            f"The model's answers to one text differ from call to call, on {tally.unsteady:,} of "
            "the rows. A flip that did not hold is not verified. Turn off its dropout or sampling."
        )
    for status, heading in _UNSCORED.items():
        if first := tally.first.get(status):
            count, reason = tally.statuses[status], str(first.reason).rstrip(".")
            warnings.append(f"{heading}: {count}. The first is id {first.id}: {reason}.")
    return warnings
