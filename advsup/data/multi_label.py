"""Reading the set of labels of each row, for `--multi-label`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from advsup.data.cells import column_values
from advsup.data.columns import NO_COLUMN
from advsup.data.grid import Row, Table, cell_text, column_key, is_nested, listed
from advsup.data.labels import clean_label, label_name, set_name
from advsup.data.layouts.flat import unpacked
from advsup.data.layouts.label_sets import LABEL_COLUMNS, could_be_a_class, read_flag
from advsup.errors import AdvsupError


@dataclass(frozen=True)
class LabelSets:
    """`columns` are the positions of those that hold labels. `names` lists every label, in the
    order of the 0/1 columns or of the declared classes, or else in that of the alphabet."""

    columns: Sequence[int]
    names: Sequence[str]
    of_row: Callable[[Row], str | None]


def find_label_sets(table: Table, given: str | None) -> LabelSets:
    """`given` names a column of lists, or the 0/1 columns with commas between them."""
    if given is not None and given.lower() == NO_COLUMN:
        return LabelSets([], [], lambda row: None)
    names, filled = table.unique_names(), column_values(table)
    # One bad cell must be reported, and not cost its whole column.
    flags = [
        name
        for name, cells in zip(names, filled, strict=True)
        if could_be_a_class(name)
        and 2 * sum(read_flag(it) is not None for it in cells) > len(cells)
    ]
    if given is not None:
        wanted = [given] if table.find(given) is not None else given.split(",")
        places = [table.find(one.strip()) for one in wanted]
        if None in places:
            raise AdvsupError(
                f"{table.path} has no column {wanted[places.index(None)]!r}. "
                f"Give --label-column one or more of {listed(names)}."
            )
        columns = [at for at in places if at is not None]
    else:
        named = [at for at, it in enumerate(names) if column_key(it) in LABEL_COLUMNS | {"tags"}]
        columns = [at for at in named if names[at] not in flags] or list(map(names.index, flags))
        if not columns or (len(columns) > 1 and names[columns[0]] not in flags):
            raise AdvsupError(
                f"Cannot tell which columns of {table.path} hold the labels. Give --label-column a "
                f"column of lists, the 0/1 columns with commas, or {NO_COLUMN}: {listed(names)}."
            )
    if len(columns) > 1 or names[columns[0]] in flags:
        return _from_flags(table, columns)
    return _from_lists(table, columns[0])


def _from_flags(table: Table, columns: Sequence[int]) -> LabelSets:
    labels = [label_name(table.names[at]) for at in columns]

    def of_row(row: Row) -> str | None:
        cells = [row[at] if at < len(row) else "" for at in columns]
        is_total = any(column_key(cell_text(it)) in ("total", "grand total") for it in row)
        if is_total or any(cell_text(it).strip() and not clean_label(it) for it in cells):
            return None  # a spreadsheet's sum, or a value that is marked as missing
        if None in (flags := list(map(read_flag, cells))):
            at = flags.index(None)
            raise AdvsupError(
                f"{table.path} has {cell_text(cells[at])[:40]!r} under "
                f"{table.names[columns[at]]!r}. A column for one label holds 0 or 1. Mend the "
                "cell, or name the labels' columns with --label-column a,b,c."
            )
        return set_name(label for label, flag in zip(labels, flags, strict=True) if flag)

    return LabelSets(columns, labels, of_row)


def _from_lists(table: Table, at: int) -> LabelSets:
    def cell_of(row: Row) -> Any:
        return unpacked(row[at] if at < len(row) else "")

    # A comma or a semicolon may be part of a label where bars set the labels apart.
    marks = {mark for row in table.rows if isinstance(cell_of(row), str) for mark in cell_of(row)}
    separator = next((mark for mark in "|;," if mark in marks), "|")
    lists = (cell for cell in map(cell_of, table.rows) if isinstance(cell, list | tuple))
    shapes = {(len(cell), all(one in (0, 1) for one in cell)) for cell in lists}
    is_vector = len(shapes) == 1 and min(shapes)[0] > 1 and min(shapes)[1]
    declared = list(map(label_name, table.class_names.get(table.names[at], ())))
    numbered = {str(number): name for number, name in enumerate(declared)}

    def labels_of(row: Row) -> list[str] | None:
        cell = cell_of(row)
        if cell is None:
            return None
        if isinstance(cell, Mapping):
            cell = [name for name, flag in cell.items() if flag]
        elif not isinstance(cell, list | tuple | set):
            cell = cell_text(cell).split(separator)
        elif is_vector:
            cell = [number for number, flag in enumerate(cell) if flag]
        if any(map(is_nested, cell)):
            raise AdvsupError(f"{table.path} has lists within lists of labels. Give a flat list.")
        return [numbered.get(name, name) for name in map(clean_label, cell) if name]

    def of_row(row: Row) -> str | None:
        return None if (labels := labels_of(row)) is None else set_name(labels)

    seen = {label for row in table.rows for label in labels_of(row) or ()}
    return LabelSets([at], declared or sorted(seen), of_row)
