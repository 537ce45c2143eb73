"""Summing up the models of an augment run over its seeds."""

from collections.abc import Sequence
from typing import Any

from advsup.attacks.protocol import Attack
from advsup.attacks.results import counts_on_test, warnings_on_test
from advsup.diagnosis.seeds import mean_rate, paired_change
from advsup.retraining.measuring import Measurement, Measurer
from advsup.runs.breakdown import breakdown
from advsup.runs.metrics import attack_counts, attack_warnings, template_metrics


def summarise(
    before: Sequence[Measurement],
    after: Sequence[Measurement],
    best: int,
    attack: Attack,
    measurer: Measurer,
) -> dict[str, Any]:
    """Give the results for `summary.json`. Counts and warnings are the best retrained model's."""
    old, new = (_mean([_figures(one, attack) for one in models]) for models in (before, after))
    held_before, held_after = old.pop("held_out"), new.pop("held_out")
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
        **{key: {"before": old[key], "after": new[key]} for key in old},
        "change": {
            name: {"splits": "+".join(measurer.pooled_splits)}
            | paired_change(pooled[0], pooled[1], fails)
            for name, fails in failures.items()
        },
        "held_out": [
            {
                "name": name,
                "coverage": rates["coverage"],
                "before": rates["verified_failure"],
                "after": held_after[name]["verified_failure"],
            }
            for name, rates in held_before.items()
        ],
        "measured_on": [
            one.summary(*([it.errors[at] for it in models] for models in (before, after)))
            for at, one in enumerate(measurer.yardsticks)
        ],
        "warnings": warnings,
    }


def _figures(model: Measurement, attack: Attack) -> dict[str, Any]:
    templates = template_metrics(model.attacked, attack.template_names)
    tables = {"templates": templates, **breakdown(model.attacked, attack.settings.budget)}
    return {"metrics": model.metrics, **tables, "held_out": model.held_out}


def _mean(seeds: Sequence[Any]) -> Any:
    """Average the seeds' rates and counts, wherever they stand. Names are the first seed's."""
    match first := seeds[0]:
        case {"value": _, "total": _}:
            return mean_rate(seeds)
        case dict():
            return {key: _mean([one[key] for one in seeds]) for key in first}
        case list():
            return [_mean(rows) for rows in zip(*seeds, strict=False)]
        case int():
            return round(sum(seeds) / len(seeds))
    return first
