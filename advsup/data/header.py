"""Find the header among the rows of a file, and set titles and blank lines aside."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

from advsup.data.cells import could_be_name, is_number, is_sentence, is_utterance
from advsup.data.columns import KNOWN_NAMES, USUAL_NAMES, are_header_words
from advsup.data.grid import (
    BLANK,
    ROWS_SNIFFED,
    Numbered,
    Row,
    Table,
    cell_text,
    filled,
    is_blank,
    known_names,
    omission,
)
from advsup.data.spool import spooled


def table_under_header(
    path: Path | str, rows: Sequence[Numbered], expected: Collection[str]
) -> Table:
    """Make a table of the rows, counting the blank ones, titles and repeats of the header."""

    def with_data() -> Iterator[Numbered]:
        return ((line, _trimmed(row)) for line, row in rows if not is_blank(row))

    first = list(islice(with_data(), ROWS_SNIFFED))
    if not first:
        return Table(path, [], [])
    cells = [_texts(row) for _, row in first]
    start, at = _header_position(cells, expected)
    header = first[at]
    if expected and _is_example(cells[at], cells):  # sorting can leave a header anywhere
        header = next((one for one in with_data() if _is_header(one[1], cells, expected)), header)
    names = _texts(header[1])
    # Beside a sentence, a name such as `query` may be its class.
    is_weak = any(map(is_utterance, names)) and known_names(names, KNOWN_NAMES - USUAL_NAMES)
    is_known = _marks(names, cells, expected) > bool(is_weak)
    is_sure = is_known or (len(names) > 1 and not _is_example(names, cells))
    copies = (names, ["\ufeff" + names[0], *names[1:]]) if is_sure else ()  # in joined files
    repeats: list[int] = []

    def examples() -> Iterator[Row]:
        for line, row in islice(with_data(), start, None):
            if line != header[0] and row in copies:
                repeats.append(line)
            elif line != header[0]:
                yield row

    body = spooled(examples())
    has_blanks = len(rows) > start + 1 + len(repeats) + len(body)
    omissions = [
        *omission(path, (line for line, _ in first[:start]), "left out as a title"),
        *omission(path, repeats, "left out for repeating the header"),
        *omission(path, (line for line, row in rows if is_blank(row)) if has_blanks else (), BLANK),
    ]
    # A header may end in columns that have no name.
    width = next(len(row) for line, row in rows if line == header[0])
    if width > len(names):
        widest = max((len(row) - is_blank(row[-1:]) for row in body), default=0)
        names += [""] * (min(width, widest) - len(names))
    return Table(path, names, body, header_is_assumed=not is_known, omissions=omissions)


def _trimmed(row: Row) -> list[object]:
    """Drop the empty cells at a row's end, of which a spreadsheet can write thousands."""
    end = len(row)
    while end and row[end - 1] in ("", None):
        end -= 1
    return list(row[:end])


def _texts(row: Row) -> list[str]:
    return list(map(cell_text, row))


def _recurring(row: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Return the row's cells that a different row has in the same column."""
    return [
        cell
        for at, cell in enumerate(row)
        if cell.strip() and any(other[at : at + 1] == [cell] and other != row for other in rows)
    ]


def _marks(row: Sequence[str], rows: Sequence[Sequence[str]], expected: Collection[str]) -> int:
    """Count the known names in a row. One that recurs below, as `question` may, is a class."""
    if not (count := known_names(row, expected)):
        return 0
    unmarked = [other for other in rows if not all(map(could_be_name, other))]
    return count - known_names(_recurring(row, unmarked), KNOWN_NAMES.intersection(expected))


def _is_example(row: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Tell an example from a header, a title or a line such as `Exported,today`."""
    if filled(row) < 2:
        return False
    recurring = _recurring(row, rows)
    if not any(map(is_sentence, row)):
        return not all(map(is_number, recurring))
    is_alike = sum(_shape(other) == _shape(row) for other in rows) > len(rows) / 2
    return bool(recurring) or (is_alike and any(cell.endswith((".", "!", "?")) for cell in row))


def _shape(row: Sequence[str]) -> list[tuple[bool, bool]]:
    return [(is_number(cell), is_sentence(cell)) for cell in row]


def _is_header(row: Row, rows: Sequence[Sequence[str]], expected: Collection[str]) -> bool:
    """Tell whether a row is so plainly a header that it counts even below examples."""
    if filled(row) < 2 or not all(map(could_be_name, cells := _texts(row))):
        return False
    is_named = known_names(cells, expected) > 1 or are_header_words(cells)
    return is_named and not _recurring(cells, rows)


def _header_position(rows: Sequence[Sequence[str]], expected: Collection[str]) -> tuple[int, int]:
    """Return the position where the titles end, and that of the likeliest header."""
    widths = list(map(filled, rows))
    marks = [_marks(row, rows, expected) for row in rows]
    # One known name could be a label, so it marks the header only under narrower rows.
    named = (
        at
        for at, width in enumerate(widths)
        if marks[at] and not width == 1 < max(widths) and all(one < width for one in widths[:at])
    )
    # One row with a stray cell does not turn a list of texts above it into titles.
    wide = [at for at, width in enumerate(widths) if width > 1]
    is_stray = len(wide) == 1 and len(rows) > 3 and any(map(is_sentence, rows[wide[0]]))
    at = next(named, wide[0] if wide and not is_stray else 0)
    for other, row in enumerate(rows):
        if marks[at] and other > at and _is_example(row, rows):
            break
        is_better = marks[other] > max(1, marks[at])
        if is_better and (not any(map(is_sentence, row)) or max(widths[:other]) < widths[other]):
            at = other
    start = next((above for above in range(at) if _is_example(rows[above], rows)), at)
    # Right above an example, a row of the same shape is no title, but one with a rare class.
    while 0 < start < at and _shape(rows[start - 1]) == _shape(rows[start]):
        start -= 1
    return start, at
