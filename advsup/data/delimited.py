"""CSV and its relatives, with the separator and quoting found from the content."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from advsup.data import limits
from advsup.data.grid import (
    ROWS_SNIFFED,
    ReadOptions,
    Table,
    filled,
    known_names,
    table_under_header,
)
from advsup.data.spool import mapped, spooled
from advsup.errors import AdvsupError

Rows = Sequence[Sequence[str]]
_SEPARATORS = ("\t", ",", ";", "|")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def read_delimited(path: Path, lines: Sequence[str], options: ReadOptions) -> Table:
    expected = options.expected
    longest_field = min(sum(map(len, lines)), limits.LARGEST_FILE_MB * 2**20)
    csv.field_size_limit(max(csv.field_size_limit(), longest_field))
    if options.separator:
        separator: str | None = options.separator
    elif hint := _EXCEL_HINT.match(lines[0]):
        separator, lines = hint[1], spooled(chain(["\n"], lines[1:]))
    else:
        separator = _find_separator(lines, expected)
    rows = _split(path, lines, separator) if separator else _single_column(lines)
    table = table_under_header(path, rows, expected)
    table = replace(table, format="tsv" if separator == "\t" else "csv")
    width = len(table.names)
    is_numbered = all(len(row) == width + 1 and row[0].isdigit() for row in table.rows)
    # A separator at the end of every line makes an extra field too, but an empty one.
    if is_numbered and any(filled(row[width:]) for row in table.rows):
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

    def evidence(separator: str) -> tuple[int, bool, int]:
        rows = [row for row in split[separator] if len(row) > 1]
        names = max((known_names(row, expected) for row in rows), default=0)
        regular = max(Counter(map(len, rows)).values(), default=0)
        # Prose has a space after its commas, except within a number.
        unspaced = rf"[{separator}][^\s\d]|\D[{separator}]\d"
        is_prose = separator in ",;" and not re.search(unspaced, "".join(lines))
        first = split[separator][0]
        has_header = names > 1 or (len(first) > 1 and all(len(one.split()) == 1 for one in first))
        is_table = has_header or (not is_prose and 2 * regular > len(split[separator]))
        # A wrong separator may count more rows, by breaking up texts that span lines.
        fits_every_row = regular == len(split[separator])
        return (names, fits_every_row, regular) if is_table else (0, False, 0)

    best = max(_SEPARATORS, key=evidence)
    return best if any(evidence(best)) else None


def _single_column(lines: Sequence[str]) -> Rows:
    with suppress(csv.Error):
        rows = spooled(csv.reader(lines, strict=True))
        if max(map(len, rows)) == 1:
            return rows
    return mapped(lambda line: [line.rstrip("\r\n")], lines)


def _split(path: Path, lines: Sequence[str], separator: str) -> Rows:
    # Even in a spaced file, a quote may follow its separator directly.
    head = _QUOTED.sub(" x", "".join(lines[:ROWS_SNIFFED]))
    is_spaced = separator != "\t" and not re.search(f"{re.escape(separator)}\\S", head)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=is_spaced)
    try:
        rows = spooled(filter(None, reader))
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


def _backslash_escaped(lines: Sequence[str], separator: str) -> Rows | None:
    """As Spark, R and MySQL write a quote inside a text."""
    if not any('\\"' in line for line in lines):
        return None
    doubled = (line.replace('\\"', '""') for line in lines)
    try:
        return spooled(csv.reader(doubled, delimiter=separator, strict=True))
    except csv.Error:
        return None


def _unquoted(lines: Sequence[str], separator: str) -> Rows:
    """For a file written by joining strings, in which a quote is just a character."""
    return mapped(lambda line: line.rstrip("\r\n").split(separator), lines)


def _is_regular(rows: Rows) -> bool:
    return len({len(row) for row in rows if filled(row)}) == 1


def _are_quotes_paired(rows: Rows) -> bool:
    return not any(cell.count('"') % 2 for row in rows for cell in row if cell.startswith('"'))
