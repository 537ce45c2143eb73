"""Failure by kind of paraphrase, over a search's budget, and per template."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from advsup.reporting.tables import (
    FAILURE_NAMES,
    STAGES,
    Cell,
    Table,
    mean_cell,
    rate_cell,
    template_name,
)
from advsup.runs.folder import Run

# Each row's name, with its figures: an attack's, or those before and after retraining.
Breakdown = list[tuple[str, list[dict[str, Any]]]]
_KINDS_NOTE = "An example counts under each kind that flips it, so the rows do not add up."
_STOPS_NOTE = "A search stops at its first verified failure, so other kinds may flip too."
_CURVE_NOTE = "By the query at which each failure was found, in this one search."
_TOP_K_NOTE = "The top-k templates only, with any further steps that the search took from them."


def breakdown_tables(run: Run) -> list[Table]:
    tables, curve = [], run.summary.get("curve")
    if kinds := run.summary.get("kinds"):
        notes = [_KINDS_NOTE, _STOPS_NOTE] if curve else [_KINDS_NOTE]
        tables.append(_table("Failure by kind", "Kind", read_breakdown(kinds, "kind"), notes))
    if curve:
        steps = read_breakdown(curve, "queries")
        tables.append(_table("Failure over the budget", "Queries", steps, [_CURVE_NOTE]))
    templates = read_breakdown(run.summary["templates"], "template")
    if run.summary["settings"].get("budget"):
        notes = [_TOP_K_NOTE if templates else "The search followed no template."]
    else:
        notes = [] if templates else ["No paraphrase was kept."]
    return [*tables, _table("Failure per template", "Template", templates, notes)]


def read_breakdown(stored: Any, key: str) -> Breakdown:
    """Name each stored row by its `key`. The figures are empty where a stage lacks the row."""
    tables = [stored[stage] for stage in STAGES] if isinstance(stored, dict) else [stored]
    stages = [{row[key]: row for row in rows} for rows in tables]
    spell = template_name if key == "template" else str
    names = dict.fromkeys(chain(*stages))
    return [(spell(name), [stage.get(name, {}) for stage in stages]) for name in names]


def _table(title: str, heading: str, breakdown: Breakdown, notes: Sequence[str]) -> Table:
    if any(len(stages) > 1 for _, stages in breakdown):
        groups = [("", 1), *((name, 2) for name in FAILURE_NAMES.values())]
        rows = [
            [Cell(name), *(mean_cell(one.get(rate)) for rate in FAILURE_NAMES for one in stages)]
            for name, stages in breakdown
        ]
        return Table(title, [heading, "Before", "After", "Before", "After"], rows, notes, groups)
    counted = [] if heading == "Queries" else ["paraphrases"]
    rows = [
        [
            Cell(name),
            *(Cell(f"{one[key]:,}") for key in counted),
            *(rate_cell(one[rate]) for rate in FAILURE_NAMES),
        ]
        for name, [one] in breakdown
    ]
    heads = [heading, *map(str.capitalize, counted), *FAILURE_NAMES.values()]
    return Table(title, heads, rows, notes)
