"""CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from advsup.data import limits
from advsup.data.cells import column_values, mean_words
from advsup.data.grid import ROWS_SNIFFED, ReadOptions, Row, Table, filled, omission
from advsup.data.header import Numbered, is_blank, table_under_header
from advsup.data.separators import USUAL, find_separator, spelled_separator
from advsup.data.spool import mapped, spooled
from advsup.errors import AdvsupError

Rows = Sequence[Numbered]
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
# `csv` takes one character for a separator. No decoded text holds this one.
_STAND_IN = "\udcfe"


def read_delimited(path: Path, lines: Sequence[str], options: ReadOptions) -> Table:
    longest_field = min(sum(map(len, lines)), limits.LARGEST_FILE_MB * 2**20)
    csv.field_size_limit(max(csv.field_size_limit(), longest_field))
    if hint := _EXCEL_HINT.match(lines[0]):
        lines = spooled(chain(["\n"], lines[1:]))
    if options.separator:
        separator = spelled_separator(options.separator)
        if not any(separator in line for line in lines):
            raise AdvsupError(f"No line of {path} holds {separator!r}. Give another --separator.")
    else:
        separator = hint[1] if hint else find_separator(path, lines, options.expected)
    if not separator:
        rows = _single_column(lines)
    elif separator in USUAL:
        rows = _split(path, lines, separator)
    else:
        rows = _split_at_mark(lines, separator)
    table = table_under_header(path, rows, options.expected)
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


def _numbered(reader: Any) -> Iterator[Numbered]:
    line = 1
    for row in reader:
        yield line, row
        line = reader.line_num + 1


def _parsed(lines: Iterable[str], separator: str, is_spaced: bool = False) -> Rows:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=is_spaced)
    return spooled(_numbered(reader))


def _unquoted(lines: Sequence[str], separator: str) -> Rows:
    """For a file written by joining strings, in which a quote is just a character."""
    return spooled(enumerate((line.rstrip("\r\n").split(separator) for line in lines), 1))


def _single_column(lines: Sequence[str]) -> Rows:
    with suppress(csv.Error):
        rows = _parsed(lines, ",")
        if max(len(row) for _, row in rows) == 1:
            return rows
    return _unquoted(lines, "\n")


def _split(path: Path, lines: Sequence[str], separator: str) -> Rows:
    """Standard quoting, unless the whole file shows another.

    CleverCSV comes last: it judges by a sample, and takes the quotes out of `"Up" is good`.
    """
    # Even in a spaced file, a quote may follow its separator directly.
    head = _QUOTED.sub(" x", "".join(lines[:ROWS_SNIFFED]))
    is_spaced = separator != "\t" and not re.search(f"{re.escape(separator)}\\S", head)
    try:
        rows = _parsed(lines, separator, is_spaced)
    except csv.Error as error:
        if found := _backslash_escaped(lines, separator):
            return found
        found = _unquoted(lines, separator)
        if separator == "\t" or (_is_regular(found) and _are_quotes_paired(found)):
            return found
        raise AdvsupError(
            f"{path}, line {_first_broken(lines, separator, is_spaced)}: {error}. "
            "Put quotes around a text that holds quotes, and double the inner ones."
        ) from error
    # If every line is a whole row, the quotes that joined some of them were stray ones.
    are_lines_joined = separator == "\t" and len(rows) < len(lines)
    if are_lines_joined and _is_regular(unquoted := _unquoted(lines, separator)):
        return unquoted
    if not any("\\" in line or "'" in line for line in lines[:1000]) or _is_regular(rows):
        return rows
    return _backslash_escaped(lines, separator) or _in_other_dialect(lines, separator) or rows


def _first_broken(lines: Sequence[str], separator: str, is_spaced: bool) -> int:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=is_spaced)
    sound = 0
    with suppress(csv.Error):
        for _ in reader:
            sound = reader.line_num
    return sound + 1


def _backslash_escaped(lines: Sequence[str], separator: str) -> Rows | None:
    """As Spark, R and MySQL write a quote inside a text. Other backslashes stay."""
    if any('\\"' in line for line in lines):
        with suppress(csv.Error):
            return _parsed((line.replace('\\"', '""') for line in lines), separator)
    return None


def _in_other_dialect(lines: Sequence[str], separator: str) -> Rows | None:
    """With single quotes, or a backslash before a separator, if that makes every row whole."""
    sample = "".join(lines[:ROWS_SNIFFED])[: 2**14]
    if f"'{separator}" not in sample and f"{separator}'" not in sample and "\\" not in sample:
        return None
    import clevercsv

    dialect = clevercsv.Detector().detect(sample, delimiters=[separator])
    if not dialect or not dialect.delimiter or dialect.escapechar not in ("", "\\"):
        return None
    with suppress(clevercsv.Error):
        rows = spooled(_numbered(clevercsv.reader(lines, dialect)))
        return rows if len(rows) == len(lines) and _is_regular(rows) else None
    return None


def _split_at_mark(lines: Sequence[str], mark: str) -> Rows:
    """Such files are seldom quoted, so a mark too many belongs to the text."""
    rows = _unquoted(lines, mark)
    with suppress(csv.Error):
        quoted = _parsed((line.replace(mark, _STAND_IN) for line in lines), _STAND_IN)
        if (
            mark != " "
            and _is_regular(quoted)
            and (len(quoted) == len(rows) or not _is_regular(rows))
        ):
            return mapped(
                lambda one: (one[0], [cell.replace(_STAND_IN, mark) for cell in one[1]]), quoted
            )
    split = [row for _, row in rows[:: len(rows) // ROWS_SNIFFED + 1] if len(row) > 1]
    width = 2 if mark == " " else min(map(len, split), default=2)
    # The labels are at the end where cells vary least.
    firsts, lasts = (Counter(row[at] for row in split) for at in (0, -1))
    at = width - 1 if len(firsts) < len(lasts) else 0
    return mapped(lambda one: (one[0], _joined(one[1], at, width, mark)), rows)


def _joined(row: Row, at: int, width: int, separator: str) -> Row:
    """With its surplus cells put back into the one `at`."""
    end = at + 1 + len(row) - width
    return [*row[:at], separator.join(row[at:end]), *row[end:]] if len(row) > width else row


def _with_texts_rejoined(table: Table, separator: str) -> Table:
    """A text that lacks its quotes runs on into the unnamed columns at the header's end."""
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
        lambda row: _joined(row, at, width, separator) if runs_on(row) else row, table.rows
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


def _is_regular(rows: Rows) -> bool:
    return len({len(row) for _, row in rows if not is_blank(row)}) == 1


def _are_quotes_paired(rows: Rows) -> bool:
    return not any(cell.count('"') % 2 for _, row in rows for cell in row if cell.startswith('"'))
