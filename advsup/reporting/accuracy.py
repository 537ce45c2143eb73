"""Saying which rows a run's accuracy was measured on."""

from collections.abc import Iterator
from typing import Any

from advsup.reporting.tables import plural
from advsup.runs.folder import Run

TEST_SPLIT = "test split"


def accuracy_rows(run: Run) -> dict[str, str]:
    """Say which rows each accuracy was measured on. The first is the one shown as Acc."""
    settings = run.summary["settings"]
    split = settings.get("split", "all")
    attacked = _rows_name(split, settings.get("limit"))
    if not _baseline(run).get("test_accuracy"):
        return {"accuracy": attacked}
    if split in ("test", "held-out"):
        return {"test_accuracy": attacked}
    # An augment run samples every split that it measures on.
    sampled = run.summary["command"] == "augment" and settings.get("limit")
    return {"test_accuracy": _rows_name("test", sampled), "accuracy": attacked}


def accuracy_names(run: Run) -> dict[str, str]:
    """The paper's Acc is on the test split, so each accuracy says what it was measured on."""
    return {
        key: f"{'Acc' if key == 'test_accuracy' else 'Accuracy'} ({rows})"
        for key, rows in accuracy_rows(run).items()
    }


def unscored_notes(run: Run) -> Iterator[str]:
    """Say on how many rows Acc stands, if any were errors or were skipped."""
    counts = run.summary["counts"]
    (key, rows), *others = accuracy_rows(run).items()
    if others:
        errors, skipped = counts.get("test_errors", 0), counts.get("test_skipped", 0)
        # In an augment run, a rate's total is summed over the seeds.
        scored = counts.get("test_scored", _baseline(run)[key]["total"])
    else:
        errors, skipped = counts["errors"], counts["skipped"]
        scored = counts["total"] - errors - skipped
        if run.summary["command"] != "augment":
            scored = (run.metrics[key] or {}).get("total", 0)
    if (errors or skipped) and (scored or others):
        total = scored + errors + skipped if others else counts["total"]
        yield (
            f"Acc stands on {scored:,} of the {total:,} rows of the {rows}: "
            f"{plural(errors, 'error')}, {skipped:,} skipped"
        )


def _baseline(run: Run) -> dict[str, Any]:
    return run.metrics.get("before", run.metrics)


def _rows_name(split: str, is_sample: object) -> str:
    """Name the rows that were measured. A lone file has one split, called `all`."""
    if is_sample:
        return "sample" if split == "all" else f"{split} sample"
    return "attacked examples" if split == "all" else f"{split} split"
