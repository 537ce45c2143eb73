"""Failure by kind of paraphrase, and over a search's budget."""

from collections.abc import Sequence
from typing import Any

from advsup.reporting.tables import Cell, Table, columns, mean_cell, rate_cell
from advsup.runs.folder import Run

_RATES = {"failure": "Failure", "verified_failure": "Verified Failure"}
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
    heads = columns(key.capitalize())
    if isinstance(stored, dict):
        heads += [one for name in _RATES.values() for one in columns("Before", "After", group=name)]
        rows = [
            [Cell(str(old[key])), *(mean_cell(one[rate]) for rate in _RATES for one in (old, new))]
            for old, new in zip(stored["before"], stored["after"], strict=True)
        ]
        return Table(title, heads, rows, notes)
    counted = ["paraphrases"] if key == "kind" else []
    heads += columns(*map(str.capitalize, counted), *_RATES.values())
    rows = [
        [
            Cell(str(one[key])),
            *(Cell(f"{one[name]:,}") for name in counted),
            *(rate_cell(one[rate]) for rate in _RATES),
        ]
        for one in stored
    ]
    return Table(title, heads, rows, notes)
