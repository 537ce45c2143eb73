"""Rates, computed from outcomes alone. docs/metrics.md defines them."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from advsup.runs.records import Attempt, Outcome

LEAST_COVERAGE = 20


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
    from scipy.stats import binomtest

    happened = [bool(event) for event in events]
    count, total = sum(happened), len(happened)
    if not total:
        return Rate(value=None, low=None, high=None, count=0, total=0)
    interval = binomtest(count, total).proportion_ci(method="wilson")
    value, low, high = (round(100 * float(share), 2) for share in (count / total, *interval))
    return Rate(value=value, low=low, high=high, count=count, total=total)


def attack_metrics(outcomes: Sequence[Outcome]) -> dict[str, Rate]:
    scored = [outcome for outcome in outcomes if outcome.is_scored]
    judged = [(one, flip) for one in scored for flip in one.flips if flip.judge is not None]
    verified = [(one, flip) for one, flip in judged if flip.verified]
    return {
        "accuracy": rate(one.is_correct for one in scored if one.label),
        "coverage": rate(one.paraphrases for one in scored if one.is_correct),
        "failure": rate(one.flips for one in scored),
        "verified_failure": rate(one.verified_flips for one in scored),
        "valid": rate(flip.judge == one.label for one, flip in judged if not flip.beyond_sample),
        "verified_valid": rate(flip.judge == one.label for one, flip in verified),
        # A source counts once for each of its paraphrases, so that the two rates compare.
        "valid_ceiling": rate(one.judge == one.label for one, _ in verified),
    }


def failure_rates(
    scored: Sequence[Outcome], trait: str, values: Container[object]
) -> dict[str, Rate]:
    """Failure and Verified Failure, counting only the flips whose `trait` is among `values`."""

    def any_among(flips: Sequence[Attempt]) -> bool:
        return any(getattr(flip, trait) in values for flip in flips)

    return {
        "failure": rate(any_among(one.flips) for one in scored),
        "verified_failure": rate(any_among(one.verified_flips) for one in scored),
    }


def template_metrics(outcomes: Sequence[Outcome], templates: Sequence[str]) -> list[dict[str, Any]]:
    """Failure as if each template were the only one, with the number of its paraphrases.

    A search reaches hundreds of templates, so for it only `templates` are listed.
    """
    scored = [outcome for outcome in outcomes if outcome.is_scored]
    used = (attempt.template for one in scored if not one.tried for attempt in one.paraphrases)
    return [
        {
            "template": template,
            "paraphrases": sum(one.asked_with("template", template) for one in scored),
            **failure_rates(scored, "template", {template}),
        }
        for template in dict.fromkeys([*templates, *used])
    ]


def attack_counts(outcomes: Sequence[Outcome]) -> dict[str, int]:
    asked = [outcome for outcome in outcomes if outcome.status != "skipped"]
    paraphrases = sum(outcome.asked for outcome in outcomes)
    return {
        "total": len(outcomes),
        "skipped": len(outcomes) - len(asked),
        "errors": sum(outcome.status == "error" for outcome in outcomes),
        "queries": len(asked) + paraphrases,
        "paraphrases": paraphrases,
    }


def predicts_one_class(outcomes: Sequence[Outcome]) -> bool:
    """Not where every example has that label: the model is then simply right."""
    scored = [outcome for outcome in outcomes if outcome.is_scored]
    answers = _answers(scored)
    return len(answers) == 1 and {outcome.label for outcome in scored} != answers


def _answers(scored: Sequence[Outcome]) -> set[str]:
    to_paraphrases = {attempt.prediction for one in scored for attempt in one.paraphrases}
    return {str(one.prediction) for one in scored} | to_paraphrases


def attack_warnings(
    outcomes: Sequence[Outcome], replay: Mapping[str, Any] | None = None
) -> list[str]:
    """Reasons not to take the rates at face value."""
    scored = [outcome for outcome in outcomes if outcome.is_scored]
    correct = [outcome for outcome in scored if outcome.is_correct]
    labels = {outcome.label for outcome in scored}
    warnings = []
    if labels == {None}:
        warnings.append(
            "The data has no labels, so Failure is how often a paraphrase changes the model's "
            "prediction. Accuracy and Valid are undefined."
        )
    if predicts_one_class(outcomes):
        warnings.append(
            "The model predicts one class for everything: 0% Failure does not mean robust."
        )
    elif len(scored) >= 10 and len(correct) / len(scored) < 0.6 / max(2, len(labels)):
        warnings.append("Accuracy is far under chance. If the labels are swapped, use --label-map.")
    covered = sum(bool(one.paraphrases) for one in correct)
    if replay and replay["alone"]:
        warnings.append(
            f"This is a replay: it tried {replay['replayed']:,} of the {replay['saved']:,} "
            "examples with a saved failure again, and looked for no new failures."
        )
    elif 100 * covered < LEAST_COVERAGE * len(correct):
        warnings.append(
            f"Coverage is under {LEAST_COVERAGE}%, so a low Failure says little about the model."
        )
    for status, heading in (("skipped", "Skipped"), ("error", "Model errors")):
        if rows := [outcome for outcome in outcomes if outcome.status == status]:
            reason = str(rows[0].reason).rstrip(".")
            warnings.append(f"{heading}: {len(rows)}. The first is id {rows[0].id}: {reason}.")
    return warnings


def label_warnings(outcomes: Sequence[Outcome], labels: Collection[str]) -> list[str]:
    """A model that names its labels only by giving them may match the data's in part."""
    scored = [outcome for outcome in outcomes if outcome.is_scored]
    given = _answers(scored)
    if len(labels) > 1 and (unknown := given.difference(labels)):
        return [
            f"The model's answer {min(unknown)[:30]!r} is no label of the data, so it counts as "
            "wrong. If it is another name for one, use --label-map."
        ]
    if len(given) > 1 and (unused := {row.label for row in scored if row.label} - given):
        return [
            f"The model never answers {min(unused)[:30]!r}, so the rows with that label count as "
            "misclassified. Check its spelling."
        ]
    return []
