"""Layouts that are known by their own marks."""

from collections.abc import Sequence
from pathlib import Path

from advsup.data.grid import Table


def from_lines(path: Path, lines: Sequence[str]) -> dict[str, Table] | None:
    """The tables of a text file in a known layout, by name. Each line has its line ending."""
    return None


def from_table(table: Table) -> Table:
    """A table in a known layout gets a text column and a label column; any other stays as it is."""
    return table
