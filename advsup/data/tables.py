"""A user's CSV, TSV or JSON Lines file as named columns of text."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from advsup.errors import AdvsupError

LARGEST_FILE_MB = 500
_SEPARATORS = (",", "\t", ";", "|")


@dataclass(frozen=True)
class Table:
    path: Path
    names: Sequence[str]
    rows: Sequence[Sequence[str]]

    def column(self, *wanted: str) -> list[str]:
        """The first of the `wanted` columns that the table has, ignoring case."""
        names = [name.strip().lower() for name in self.names]
        for name in wanted:
            if names.count(name) > 1:
                raise AdvsupError(f"{self.path} has two columns named {name!r}. Rename one.")
            if name in names:
                at = names.index(name)
                return [row[at] if at < len(row) else "" for row in self.rows]
        found = ", ".join(repr(name[:30]) for name in self.names[:8])
        raise AdvsupError(
            f"{self.path} has no column named {wanted[0]!r}; its first row holds {found}. "
            f"Start the file with a header that names a {wanted[0]!r} column."
        )


def read_table(path: Path) -> Table:
    text = _read_text(path)
    if not text.strip():
        raise AdvsupError(f"{path} is empty. Give a file with a header and at least one row.")
    if path.suffix.lower() in {".jsonl", ".ndjson"} or text.lstrip().startswith("{"):
        return _read_json_lines(path, text)
    return _read_delimited(path, text)


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE_MB * 2**20:
            raise AdvsupError(f"{path} is over the limit of {LARGEST_FILE_MB} MB. Split it.")
        data = path.read_bytes()
        return data.decode("utf-16" if data[:2] in {b"\xff\xfe", b"\xfe\xff"} else "utf-8-sig")
    except OSError as error:
        raise AdvsupError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise AdvsupError(
            f"{path} is not UTF-8 text (byte {error.start}). Save it as CSV UTF-8 or JSON Lines."
        ) from error


def _read_json_lines(path: Path, text: str) -> Table:
    records = []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise AdvsupError(
                f"{path}, line {number} is not a JSON object. Write one whole object on each line."
            )
        records.append(record)
    names = list(dict.fromkeys(name for record in records for name in record))
    rows = [[cell_text(record.get(name)) for name in names] for record in records]
    return Table(path, names, rows)


def cell_text(value: object) -> str:
    return "" if value is None else str(value)


def _read_delimited(path: Path, text: str) -> Table:
    lines = io.StringIO(text.lstrip("\r\n"), newline="").readlines()
    separator = max(_SEPARATORS, key=lines[0].count)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(lines, delimiter=separator, strict=True)
    # A tab-separated file is seldom quoted, and may hold a stray quote.
    unquoted = [line.rstrip("\r\n").split("\t") for line in lines]
    try:
        rows = list(reader)
    except csv.Error as error:
        if separator != "\t":
            raise AdvsupError(
                f"{path}, line {reader.line_num}: {error}. "
                "Put quotes around a text that holds quotes, and double the inner ones."
            ) from error
        rows = unquoted
    if separator == "\t" and len(rows) < len(lines) and len(set(map(len, unquoted))) == 1:
        rows = unquoted
    names, *rows = [row for row in rows if any(map(str.strip, row))] or [[]]
    for number, row in enumerate(rows, 1):
        if any(map(str.strip, row[len(names) :])):
            raise AdvsupError(
                f"{path}, row {number} has {len(row)} fields, but the header has {len(names)}. "
                f"Start with the header, and put quotes around a text that holds {separator!r}."
            )
    return Table(path, names, rows)
