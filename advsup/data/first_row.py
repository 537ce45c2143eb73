"""Decide whether a first row that names no known column is a header or an example."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

from advsup.data.cells import (
    are_classes,
    column_values,
    could_be_name,
    is_number,
    is_prose,
    is_sentence,
    is_utterance,
    name_words,
)
from advsup.data.columns import HEADER_WORDS, USUAL_NAMES, are_header_words
from advsup.data.grid import Table, cell_text, listed
from advsup.data.labels import clean_label
from advsup.data.spool import spooled
from advsup.errors import AdvsupError
from advsup.progress import notify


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


def _opens_with_example(table: Table, values: Sequence[Sequence[str]]) -> bool | None:
    """Tell whether the assumed header is an example. Return None if it could be either."""
    first = [(name.strip(), own) for name, own in zip(table.names, values, strict=True)]
    first = [(name, own) for name, own in first if name]
    short = [(name, own) for name, own in first if own and not is_prose(own)]
    texts = [(name, own) for name, own in first if is_prose(own)]
    if any(is_number(name) for name, _ in first):
        return True
    if any(name in own for name, own in first):  # unless a column is named for a class: sms,spam
        return not any(name_words(name) <= HEADER_WORDS for name, _ in texts if name_words(name))
    if len(first) == 1:
        return _is_line_of_text(table, first[0][0])
    if any(own and all(map(is_number, own)) and clean_label(name) for name, own in first):
        return False
    is_spoken = any(map(is_utterance, table.names))
    named = [
        (name, own) for name, own in short if name_words(name) <= HEADER_WORDS and not is_spoken
    ]
    if any(_is_unlike(name, own) for name, own in named):
        return False
    if any(map(is_sentence, table.names)) and "?" not in "".join(table.names):
        return None if named else True  # beside `type`, a phrase may be a form's field
    if named or len(texts) != 1 or not short or any(_is_unlike(*one) for one in short):
        return False
    text, own = texts[0]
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
    """Tell whether a cell would stand out among the classes below it, as their name does."""
    is_other_case = all(one[0].isupper() != name[0].isupper() for one in values)
    return is_other_case or is_sentence(name) or name_words(name) <= USUAL_NAMES | {"rating"}


def _is_line_of_text(table: Table, line: str) -> bool:
    """Tell whether a lone column's first line is a text. A .txt file seldom has a header."""
    if is_sentence(line):
        return True
    if "_" in line or name_words(line) <= HEADER_WORDS:
        return False
    return ".txt" in str(table.path).lower() or (" " in line and not are_header_words([line]))


def _odd_row(table: Table, values: Sequence[Sequence[str]]) -> list[str] | None:
    """Find a header that was sorted in: the only row with a one-word text and its own class."""
    prose = [at for at, own in enumerate(values) if own and is_prose(own)]
    classes = [at for at, own in enumerate(values) if own and are_classes(own)]
    if not prose or not classes:
        return None
    rows = ([*map(cell_text, row)] for row in table.rows if len(row) > max(prose[0], classes[0]))
    odd = list(islice((row for row in rows if len(row[prose[0]].split()) == 1), 2))
    if len(odd) != 1 or not all(map(could_be_name, odd[0])):
        return None
    labels = [table.names[classes[0]], *values[classes[0]]]
    rare = {label for label in set(labels) if labels.count(label) == 1}
    label = odd[0][classes[0]].strip()
    return odd[0] if label and rare <= {label} and labels.count(label) < 2 else None
