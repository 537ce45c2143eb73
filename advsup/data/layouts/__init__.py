"""Layouts that are known by their own marks. A reader gives None where it does not find them."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

from advsup.data.grid import ReadOptions, Splits, Table
from advsup.data.layouts import argilla, fasttext, files, label_sets, label_studio, prodigy, rasa

# What each reader is given, and the reader. The first that finds its marks wins.
_LAYOUTS: list[tuple[str, Callable[..., Any]]] = [
    ("folder", files.read_class_folders),
    ("folder", files.read_side_by_side),
    ("lines", rasa.read_yaml),
    ("lines", rasa.read_markdown),
    ("lines", fasttext.read_lines),
    ("table", label_studio.read_tasks),
    ("table", label_studio.read_flat),
    ("table", prodigy.read),
    ("table", argilla.read_annotations),
    ("table", argilla.read_responses),
    ("table", rasa.read_patterns),
    ("table", fasttext.read_column),
    ("table", label_sets.read_annotations),
    ("one label", label_sets.read_scores),
    ("one label", label_sets.read_lists),
    ("table and names", label_sets.read_one_hot),
]


def from_folder(folder: Path, options: ReadOptions) -> Splits | None:
    """The splits of a folder in a known layout, each read only when it is called."""
    return _read("folder", folder, options)


def from_lines(path: Path, lines: Sequence[str]) -> Table | None:
    """Read a text file in a known layout. Each line has its line ending."""
    return _read("lines", path, lines)


def from_table(table: Table, expected: Collection[str], multi_label: bool = False) -> Table:
    """A table in a known layout gets a text column and a label column; any other stays as it is."""
    if table.text_column is not None or not table.names or not table.rows:
        return table
    if (found := _read("table", table)) or multi_label:
        return found or table
    return _read("one label", table) or _read("table and names", table, expected) or table


def _read(kind: str, *given: Any) -> Any:
    found = (read(*given) for takes, read in _LAYOUTS if takes == kind)
    return next(filter(None, found), None)
