"""A report as JSON, for other programs."""

import json
from collections.abc import Sequence
from typing import Any

from advsup.reporting.details import UNCHECKED_NOTE, attacks_among, is_checked, reading
from advsup.reporting.evaluation_rows import EvaluationRow, evaluation_rows
from advsup.reporting.overview import (
    PUBLISHED,
    PUBLISHED_NOTE,
    differences,
    run_labels,
    shows_published,
    table_row,
)
from advsup.reporting.published import published_tables
from advsup.reporting.ratings import read_ratings
from advsup.reporting.sharing import without_paths
from advsup.runs.folder import Run

_FORMAT = 1
# Named one by one, so that nothing which quotes the data can come along.
_COPIED = """command signature settings seconds counts metrics templates kinds curve change
    held_out tuning measured_on""".split()


def as_json(runs: Sequence[Run]) -> str:
    attacks = attacks_among(runs)
    report = {
        "format": _FORMAT,
        "runs": [
            _record(*one, attacks[0]) for one in zip(run_labels(attacks), attacks, strict=True)
        ],
        "published": _published() if shows_published(attacks) else [],
    }
    if rows := evaluation_rows(runs):
        report["evaluations"] = [_evaluation(row) for row in rows]
        report["published_evaluations"] = published_tables()
    return json.dumps(_portable(report), indent=1) + "\n"


def _record(name: str, run: Run, reference: Run) -> dict[str, Any]:
    with reading(run):
        return {
            "name": name,
            "folder": run.folder.resolve().name,
            **table_row(run),
            "differs": list(differences(run, reference)),
            **({} if is_checked(run) else {"note": f"{UNCHECKED_NOTE.capitalize()}."}),
            **_results(run),
        }


def _evaluation(row: EvaluationRow) -> dict[str, Any]:
    folder = row.run.folder.resolve().name
    return {"name": row.name, "folder": folder, "differs": list(row.differs), **_results(row.run)}


def _results(run: Run) -> dict[str, Any]:
    return {
        **{key: run.summary[key] for key in _COPIED if key in run.summary},
        "ratings": read_ratings(run),
        "warnings": run.summary.get("warnings") or [],
    }


def _published() -> list[dict[str, Any]]:
    return [{"name": name, **row, "note": PUBLISHED_NOTE} for name, row in PUBLISHED.items()]


def _portable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _portable(one) for key, one in value.items()}
    if isinstance(value, list):
        return [_portable(one) for one in value]
    return without_paths(value) if isinstance(value, str) else value
