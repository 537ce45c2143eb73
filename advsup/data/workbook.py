"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from advsup.data.grid import Formula, Numbered, ReadOptions, Table, omission
from advsup.data.header import table_under_header
from advsup.data.limits import check_size
from advsup.errors import AdvsupError

# From a row's number to its cells, by their column's position.
Sheet = dict[int, dict[int, Any]]
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
# Further right, empty columns are closed up, so that a stray cell does not widen every row.
_COLUMNS_KEPT_IN_PLACE = 26


def read_workbook(path: Path, file: IO[bytes], options: ReadOptions) -> dict[str, Table]:
    """The visible sheets that hold rows. Those with a known header hide notes and charts."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            values, formulas = _open(file, data_only=True), _open(file, data_only=False)
            visible = [one.title for one in values.worksheets if one.sheet_state == "visible"]
            sheets = {name: _cells(values[name], formulas[name]) for name in visible}
    except Exception as error:  # openpyxl lets its XML and zip readers' errors through
        raise AdvsupError(
            f"Cannot read the workbook {path} ({error}). Save it again as xlsx or CSV UTF-8."
        ) from error
    tables = {}
    for name, sheet in sheets.items():
        check_size(path, rows=len(sheet) - 1)
        origin = path if len(sheets) == 1 else f"{path}, sheet {name!r}"
        if (table := table_under_header(origin, list(_rows(sheet)), options.expected)).names:
            tables[name] = replace(table, format="xlsx")
    known = {name: one for name, one in tables.items() if one.rows and not one.header_is_assumed}
    kept = known or tables
    unread = [
        number
        for number, one in enumerate(values.worksheets, 1)
        if one.title not in kept and (one.title in tables or one.title not in visible)
    ]
    notes = omission(path, unread, "left out as hidden, or for lack of a known header", "sheet")
    return {name: one.noting(*notes) for name, one in kept.items()}


def _open(file: IO[bytes], data_only: bool) -> Any:
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    class Reader(ExcelReader):
        def read_strings(self) -> None:
            """openpyxl's own deletes every `x005F_`, which makes escapes of literal text."""
            if (part := self.package.find(SHARED_STRINGS)) is not None:
                for _, node in iterparse(self.archive.open(part.PartName[1:])):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()

    reader = Reader(file, read_only=True, data_only=data_only)
    reader.read()
    return reader.wb


def _cells(values: Any, formulas: Any) -> Sheet:
    """Of one sheet, opened once for its results and once for what was typed."""
    for one in (values, formulas):
        one.reset_dimensions()  # many programs declare them wrongly
    rows = zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
    return {
        number: {at: _value(cells[at], one) for at, one in enumerate(typed) if one is not None}
        for number, (cells, typed) in enumerate(rows, 1)
        if typed
    }


def _value(cell: Any, typed: Any) -> Any:
    if cell.value is not None:
        return _unescaped(cell.value) if isinstance(cell.value, str) else cell.value
    # A result of "" has the type "str". A formula that was never worked out has none, and is
    # how pandas stores a text that starts with "=".
    return "" if cell.data_type == "str" else Formula(getattr(typed, "text", typed))


def _unescaped(text: str) -> str:
    """A control character is stored as _x000D_, and the _ of such a literal text as _x005F_."""
    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _rows(sheet: Sheet) -> Iterator[Numbered]:
    used = {at for cells in sheet.values() for at in cells}
    in_place = max((at for at in used if at < _COLUMNS_KEPT_IN_PLACE), default=0)
    columns = sorted(used.union(range(in_place)))
    # Rows that are only formatted go on far below the last one that is filled.
    last = max((number for number, cells in sheet.items() if cells), default=0)
    for number in range(1, last + 1):
        yield number, list(map(cells.get, columns)) if (cells := sheet.get(number)) else ()
