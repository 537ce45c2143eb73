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
    value_of,
)
from advsup.runs.folder import Run
from advsup.syntax.glosses import legend

# Each row's name, with its figures: an attack's, or those before and after retraining.
Breakdown = list[tuple[str, list[dict[str, Any]]]]
_KINDS_NOTE = (
    'Syntactic changes the structure, lexical the words, and discourse a word such as "in fact". '
    "A text counts under each kind that flips it, so the rows do not add up."
)
_STOPS_NOTE = "A search stops at its first verified failure, so other kinds may flip too."
_CURVE_NOTE = "By the query at which each failure was found, in this one search."
_TOP_K_NOTE = "The top-k templates only, with any further steps that the search took from them."


def breakdown_tables(run: Run) -> list[Table]:
    """Rows in which nothing failed are left out, and so are tables with no other rows."""
    curve, stored = run.summary.get("curve"), run.summary["templates"]
    kinds = _read(run.summary.get("kinds") or [], "kind")
    templates = _read(stored, "template")
    if not (names := [name for name, _ in templates if name != template_name(None)]):
        templates = []
    is_search = bool(run.summary["settings"].get("budget"))
    tables = [
        _table("Failure by kind", "Kind", kinds, [_KINDS_NOTE, *[_STOPS_NOTE] * is_search]),
        _table("Failure over the budget", "Queries", _read(curve or [], "queries"), [_CURVE_NOTE]),
        _table(
            "Failure per template",
            "Template",
            templates,
            [legend(names), *[_TOP_K_NOTE] * is_search],
        ),
    ]
    return [table for table in tables if table.rows]


def _read(stored: Any, key: str) -> Breakdown:
    """Name each stored row by its `key`. The figures are empty where a stage lacks it."""
    tables = [stored[stage] for stage in STAGES] if isinstance(stored, dict) else [stored]
    stages = [{row[key]: row for row in rows} for rows in tables]
    spell = template_name if key == "template" else str
    names = dict.fromkeys(chain(*stages))
    rows = [(spell(name), [stage.get(name, {}) for stage in stages]) for name in names]
    return [row for row in rows if any(value_of(one.get("failure")) for one in row[1])]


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
