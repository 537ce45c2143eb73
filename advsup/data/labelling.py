"""From a table's label column to one label a row."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, repeat

from advsup.data.grid import Formula, Row, Table, cell_text, column_key, is_nested
from advsup.data.labels import classes_among, joined_labels, label_name
from advsup.data.spool import spooled
from advsup.errors import AdvsupError
from advsup.progress import notify


def declared_classes(table: Table, at: int | None) -> list[str]:
    """The names of the classes, if the column numbers them."""
    return [] if at is None else list(map(label_name, table.class_names.get(table.names[at], ())))


def row_labels(table: Table, text_at: int, at: int | None) -> Iterable[str | None]:
    """None for a row that has no label. A row with several stops the reading."""
    if at is None:
        return repeat(None, len(table.rows))
    named = lru_cache(10_000)(label_name)
    names = spooled(named(_cell(table, row, at, number)) for number, row in enumerate(table.rows))
    cells = (cell for row in table.rows for cell in row[at : at + 1])
    if table.format == "xlsx" and any(isinstance(cell, Formula) for cell in cells):
        notify(
            f"{table.path}: a label that is a formula with no saved result counts as none. "
            "To use such labels, open the workbook in a spreadsheet and save it."
        )
    # A spreadsheet's sum is no class.
    is_total = column_key(table.text(table.rows[-1], text_at)) in {"total", "grand total"}
    is_total = is_total and names[-1] not in names[:-1]
    names = names[: len(names) - is_total]
    classes = classes_among(names)
    if joined := joined_labels(classes):
        number, name = next(one for one in enumerate(names) if one[1] in joined)
        raise _several_labels(table, number, name)
    labels = {name: name for name in classes}
    if declared := declared_classes(table, at):
        labels.pop("-1", None)
        labels |= {str(number): name for number, name in enumerate(declared)}
    return chain(map(labels.get, names), [None] * is_total)


def _cell(table: Table, row: Row, at: int, number: int) -> str:
    cell = row[at] if at < len(row) else None
    if isinstance(cell, list | tuple) and not any(map(is_nested, cell)):
        if len(cell) > 1:
            raise _several_labels(table, number, str(cell))
        return "".join(map(cell_text, cell))
    return "" if isinstance(cell, Formula) else table.text(row, at)


def _several_labels(table: Table, number: int, labels: str) -> AdvsupError:
    return AdvsupError(
        f"{table.path}, row {number + 1} has several labels, {labels[:80]!r}, which takes "
        "--multi-label. Otherwise keep one label a row, join them with # to make one class of "
        "them, or give --label-column none."
    )
