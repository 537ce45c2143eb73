"""Excel workbooks."""

import io
import warnings
from pathlib import Path
from typing import Any

from advsup.data.grid import ReadOptions, Table, table_under_header
from advsup.data.limits import check_size
from advsup.errors import AdvsupError


def read_workbook(path: Path, data: bytes, options: ReadOptions) -> dict[str, Table]:
    """The visible sheets that hold rows. Those with a known header hide notes and charts."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            values, formulas = _sheets(data, data_only=True), _sheets(data, data_only=False)
    except Exception as error:  # openpyxl lets its XML and zip readers' errors through
        raise AdvsupError(
            f"Cannot read the workbook {path} ({error}). Save it again as xlsx or CSV UTF-8."
        ) from error
    tables = {}
    for name, rows in values.items():
        check_size(path, rows=len(rows) - 1)
        # pandas stores a text that starts with "=" as a formula with no value.
        cells = [
            [_text(typed if value is None else value) for value, typed in zip(*pair, strict=True)]
            for pair in zip(rows, formulas[name], strict=True)
        ]
        origin = path if len(values) == 1 else f"{path}, sheet {name!r}"
        if (table := table_under_header(origin, _padded(cells), options.expected)).names:
            tables[name] = table
    known = {name: one for name, one in tables.items() if one.rows and not one.header_is_assumed}
    return known or tables


def _sheets(data: bytes, data_only: bool) -> dict[str, list[tuple[Any, ...]]]:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        sheet.reset_dimensions()  # many programs declare them wrongly
    return {sheet.title: list(sheet.iter_rows(values_only=True)) for sheet in sheets}


def _text(cell: Any) -> Any:
    """Excel stores a carriage return as _x000D_."""
    return cell.replace("_x000D_", "\r") if isinstance(cell, str) else cell


def _padded(rows: list[list[Any]]) -> list[list[Any]]:
    for row in rows:
        while row and row[-1] is None:
            row.pop()
    width = max(map(len, rows), default=0)
    return [row + [None] * (width - len(row)) for row in rows if row]
