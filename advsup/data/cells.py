"""What a cell looks like: a column's name, a number, a date, prose or a class."""

import re
from collections.abc import Sequence
from statistics import fmean

from advsup.data.grid import Table, cell_text, column_key, is_nested
from advsup.data.labels import classes_among, label_name

_ROWS_EXAMINED = 1000
_WORDS_OF_PROSE = 2.5
_NUMBER = re.compile(r"\s*[-+]?\d+([.,]\d*)?\s*")
_CALENDAR = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)"
_DATE = re.compile(
    rf"(?=.*(?:\d:\d\d|\d[-/.]\d\d?[-/.]\d|\d.*{_CALENDAR}|{_CALENDAR}.*\d))"
    rf"(?:\b{_CALENDAR}[a-z]{{0,6}}\b|(?-i:[A-Z]{{1,4}}\b)|(?:st|nd|rd|th|am|pm|at|of)\b|[tz\d\W])++",
    re.IGNORECASE,
)


def column_values(table: Table) -> list[list[str]]:
    """Each column's filled cells, from all through the table, which may be sorted."""
    columns: list[list[str]] = [[] for _ in table.names]
    for row in table.rows[:: len(table.rows) // _ROWS_EXAMINED + 1]:
        for values, cell in zip(columns, row, strict=False):
            if not is_nested(cell) and (text := cell_text(cell).strip()):
                # A long text is told by its two ends.
                values.append(text if len(text) <= 200 else text[:180] + text[-20:])
    return columns


def name_words(name: str) -> set[str]:
    """`predLabel`, `pred_label2` and `Pred label` have the same words."""
    return set(column_key(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name)).split())


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_date(cell: str) -> bool:
    return len(cell) < 60 and bool(_DATE.fullmatch(cell))


def is_sentence(cell: str) -> bool:
    return len(cell.split()) > 3 or cell.rstrip().endswith((".", "!", "?"))


def could_be_name(cell: str) -> bool:
    return len(cell) < 40 and not (is_sentence(cell) or is_number(cell) or is_date(cell))


def mean_words(values: Sequence[str]) -> float:
    return fmean([0 if is_date(one) else len(_words(one)) for one in values] or [0])


def is_prose(values: Sequence[str]) -> bool:
    return mean_words(values) >= _WORDS_OF_PROSE


def recur(values: Sequence[str]) -> bool:
    return bool(values) and len(set(values)) <= 0.7 * len(values)


def are_classes(values: Sequence[str], fewest: int = 2) -> bool:
    """Short values that recur, and are not dates."""
    classes = classes_among(map(label_name, set(values)))
    is_short = mean_words(values) <= 4 and not all(map(is_date, values))
    return is_short and fewest <= len(classes) <= 0.7 * len(values)


def are_terms(values: Sequence[str]) -> bool:
    """Words such as `card_arrival`. In a small sample of many classes, they need not recur."""
    return all(re.fullmatch(r"[^\W\d]+(?:[-/#][^\W\d]+)*\??", one) for one in values)


def _words(text: str) -> list[str]:
    return [word for word in text.split() if any(map(str.isalpha, word))]


def is_utterance(cell: str) -> bool:
    """Tell whether a cell is what somebody said, and not a question in a survey's header."""
    words = name_words(cell)
    return (
        is_sentence(cell)
        and not words & {"you", "your"}
        and bool(cell.endswith((".", "!", "?")) or words & {"i", "my"})
    )
