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
    totals = []
    for olds, news in zip(zip(*before, strict=True), zip(*after, strict=True), strict=True):
        pairs = [it for it in zip(olds, news, strict=True) if all(one.is_correct for one in it)]
        if pairs:
            totals.append(
                [len(pairs), *(sum(bool(fails(it[side])) for it in pairs) for side in (0, 1))]
            )
    return change_in_shares(totals)


def change_in_shares(totals: Sequence[Sequence[int]]) -> dict[str, Any]:
    """Each row of `totals` is resampled whole: its trials, and its failures before and after."""
    import numpy as np

    if not totals:
        undefined = dict.fromkeys(["before", "after", "p_value"])
        return {"examples": 0, "difference": dict.fromkeys(["value", "low", "high"]), **undefined}
    seeds, failed_before, failed_after = np.array(totals).T
    changes = failed_after - failed_before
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
