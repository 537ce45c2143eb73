"""CSV and its relatives, with the separator and quoting found from the content."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from advsup.data import limits
from advsup.data.grid import ROWS_SNIFFED, Table, filled, known_names, table_under_header
from advsup.errors import AdvsupError

_SEPARATORS = ("\t", ",", ";", "|")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def read_delimited(path: Path, text: str, expected: Collection[str]) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = io.StringIO(text, newline="").readlines()
    if hint := _EXCEL_HINT.match(text):
        separator, lines[0] = hint[1], "\n"
    else:
        separator = _find_separator(lines, expected)
    rows = _split(path, lines, separator) if separator else _single_column(lines)
    limits.check_size(path, rows=len(rows) - 1)
    table = table_under_header(path, rows, expected)
    width = len(table.names)
    if table.rows and all(len(row) == width + 1 and row[0].isdigit() for row in table.rows):
        return replace(table, names=["", *table.names])  # R leaves its row numbers unnamed
    for number, row in enumerate(table.rows, 1):
        if filled(row[width:]):
            raise AdvsupError(
                f"{path}, row {number} has {len(row)} fields, but the header has {width}. "
                f"Start with the header, and put quotes around a text that holds {separator!r}."
            )
    return table


def _find_separator(lines: Sequence[str], expected: Collection[str]) -> str | None:
    """None for a file of one column, whose commas belong to its texts."""
    lines = [line for line in lines[: 20 * ROWS_SNIFFED] if line.strip()]
    split = {one: list(csv.reader(lines, delimiter=one))[:ROWS_SNIFFED] for one in _SEPARATORS}

    def evidence(separator: str) -> tuple[int, int]:
        rows = [row for row in split[separator] if len(row) > 1]
        names = max((known_names(row, expected) for row in rows), default=0)
        regular = max(Counter(map(len, rows)).values(), default=0)
        # Prose has a space after its commas, except within a number.
        unspaced = rf"[{separator}][^\s\d]|\D[{separator}]\d"
        is_prose = separator in ",;" and not re.search(unspaced, "".join(lines))
        first = split[separator][0]
        has_header = names > 1 or (len(first) > 1 and all(len(one.split()) == 1 for one in first))
        is_table = has_header or (not is_prose and 2 * regular > len(split[separator]))
        return (names, regular) if is_table else (0, 0)

    best = max(_SEPARATORS, key=evidence)
    return best if any(evidence(best)) else None


def _single_column(lines: Sequence[str]) -> list[list[str]]:
    try:
        rows = list(csv.reader(lines, strict=True))
    except csv.Error:
        return [[line.rstrip("\r\n")] for line in lines]
    return rows if max(map(len, rows)) == 1 else [[line.rstrip("\r\n")] for line in lines]


def _split(path: Path, lines: Sequence[str], separator: str) -> list[list[str]]:
    head = _QUOTED.sub("x", "".join(lines[:ROWS_SNIFFED]))
    is_spaced = separator != "\t" and not re.search(f"{re.escape(separator)}\\S", head)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=is_spaced)
    try:
        rows = list(islice(filter(None, reader), limits.MOST_ROWS + 2))
    except csv.Error as error:
        if found := _backslash_escaped(lines, separator):
            return found
        found = _unquoted(lines, separator)
        if separator == "\t" or (_is_regular(found) and _are_quotes_paired(found)):
            return found
        raise AdvsupError(
            f"{path}, line {reader.line_num}: {error}. "
            "Put quotes around a text that holds quotes, and double the inner ones."
        ) from error
    if any('\\"' in line for line in lines[:1000]) and not _is_regular(rows):
        return _backslash_escaped(lines, separator) or rows
    # If every line is a whole row, the quotes that joined some of them were stray ones.
    if separator == "\t" and len(rows) < sum(map(bool, map(str.strip, lines))):
        unquoted = _unquoted(lines, separator)
        return unquoted if _is_regular(unquoted) else rows
    return rows


def _backslash_escaped(lines: Sequence[str], separator: str) -> list[list[str]] | None:
    """As Spark, R and MySQL write a quote inside a text."""
    if not any('\\"' in line for line in lines):
        return None
    doubled = (line.replace('\\"', '""') for line in lines)
    try:
        return list(csv.reader(doubled, delimiter=separator, strict=True))
    except csv.Error:
        return None


def _unquoted(lines: Sequence[str], separator: str) -> list[list[str]]:
    """For a file written by joining strings, in which a quote is just a character."""
    return [line.rstrip("\r\n").split(separator) for line in lines]


def _is_regular(rows: Sequence[Sequence[str]]) -> bool:
    return len({len(row) for row in rows if filled(row)}) == 1


def _are_quotes_paired(rows: Sequence[Sequence[str]]) -> bool:
    return not any(cell.count('"') % 2 for row in rows for cell in row if cell.startswith('"'))
