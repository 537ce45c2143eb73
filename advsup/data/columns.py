"""Which column holds the texts, and which the labels."""

from dataclasses import replace
from itertools import chain
from statistics import fmean

from advsup.data.grid import Table, cell_text, column_key, is_nested, listed
from advsup.data.labels import clean_label
from advsup.data.spool import spooled
from advsup.errors import AdvsupError
from advsup.progress import notify

TEXT_NAMES = ("text", "sentence", "review")
LABEL_NAMES = ("label", "sentiment", "class")
# Weaker signs, which count only if one column shows them.
_TEXT_WORDS = {*TEXT_NAMES, "texts", "content", "body", "message", "comment", "tweet", "utterance"}
_TEXT_WORDS |= {"question", "query", "input", "document"}
_LABEL_WORDS = {*LABEL_NAMES, "labels", "target", "category", "intent", "topic", "polarity", "y"}
KNOWN_NAMES = _TEXT_WORDS | _LABEL_WORDS
NO_COLUMN = "none"
_ROWS_EXAMINED = 1000
_WORDS_OF_PROSE = 2.5


def with_header(table: Table) -> Table:
    """If the first row is an example like the others, the columns are named 1, 2, ..."""
    if not table.header_is_assumed or all(name.isdigit() for name in table.names if name):
        return table
    first = [(name, _values(table, at)) for at, name in enumerate(table.names)]
    recurs = any(name.strip() in values or name.strip().isdigit() for name, values in first)
    is_prose = [len(name.split()) > 3 or name.endswith((".", "!")) for name in table.names]
    # A survey's header is made of questions.
    if not recurs and not (any(is_prose) and (len(first) == 1 or "?" not in "".join(table.names))):
        return table
    notify(f"{table.path} has no header, so its first row is read as an example.")
    numbers = [str(at + 1) for at in range(len(table.names))]
    return replace(table, names=numbers, rows=spooled(chain([table.names], table.rows)))


def find_columns(table: Table, text: str | None, label: str | None) -> tuple[int, int | None]:
    """Their positions. A table may have no labels."""
    if table.text_column is not None:
        text = table.text_column if text is None else text
        label = table.label_column or NO_COLUMN if label is None else label
    unlabelled = label is not None and label.lower() == NO_COLUMN
    label_at = None if label is None or unlabelled else _given(table, label, "--label-column")
    text_at = (
        _text_column(table, label_at) if text is None else _given(table, text, "--text-column")
    )
    if text_at == label_at:
        raise AdvsupError("--text-column and --label-column are the same column. Name two.")
    return text_at, _label_column(table, text_at) if label is None else label_at


def _given(table: Table, name: str, option: str) -> int:
    names = table.unique_names()
    at = names.index(name) if name in names else table.find(name)
    if at is None and name.isdecimal() and 1 <= int(name) <= len(names):
        at = int(name) - 1
    if at is None:
        raise AdvsupError(
            f"{table.path} has no column {name!r}. Give {option} one of {listed(names)}."
        )
    return at


def _text_column(table: Table, label_at: int | None) -> int:
    at = table.find(*TEXT_NAMES)
    # A column called `Review` may only number the reviews.
    if at is not None and at != label_at and not "".join(_values(table, at)).isdigit():
        return at
    others = [at for at in range(len(table.names)) if at != label_at]
    words = {at: _mean_words(_values(table, at)) for at in others}
    prose = [at for at in others if words[at] >= _WORDS_OF_PROSE]
    named = [at for at in others if words[at] and _has_word(table, at, _TEXT_WORDS)]
    worded = [at for at in others if words[at] and not _has_word(table, at, _LABEL_WORDS)]
    found = [at for at in prose if at in named] or prose or named or worded
    if len(found) != 1:
        raise AdvsupError(
            f"Cannot tell which column of {table.path} holds the texts. Give --text-column one "
            f"of {listed([table.names[at] for at in found] or table.names)}."
        )
    return found[0]


def _label_column(table: Table, text_at: int) -> int | None:
    if (at := table.find(*LABEL_NAMES)) is not None and at != text_at:
        return at
    others = [at for at in range(len(table.names)) if at != text_at and _values(table, at)]
    named = [at for at in others if _has_word(table, at, _LABEL_WORDS)]
    declared = [at for at in others if table.names[at] in table.class_names]
    found = declared or named or [at for at in others if _has_classes(table, at)]
    if len(found) > 1:
        raise AdvsupError(
            f"Cannot tell which column of {table.path} holds the labels. Give --label-column "
            f"one of {listed([table.names[at] for at in found])}, or {NO_COLUMN}."
        )
    return found[0] if found else None


def _values(table: Table, at: int) -> list[str]:
    """Filled cells from all through the table, which may be sorted."""
    rows = table.rows[:: len(table.rows) // _ROWS_EXAMINED + 1]
    cells = (row[at] for row in rows if at < len(row) and not is_nested(row[at]))
    return [text for cell in cells if (text := cell_text(cell).strip())]


def _mean_words(values: list[str]) -> float:
    counts = [sum(any(map(str.isalpha, word)) for word in one[:200].split()) for one in values]
    return fmean(counts or [0])


def _has_word(table: Table, at: int, words: set[str]) -> bool:
    return not words.isdisjoint(column_key(table.names[at]).split())


def _has_classes(table: Table, at: int) -> bool:
    """Short values that recur. In two columns and a few rows, they need not recur."""
    values = _values(table, at)
    classes = set(map(clean_label, values)) - {None}
    if len(table.names) == 2 and len(table.rows) < 6:
        return column_key(table.names[at]) not in {"", "id", "idx", "index", "unnamed 0"}
    is_plausible = len(table.names) == 2 or len(classes) > 1
    return is_plausible and len(classes) <= 0.7 * len(values) and _mean_words(values) <= 4
