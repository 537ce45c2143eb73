"""Which row of a file is its header, if any is."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from advsup.data.cells import (
    are_classes,
    column_values,
    could_be_name,
    is_number,
    is_prose,
    is_sentence,
    name_words,
)
from advsup.data.columns import KNOWN_NAMES, LABEL_NAMES, TEXT_NAMES
from advsup.data.grid import (
    BLANK,
    ROWS_SNIFFED,
    Row,
    Table,
    cell_text,
    filled,
    known_names,
    listed,
    omission,
)
from advsup.data.labels import clean_label
from advsup.data.spool import spooled
from advsup.errors import AdvsupError
from advsup.progress import notify

_USUAL_NAMES = {*TEXT_NAMES, *LABEL_NAMES, "labels", "target", "category", "intent", "topic"}
# Words that are at home in a header, though they do not say what the column is for.
_HEADER_WORDS = KNOWN_NAMES | set(
    "id name type kind tag tags code score rating stars mood emotion feedback remark remarks note "
    "notes answer answers response responses description title summary subject headline phrase "
    "post sms email prompt reviews sentences comments messages tweets questions queries data value "
    "utterances verbatim column col field customer user guest raw clean result outcome".split()
)

# The number of a row's first line, and its cells.
Numbered = tuple[int, Row]


def table_under_header(
    path: Path | str, rows: Sequence[Numbered], expected: Collection[str]
) -> Table:
    """Leaves out blank rows, titles above the header and its repeats, and counts each kind."""

    def with_data() -> Iterator[Numbered]:
        return ((line, trimmed(row)) for line, row in rows if not is_blank(row))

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
    is_weak = any(map(_is_utterance, names)) and known_names(names, KNOWN_NAMES - _USUAL_NAMES)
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
        names += [""] * (min(width, _widest(body)) - len(names))
    return Table(path, names, body, header_is_assumed=not is_known, omissions=omissions)


def with_header(table: Table, by_position: bool = False) -> Table:
    """If the first row is an example like the others, the columns are named 1, 2, ...

    Where it could be either, columns that were given `by_position` mean that it is an example.
    """
    if not table.header_is_assumed or all(name.isdigit() for name in table.names if name):
        return table
    values = column_values(table)
    is_example = _opens_with_example(table, values)
    if is_example is False:
        return table
    doubtful = table.names if is_example is None else _odd_row(table, values)
    if doubtful and not by_position:
        raise AdvsupError(
            f"Cannot tell whether the row {listed(doubtful)} of {table.path} is its header or an "
            "example. If it is the header, give --text-column and --label-column the names in it. "
            "Otherwise give them positions, such as --text-column 1."
        )
    notify(f"{table.path} has no header, so its first row is read as an example.")
    numbers = [str(at + 1) for at in range(len(table.names))]
    return replace(table, names=numbers, rows=spooled(chain([table.names], table.rows)))


def is_blank(row: Row) -> bool:
    return not any(cell != "" and cell_text(cell).strip() for cell in row)


def trimmed(row: Row) -> list[object]:
    """Without the empty cells at its end, of which a spreadsheet can write thousands."""
    end = len(row)
    while end and row[end - 1] in ("", None):
        end -= 1
    return list(row[:end])


def are_header_words(cells: Iterable[str]) -> bool:
    return all(name_words(cell) & _HEADER_WORDS for cell in cells if cell.strip())


def _texts(row: Row) -> list[str]:
    return list(map(cell_text, row))


def _is_utterance(cell: str) -> bool:
    """Surer than a sentence, which a survey's header can be too."""
    words = name_words(cell)
    return (
        is_sentence(cell)
        and not words & {"you", "your"}
        and bool(cell.endswith((".", "!", "?")) or words & {"i", "my"})
    )


def _widest(rows: Iterable[Row]) -> int:
    return max((len(row) - (not cell_text(row[-1]).strip()) for row in rows), default=0)


