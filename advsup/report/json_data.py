"""A report as JSON, for other programs."""

import json
from collections.abc import Sequence
from typing import Any

from advsup.report.details import reading
from advsup.report.overview import (
    PUBLISHED,
    PUBLISHED_NOTE,
    differences,
    run_label,
    shows_published,
    table_row,
)
from advsup.report.ratings import read_ratings
from advsup.report.sharing import without_examples, without_paths
from advsup.runs.folder import Run

_FORMAT = 1
# Named one by one, so that nothing which quotes the data can come along.
_COPIED = "command signature settings seconds counts metrics templates change held_out".split()


def as_json(runs: Sequence[Run]) -> str:
    report = {
        "format": _FORMAT,
        "runs": [_record(position, run, runs[0]) for position, run in enumerate(runs, 1)],
        "published": _published() if shows_published(runs) else [],
    }
    return json.dumps(_portable(report), indent=1) + "\n"


def _record(position: int, run: Run, reference: Run) -> dict[str, Any]:
    with reading(run):
        return {
            "name": run_label(position, run),
            "folder": run.folder.resolve().name,
            **table_row(run),
            "differs": list(differences(run, reference)),
            **{key: run.summary[key] for key in _COPIED if key in run.summary},
            "ratings": read_ratings(run),
            "warnings": without_examples(run.summary.get("warnings") or []),
        }


def _published() -> list[dict[str, Any]]:
    return [{"name": name, **row, "note": PUBLISHED_NOTE} for name, row in PUBLISHED.items()]


def _portable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _portable(one) for key, one in value.items()}
    if isinstance(value, list):
        return [_portable(one) for one in value]
    return without_paths(value) if isinstance(value, str) else value
