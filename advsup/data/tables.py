"""A user's CSV, TSV or JSON Lines file as named columns of text."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from advsup.data.encoding import read_text
from advsup.errors import AdvsupError

_SEPARATORS = (",", "\t", ";", "|")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
_LINES_SNIFFED = 50


@dataclass(frozen=True)
class Table:
    path: Path
    names: Sequence[str]
    rows: Sequence[Sequence[str]]
    # The columns of a JSON file that hold a list or an object somewhere.
    nested: Collection[str] = ()

    def column(self, *wanted: str) -> list[str]:
        """The first of the `wanted` columns that the table has, ignoring case."""
        names = [name.strip().lower() for name in self.names]
        name = next((name for name in wanted if name in names), None)
        if name is None:
            found = ", ".join(repr(name[:30]) for name in self.names[:8])
            raise AdvsupError(
                f"{self.path} has no column named {wanted[0]!r}; its first row holds {found}. "
                f"Start the file with a header that names a {wanted[0]!r} column."
            )
        if names.count(name) > 1:
            raise AdvsupError(f"{self.path} has two columns named {name!r}. Rename one.")
        at = names.index(name)
        if self.names[at] in self.nested:
            raise AdvsupError(
                f"{self.path} has a list or an object under {name!r}. Give one string or number."
            )
        return [row[at] if at < len(row) else "" for row in self.rows]


def read_table(path: Path) -> Table:
    text = read_text(path)
    if not text.strip():
        raise AdvsupError(f"{path} is empty. Give a file with a header and at least one row.")
    if path.suffix.lower() in {".json", ".jsonl", ".ndjson"} or re.match(r"\s*\[?\s*\{", text):
        return _read_json(path, text)
    return _read_delimited(path, text)


def cell_text(value: object) -> str:
    is_nan = value != value  # how pandas writes an empty cell
    return "" if value is None or is_nan else str(value)


def _read_json(path: Path, text: str) -> Table:
    """One object on each line, or one array of objects."""
    records = _parse_json(text)
    if not isinstance(records, list) or not all(isinstance(one, dict) for one in records):
        lines = enumerate(io.StringIO(text, newline=None), 1)
        records = [_read_record(path, number, line) for number, line in lines if line.strip()]
    names = list(dict.fromkeys(name for record in records for name in record))
    nested = {name for one in records for name in one if isinstance(one[name], list | dict)}
    rows = [[cell_text(record.get(name)) for name in names] for record in records]
    return Table(path, names, rows, nested)


def _read_record(path: Path, number: int, line: str) -> dict[str, object]:
    record = _parse_json(line)
    if not isinstance(record, dict):
        raise AdvsupError(
            f"{path}, line {number} is not a JSON object. Write one whole object on each line."
        )
    return record


def _parse_json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _read_delimited(path: Path, text: str) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = io.StringIO(text, newline="").readlines()
    if hint := _EXCEL_HINT.match(text):
        separator, lines[0] = hint[1], "\n"
    else:
        separator = max(_SEPARATORS, key=lambda one: _regularity(lines[:_LINES_SNIFFED], one))
    rows = [row for row in _split(path, lines, separator) if _filled(row)]
    # A row with a single cell above the header is a title.
    header = next((at for at, row in enumerate(rows[:_LINES_SNIFFED]) if _filled(row) > 1), 0)
    names, *rows = rows[header:] or [[]]
    for number, row in enumerate(rows, 1):
        if _filled(row[len(names) :]):
            raise AdvsupError(
                f"{path}, row {number} has {len(row)} fields, but the header has {len(names)}. "
                f"Start with the header, and put quotes around a text that holds {separator!r}."
            )
    return Table(path, names, rows)


def _regularity(lines: Sequence[str], separator: str) -> int:
    """How many rows the separator splits into the same number of cells, two or more."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _split(path: Path, lines: Sequence[str], separator: str) -> list[list[str]]:
    reader = csv.reader(lines, delimiter=separator, strict=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        if separator == "\t":
            return _split_at_tabs(lines)
        raise AdvsupError(
            f"{path}, line {reader.line_num}: {error}. "
            "Put quotes around a text that holds quotes, and double the inner ones."
        ) from error
    if separator == "\t" and len(rows) < len(lines):
        # If every line is a whole row, the quotes that joined some of them were stray ones.
        unquoted = _split_at_tabs(lines)
        if len({len(row) for row in unquoted if _filled(row)}) == 1:
            return unquoted
    return rows


def _split_at_tabs(lines: Sequence[str]) -> list[list[str]]:
    """A tab-separated file is seldom quoted, so a quote in it may be just a character."""
    return [line.rstrip("\r\n").split("\t") for line in lines]


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
