"""Writing rows as CSV, JSON Lines, Parquet or xlsx, without holding them all in memory."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, time
from pathlib import Path
from typing import Any

from more_itertools import constrained_batches

from advsup.data.formulas import OwnCell, as_inert, is_formula
from advsup.data.grid import cell_text, is_nested
from advsup.errors import AdvsupError
from advsup.files import replacing

FORMATS = ("csv", "jsonl", "parquet", "xlsx")
Row = Mapping[str, Any]
# For each column, in order: values that show what it holds. They may be read twice.
Columns = Mapping[str, Iterable[Any]]
_ROWS_PER_GROUP, _CHARACTERS_PER_GROUP = 10_000, 2**24
_EXCEL_ROWS, _EXCEL_CELL = 1_048_576, 32_767
_NOT_XML = "[\0-\x08\x0b-\x1f\ufffe\uffff]"
# xlsx spells those as _x000D_, so an underscore that would start such a code is spelled out too.
_SPELLED_IN_XLSX = re.compile(f"{_NOT_XML}|_(?=x[0-9A-Fa-f]{{4}}(?:_|{_NOT_XML}))")


def check_format(name: str) -> None:
    if name not in FORMATS:
        raise AdvsupError(
            f"Cannot write the data as {name!r}. Choose one of: {', '.join(FORMATS)}."
        )


def own_cells(row: Row) -> dict[str, Any]:
    """A row of the user's own CSV file, marked so that its cells are written as they were."""

    def own(cell: Any) -> Any:
        return OwnCell(cell) if isinstance(cell, str) and is_formula(cell) else cell

    return {own(name): own(cell) for name, cell in row.items()}


def write_rows(path: Path, rows: Iterable[Row], columns: Columns | None = None) -> list[str]:
    """Write in the format of the suffix, by default CSV, and return warnings about the file.

    Texts are exact, but for a CSV cell that a spreadsheet would run and is no `OwnCell`.
    Without `columns`, the rows are all read first, to find them.
    """
    if columns is None:
        rows = list(rows)
        columns = {name: [row[name] for row in rows] for name in rows[0]}
    writers = {".jsonl": _jsonl, ".parquet": _parquet, ".xlsx": _xlsx}
    with replacing(path) as scratch:
        if path.suffix not in writers:
            return _csv(scratch, rows, columns)
        writers[path.suffix](scratch, rows, columns)
    return []


def _csv(path: Path, rows: Iterable[Row], columns: Columns) -> list[str]:
    guarded = 0

    def cell(value: Any) -> str:
        nonlocal guarded
        text = _as_text(value)
        if isinstance(value, OwnCell) or not is_formula(text):
            return text
        guarded += 1
        return as_inert(text)

    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(cell, columns))
        writer.writerows([cell(row[name]) for name in columns] for row in rows)
    warning = (
        f"Cells of the CSV file that got an apostrophe in front, since a spreadsheet would run "
        f"them as formulas: {guarded}. In jsonl, parquet or xlsx they stay exactly as they are."
    )
    return [warning] if guarded else []


def _jsonl(path: Path, rows: Iterable[Row], columns: Columns) -> None:
    # For half a surrogate pair, the backslash form is JSON's own escape.
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        for row in rows:
            file.write(_as_json({name: _or_null(row[name]) for name in columns}) + "\n")


def _parquet(path: Path, rows: Iterable[Row], columns: Columns) -> None:
    import pyarrow
    import pyarrow.parquet

    kinds, mixed = {}, set()
    for name, values in columns.items():
        try:
            kinds[name] = _arrow_type(values)
        except (pyarrow.ArrowException, OverflowError, UnicodeError):
            kinds[name] = pyarrow.string()  # a Parquet column has one type
            mixed.add(name)
    schema = pyarrow.schema(kinds)
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        for group in _groups(rows, lambda row: sum(map(_characters, row.values()))):
            cells = {name: [row[name] for row in group] for name in columns}
            for name in mixed:
                cells[name] = [None if one is None else _as_text(one) for one in cells[name]]
            writer.write_table(pyarrow.Table.from_pydict(cells, schema))


def _arrow_type(values: Iterable[Any]) -> Any:
    """The one that holds every value, found a group at a time. Raises if there is none."""
    import pyarrow

    kinds = dict.fromkeys(pyarrow.array(group).type for group in _groups(values, _characters))
    schemas = [pyarrow.schema({"": kind}) for kind in (pyarrow.null(), *kinds)]
    [kind] = pyarrow.unify_schemas(schemas, promote_options="permissive").types
    if len(kinds) > 1:
        for group in _groups(values, _characters):
            pyarrow.array(group, kind)  # a float cannot hold every integer
    return kind


def _xlsx(path: Path, rows: Iterable[Row], columns: Columns) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: Any) -> Any:
        is_date = isinstance(value, date | time) and not getattr(value, "tzinfo", None)
        # Excel keeps 15 digits of a number.
        if (
            _or_null(value) is None
            or is_date
            or isinstance(value, int | float)
            and abs(value) < 1e15
        ):
            return _or_null(value)
        text = _SPELLED_IN_XLSX.sub(lambda found: f"_x{ord(found[0]):04X}_", _as_text(value))
        if len(text) > _EXCEL_CELL:
            raise _too_large(f"{_EXCEL_CELL:,} characters in a cell")
        typed = WriteOnlyCell(sheet, text)
        typed.data_type = "s"  # never a formula
        return typed

    try:
        sheet.append(list(map(cell, columns)))
        for number, row in enumerate(rows, 2):
            if number > _EXCEL_ROWS:
                raise _too_large(f"{_EXCEL_ROWS:,} rows")
            sheet.append([cell(row[name]) for name in columns])
    finally:
        book.save(path)  # which also removes the sheet's temporary file


def _too_large(limit: str) -> AdvsupError:
    return AdvsupError(f"An xlsx file holds at most {limit}. Choose another --data-format.")


def _groups(items: Iterable[Any], size: Callable[[Any], int]) -> Iterator[Sequence[Any]]:
    return constrained_batches(items, _CHARACTERS_PER_GROUP, _ROWS_PER_GROUP, size, strict=False)


def _characters(value: Any) -> int:
    return len(value) if isinstance(value, str | bytes) else 0


def _or_null(value: Any) -> Any:
    return None if isinstance(value, float) and value != value else value


def _as_text(value: Any) -> str:
    text = _as_json(value) if is_nested(value) else cell_text(value)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def _as_json(value: Any) -> str:
    def plain(one: Any) -> Any:
        return one.tolist() if hasattr(one, "tolist") else cell_text(one)

    return json.dumps(value, ensure_ascii=False, default=plain)
