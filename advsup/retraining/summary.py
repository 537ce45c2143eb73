"""Summing up the models of an augment run over its seeds."""

from collections.abc import Sequence
from typing import Any

from advsup.attacks.protocol import Attack
from advsup.attacks.results import counts_on_test, warnings_on_test
from advsup.diagnosis.comparison import mean_rate, paired_change
from advsup.retraining.measuring import Measurement
from advsup.runs.breakdown import breakdown
from advsup.runs.metrics import Rate, attack_counts, attack_warnings, template_metrics


def summarise(
    before: Sequence[Measurement],
    after: Sequence[Measurement],
    best: int,
    attack: Attack,
    splits: Sequence[str],
) -> dict[str, Any]:
    """Give the results for `summary.json`. Counts and warnings are the best retrained model's."""
    sides, budget = {"before": before, "after": after}, attack.settings.budget

    def tables(model: Measurement) -> dict[str, Any]:
        templates = template_metrics(model.attacked, attack.template_names)
        return {"templates": templates, **breakdown(model.attacked, budget)}

    parts = {side: list(map(tables, models)) for side, models in sides.items()}
    pooled = [[model.pooled for model in models] for models in (before, after)]
    failures = {
        "failure": lambda one: one.flips,
        "verified_failure": lambda one: one.verified_flips,
    }
    # Acc is a mean over the models, so it is as weak as the one that scored the fewest rows.
    tests = (one.test for one in (*before, *after) if one.test)
    test = min(tests, key=lambda one: one.scored, default=None)
    warnings = attack_warnings(after[best].attacked) + (warnings_on_test(test) if test else [])
    return {
        "counts": attack_counts(after[best].attacked) | (counts_on_test(test) if test else {}),
        "metrics": {
            side: _means([one.metrics for one in models]) for side, models in sides.items()
        },
        **{
            key: {side: _row_means([one[key] for one in seeds]) for side, seeds in parts.items()}
            for key in parts["before"][0]
        },
        "change": {
            name: {"splits": "+".join(splits)} | paired_change(pooled[0], pooled[1], fails)
            for name, fails in failures.items()
        },
        "held_out": [_held_out_row(name, before, after) for name in before[0].held_out],
        "warnings": warnings,
    }


def _means(seeds: Sequence[dict[str, Rate]]) -> dict[str, Rate]:
    return {name: mean_rate([rates[name] for rates in seeds]) for name in seeds[0]}


def _held_out_row(
    name: str, before: Sequence[Measurement], after: Sequence[Measurement]
) -> dict[str, Any]:
    old, new = (_means([model.held_out[name] for model in models]) for models in (before, after))
    return {
        "name": name,
        "coverage": old["coverage"],
        "before": old["verified_failure"],
        "after": new["verified_failure"],
    }


def _row_means(seeds: Sequence[Sequence[dict[str, Any]]]) -> list[dict[str, Any]]:
    """Average the seeds' tables of Failure, row by row."""
    means = []
    for rows in zip(*seeds, strict=False):
        mean = rows[0] | {
            name: mean_rate([row[name] for row in rows]) for name in ("failure", "verified_failure")
        }
        if "paraphrases" in mean:
            mean["paraphrases"] = round(sum(row["paraphrases"] for row in rows) / len(rows))
        means.append(mean)
    return means
