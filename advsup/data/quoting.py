"""Split lines into rows of cells at a known separator, however the cells are quoted."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from advsup.data.grid import ROWS_SNIFFED, Numbered, Row, is_blank
from advsup.data.separators import USUAL
from advsup.data.spool import mapped, spooled
from advsup.errors import AdvsupError

Rows = Sequence[Numbered]
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
# `csv` takes one character for a separator. No decoded text holds this one.
_STAND_IN = "\udcfe"


def split_rows(path: Path, lines: Sequence[str], separator: str) -> Rows:
    """Return the rows with their line numbers. An empty separator gives one cell a row."""
    if not separator:
        return _single_column(lines)
    if separator in USUAL:
        return _split(path, lines, separator)
    return _split_at_mark(lines, separator)


def _numbered(reader: Any) -> Iterator[Numbered]:
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"line {line}: {error}") from error


def _parsed(lines: Iterable[str], separator: str, is_spaced: bool = False) -> Rows:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=is_spaced)
    return spooled(_numbered(reader))


def _unquoted(lines: Sequence[str], separator: str) -> Rows:
    """Split a file that was written by joining strings, in which a quote is just a character."""
    return spooled(enumerate((line.rstrip("\r\n").split(separator) for line in lines), 1))


def _single_column(lines: Sequence[str]) -> Rows:
    with suppress(csv.Error):
        rows = _parsed(lines, ",")
        if max(len(row) for _, row in rows) == 1:
            return rows
    return _unquoted(lines, "\n")


def _split(path: Path, lines: Sequence[str], separator: str) -> Rows:
    """Split with standard quoting, unless the whole file shows another kind.

    CleverCSV comes last. Asked first, it loses plain files such as TREC's, a space after each
    comma, a NUL and very long texts, and it does not refuse every broken file.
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
            f"{path}, {error}. "
            "Put quotes around a text that holds quotes, and double the inner ones."
        ) from error
    # If every line is a whole row, the quotes that joined some of them were stray ones.
    are_lines_joined = separator == "\t" and len(rows) < len(lines)
    if are_lines_joined and _is_regular(unquoted := _unquoted(lines, separator)):
        return unquoted
    if not any("\\" in line or "'" in line for line in lines[:1000]) or _is_regular(rows):
        return rows
    return _backslash_escaped(lines, separator) or _in_other_dialect(lines, separator) or rows


def _backslash_escaped(lines: Sequence[str], separator: str) -> Rows | None:
    """Split lines with a backslash before inner quotes, as Spark, R and MySQL write."""
    if any('\\"' in line for line in lines):
        with suppress(csv.Error):
            return _parsed((line.replace('\\"', '""') for line in lines), separator)
    return None


def _in_other_dialect(lines: Sequence[str], separator: str) -> Rows | None:
    """Let CleverCSV try single quotes or escaped separators, if all rows become whole."""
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
    """Split at a mark such as `@`. Quotes are rare there, so an extra mark is in the text."""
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
    return mapped(lambda one: (one[0], joined(one[1], at, width, mark)), rows)


def joined(row: Row, at: int, width: int, separator: str) -> Row:
    """Narrow a row to `width` by putting its surplus cells back into the cell `at`."""
    end = at + 1 + len(row) - width
    return [*row[:at], separator.join(row[at:end]), *row[end:]] if len(row) > width else row


def _is_regular(rows: Rows) -> bool:
    return len({len(row) for _, row in rows if not is_blank(row)}) == 1


def _are_quotes_paired(rows: Rows) -> bool:
    return not any(cell.count('"') % 2 for _, row in rows for cell in row if cell.startswith('"'))
