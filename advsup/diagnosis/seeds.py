"""Comparing models before and after retraining, over several seeds."""

from collections.abc import Callable, Sequence
from statistics import fmean, stdev
from typing import Any

from advsup.runs.metrics import Rate
from advsup.runs.records import Outcome

_RESAMPLES = 9999


def mean_rate(rates: Sequence[Rate]) -> Rate:
    """The mean over seeds, and their standard deviation as `spread`.

    The seeds share their examples, so the interval is one seed's, averaged, and no narrower.
    """
    defined = [one for one in rates if one["value"] is not None]
    values, lows, highs = (
        [number for one in defined if (number := one[key]) is not None]
        for key in ("value", "low", "high")
    )
    return Rate(
        value=_mean(values),
        low=_mean(lows),
        high=_mean(highs),
        count=sum(one["count"] for one in rates),
        total=sum(one["total"] for one in rates),
        spread=round(stdev(values), 2) if len(values) > 1 else None,
    )


def _mean(values: Sequence[float]) -> float | None:
    return round(fmean(values), 2) if values else None


def paired_change(
    before: Sequence[Sequence[Outcome]],
    after: Sequence[Sequence[Outcome]],
    fails: Callable[[Outcome], object],
) -> dict[str, Any]:
    """The change in failures, in points, among the examples that both models get right.

    `before[s][e]` and `after[s][e]` are example e under seed s. An example's seeds are not
    independent, so the bootstrap and the permutation test move them together.
    """
    import numpy as np

    both_right, failed_before, failed_after = (
        np.array(
            [
                [
                    (True, bool(fails(old)), bool(fails(new)))
                    if old.is_correct and new.is_correct
                    else (False,) * 3
                    for old, new in zip(olds, news, strict=True)
                ]
                for olds, news in zip(before, after, strict=True)
            ]
        )
        .sum(0)
        .T
    )
    kept = both_right > 0
    seeds, changes = both_right[kept], (failed_after - failed_before)[kept]
    if not kept.any():
        undefined = dict.fromkeys(["value", "low", "high"])
        return {
            "examples": 0,
            "before": None,
            "after": None,
            "difference": undefined,
            "p_value": None,
        }

    rng = np.random.default_rng(0)
    draws = (rng.integers(len(seeds), size=len(seeds)) for _ in range(_RESAMPLES))
    low, high = np.percentile(
        [changes[rows].sum() / seeds[rows].sum() for rows in draws], [2.5, 97.5]
    )
    moved = changes[changes != 0]
    swapped = rng.choice([-1, 1], size=(_RESAMPLES, len(moved))) @ moved
    as_extreme = int((abs(swapped) >= abs(moved.sum())).sum())

    def percent(share: float) -> float:
        return round(100 * float(share), 2)

    return {
        "examples": len(seeds),
        "before": percent(failed_before.sum() / seeds.sum()),
        "after": percent(failed_after.sum() / seeds.sum()),
        "difference": {
            "value": percent(changes.sum() / seeds.sum()),
            "low": percent(low),
            "high": percent(high),
        },
        "p_value": round((as_extreme + 1) / (_RESAMPLES + 1), 4),
    }
