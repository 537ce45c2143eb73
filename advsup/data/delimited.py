"""Read a CSV file, or one with another separator, as a table whose rows fit its header."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from advsup.data import limits
from advsup.data.cells import column_values, mean_words
from advsup.data.grid import ReadOptions, Row, Table, filled, omission
from advsup.data.header import table_under_header
from advsup.data.quoting import joined, split_rows
from advsup.data.separators import find_separator, spelled_separator
from advsup.data.spool import mapped, spooled
from advsup.errors import AdvsupError

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"[| :]*-{3}[- :]*\|[-| :]+\s*")


def read_delimited(path: Path, lines: Sequence[str], options: ReadOptions) -> Table:
    longest_field = min(sum(map(len, lines)), limits.LARGEST_FILE_MB * 2**20)
    csv.field_size_limit(max(csv.field_size_limit(), longest_field))
    if hint := _EXCEL_HINT.match(lines[0]):
        lines = spooled(chain(["\n"], lines[1:]))
    if len(lines) > 1 and _MARKDOWN_RULE.fullmatch(lines[1]):
        lines = spooled(chain([lines[0], "\n"], lines[2:]))
    if options.separator:
        separator = spelled_separator(options.separator)
        if not any(separator in line for line in lines):
            raise AdvsupError(f"No line of {path} holds {separator!r}. Give another --separator.")
    else:
        separator = hint[1] if hint else find_separator(path, lines, options.expected)
    table = table_under_header(path, split_rows(path, lines, separator), options.expected)
    table = replace(table, format="tsv" if separator == "\t" else "csv")
    width = len(table.names)
    is_numbered = all(len(row) <= width + 1 and row[0].isdigit() for row in table.rows)
    if is_numbered and 2 * sum(filled(row[width:]) for row in table.rows) > len(table.rows):
        return replace(table, names=["", *table.names])  # R leaves its row numbers unnamed
    for number, row in enumerate(table.rows, 1):
        if len(row) > width and filled(row[width:]):
            raise AdvsupError(
                f"{path}, row {number} has {len(row)} fields, but the header has {width}. "
                f"Start with the header, and put quotes around a text that holds {separator!r}. "
                "If that is not what separates the columns, give --separator."
            )
    return _with_texts_rejoined(table, separator)


def _with_texts_rejoined(table: Table, separator: str) -> Table:
    """Join up each unquoted text that runs on into unnamed columns at the header's end."""
    width = max((at for at, name in enumerate(table.names, 1) if name.strip()), default=0)
    if width == len(table.names) or not width or not table.rows:
        return table
    if 2 * sum(len(row) > width for row in table.rows) > len(table.rows):
        return table
    values = column_values(table)
    at = max(range(width), key=lambda at: mean_words(values[at]))

    def runs_on(row: Row) -> bool:
        return len(row) > width and row[at + 1].startswith(" ")

    rows = mapped(
        lambda row: joined(row, at, width, separator) if runs_on(row) else row, table.rows
    )
    mended = (number for number, row in enumerate(table.rows, 1) if runs_on(row))
    strays = (number for number, row in enumerate(rows, 1) if len(row) > width)
    omissions = [
        *table.omissions,
        *omission(table.path, mended, "with an unquoted text, which is joined up again", "row"),
        *omission(table.path, strays, "with cells under no name, which are not read", "row"),
    ]
    names = table.names[: max(width, max(map(len, rows)))]
    return replace(table, names=names, rows=rows, omissions=omissions)