def _recurring(row: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Its cells that a different row has in the same column."""
    return [
        cell
        for at, cell in enumerate(row)
        if cell.strip() and any(other[at : at + 1] == [cell] and other != row for other in rows)
    ]


def _marks(row: Sequence[str], rows: Sequence[Sequence[str]], expected: Collection[str]) -> int:
    """How many columns it names. A name that recurs in its column is a class, as `question` is."""
    if not (count := known_names(row, expected)):
        return 0
    unmarked = [other for other in rows if not all(map(could_be_name, other))]
    return count - known_names(_recurring(row, unmarked), KNOWN_NAMES.intersection(expected))


def _is_example(row: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Titles, and lines such as `Exported,today`, are not."""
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
    """What it takes to be the header below examples."""
    if filled(row) < 2 or not all(map(could_be_name, cells := _texts(row))):
        return False
    is_named = known_names(cells, expected) > 1 or are_header_words(cells)
    return is_named and not _recurring(cells, rows)


def _header_position(rows: Sequence[Sequence[str]], expected: Collection[str]) -> tuple[int, int]:
    """Where the titles end, and the row that is likeliest to be the header."""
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
    if is_stray and marks[0]:
        at = 0
    for other, row in enumerate(rows):
        if marks[at] and other > at and _is_example(row, rows):
            break
        is_better = marks[other] > max(1, marks[at])
        if is_better and (not any(map(is_sentence, row)) or max(widths[:other]) < widths[other]):
            at = other
    examples = (above for above in range(at) if _is_example(rows[above], rows))
    return next(examples, at), at


def _opens_with_example(table: Table, values: Sequence[Sequence[str]]) -> bool | None:
    """None where both readings are plausible."""
    first = [(name.strip(), own) for name, own in zip(table.names, values, strict=True)]
    first = [(name, own) for name, own in first if name]
    short = [(name, own) for name, own in first if own and not is_prose(own)]
    texts = [(name, own) for name, own in first if is_prose(own)]
    if any(is_number(name) for name, _ in first):
        return True
    if any(name in own for name, own in first):  # unless a column is named for a class: sms,spam
        return not any(name_words(name) <= _HEADER_WORDS for name, _ in texts if name_words(name))
    if len(first) == 1:
        return _is_line_of_text(table, first[0][0])
    if any(own and all(map(is_number, own)) and clean_label(name) for name, own in first):
        return False
    is_named = any(
        name_words(name) <= _HEADER_WORDS and _is_unlike(name, own) for name, own in short
    )
    if is_named and not any(map(_is_utterance, table.names)):
        return False
    if any(is_sentence(name) for name, _ in first) and "?" not in "".join(table.names):
        return True
    if len(texts) != 1 or not short or any(_is_unlike(name, own) for name, own in short):
        return False
    text, own = texts[0]
    if not _is_utterance(text) and are_header_words(name for name, _ in short):
        return False
    if text.endswith("?"):  # a survey's header is made of questions
        if any(one.endswith("?") for one in own):
            return True
        return False if name_words(text) & {"you", "your"} else None
    if are_header_words([text]) and not name_words(text) & {"my", "the", "a", "i"}:
        return False
    if len(text.split()) > 1:
        return True if len(text.split()) > 2 else None
    has_rare_class = any(column.count(one) == 1 for _, column in short for one in column)
    has_short_text = any(len(one.split()) == 1 for one in own)
    return None if has_rare_class and has_short_text and text.isalpha() else False


def _is_unlike(name: str, values: Sequence[str]) -> bool:
    """Whether it would stand out among these classes."""
    is_other_case = all(one[0].isupper() != name[0].isupper() for one in values)
    return is_other_case or is_sentence(name) or name_words(name) <= _USUAL_NAMES | {"rating"}


def _is_line_of_text(table: Table, line: str) -> bool:
    """Of the first row of one column. A plain text file seldom has a header."""
    if is_sentence(line):
        return True
    if "_" in line or name_words(line) <= _HEADER_WORDS:
        return False
    return ".txt" in str(table.path).lower() or (" " in line and not are_header_words([line]))


def _odd_row(table: Table, values: Sequence[Sequence[str]]) -> list[str] | None:
    """The only row with a class of its own, if its text too is a mere word among prose."""
    prose = [at for at, own in enumerate(values) if own and is_prose(own)]
    classes = [at for at, own in enumerate(values) if own and are_classes(own)]
    if not prose or not classes:
        return None
    rows = (_texts(row) for row in table.rows if len(row) > max(prose[0], classes[0]))
    odd = list(islice((row for row in rows if len(row[prose[0]].split()) == 1), 2))
    if len(odd) != 1 or not all(map(could_be_name, odd[0])):
        return None
    labels = [table.names[classes[0]], *values[classes[0]]]
    rare = {label for label in set(labels) if labels.count(label) == 1}
    label = odd[0][classes[0]].strip()
    return odd[0] if label and rare <= {label} and labels.count(label) < 2 else None
