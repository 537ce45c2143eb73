"""Offers the gate as an assertion in a test suite."""

from itertools import islice
from typing import Any

from advsup.api import attack
from advsup.data.loading import Dataset
from advsup.diagnosis.gate import worse_ids
from advsup.runs.failures import describe_failure
from advsup.runs.folder import Run
from advsup.victims.loading import Model

__all__ = ["assert_robust"]
_FAILURES_SHOWN = 10


def assert_robust(
    model: Model, dataset: Dataset = None, *, fail_above: float = 0, **options: Any
) -> Run:
    """Run `advsup.attack`, and fail the test with the failing paraphrases unless the gate passes.

    Bad input raises `AdvsupError`, not `AssertionError`.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    run = attack(model, dataset, fail_above=fail_above, **options)
    if run.passed:
        return run
    worse = worse_ids(run.summary)
    failed = (it for it in run.each_example() if (it.id in worse if worse else it.verified_flips))
    parts = ["\n".join(run.summary["gate"]["reasons"])]
    parts += [f"id {one.id}\n{describe_failure(one)}" for one in islice(failed, _FAILURES_SHOWN)]
    if more := sum(1 for _ in failed):
        parts.append(f"... and {more:,} more.")
    raise AssertionError("\n\n".join([*parts, f"The run is in {run.folder.resolve()}"]))
