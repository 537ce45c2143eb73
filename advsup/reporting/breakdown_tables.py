"""Failure by kind of paraphrase, and over a search's budget."""

from collections.abc import Iterable, Sequence
from typing import Any

from advsup.reporting.tables import FAILURE_NAMES, Cell, Table, columns, mean_cell, rate_cell
from advsup.runs.folder import Run

_KINDS_NOTE = "An example counts under each kind that flips it, so the rows do not add up."
_STOPS_NOTE = "A search stops at its first verified failure, so other kinds may flip too."
_CURVE_NOTE = "By the query at which each failure was found, in this one search."


def breakdown_tables(run: Run) -> list[Table]:
    """Runs from before kinds were stored have neither table."""
    tables, curve = [], run.summary.get("curve")
    if kinds := run.summary.get("kinds"):
        notes = [_KINDS_NOTE, _STOPS_NOTE] if curve else [_KINDS_NOTE]
        tables.append(_table("Failure by kind", "kind", kinds, notes))
    if curve:
        tables.append(_table("Failure over the budget", "queries", curve, [_CURVE_NOTE]))
    return tables


def _table(title: str, key: str, stored: Any, notes: Sequence[str]) -> Table:
    """An augment run stores the rows twice: before and after."""
    if isinstance(stored, dict):
        pairs = zip(stored["before"], stored["after"], strict=True)
        return paired_table(title, key.capitalize(), [(str(it[0][key]), it) for it in pairs], notes)
    counted = ["paraphrases"] if key == "kind" else []
    heads = columns(*map(str.capitalize, [key, *counted]), *FAILURE_NAMES.values())
    rows = [
        [
            Cell(str(one[key])),
            *(Cell(f"{one[name]:,}") for name in counted),
            *(rate_cell(one[rate]) for rate in FAILURE_NAMES),
        ]
        for one in stored
    ]
    return Table(title, heads, rows, notes)


def paired_table(
    title: str, heading: str, pairs: Iterable[tuple[str, Any]], notes: Sequence[str]
) -> Table:
    """Show both kinds of failure for each name, from its figures before and after retraining."""
    groups = (columns("Before", "After", group=name) for name in FAILURE_NAMES.values())
    rows = [
        [Cell(name), *(mean_cell(one.get(rate)) for rate in FAILURE_NAMES for one in stages)]
        for name, stages in pairs
    ]
    return Table(title, sum(groups, columns(heading)), rows, notes)
