"""Labels kept as a list (doccano), as scores (spaCy) or in a column for each class."""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from advsup.data.cells import are_classes, column_values, name_words
from advsup.data.columns import KNOWN_NAMES, LABEL_NAMES, NO_COLUMN, PREDICTION_WORDS, TEXT_NAMES
from advsup.data.grid import Table, cell_text, column_key, is_nested, known_names, listed
from advsup.data.labels import clean_label
from advsup.data.layouts.flat import (
    Record,
    Unlabelled,
    agreed,
    fields,
    flat_table,
    items,
    label_of,
    objects,
    relabelled,
    some_cells,
    unpacked,
    yes_or_no,
)
from advsup.progress import notify

LABEL_COLUMNS = {*LABEL_NAMES, "labels", "classes", "cats", "category", "categories", "target"}
LABEL_COLUMNS |= {"intent", "intents", "topic", "topics", "polarity", "y"}
_ROW_NUMBERS = re.compile(r"|id|idx|index|unnamed \d+")
_FLAGS = dict.fromkeys(["1", "true", "yes", "x"], True)
_FLAGS |= dict.fromkeys(["0", "false", "no", ""], False)
_NONE_SET = Unlabelled("none of their classes is set")
_SCORED = Unlabelled("their scores are not 0 or 1, and so look like a model's")


def read_lists(table: Table) -> Table | None:
    for name in _candidates(table):
        cells = list(map(unpacked, some_cells(table, name)))
        labels = [label for cell in cells for label in items(cell)]
        # Under another name, longer lists may be tokens or keywords.
        longest = max(map(len, map(items, cells)), default=0)
        is_labels = longest == 1 or column_key(name) in LABEL_COLUMNS
        if is_labels and any(map(is_nested, cells)) and not any(map(is_nested, labels)):
            lengths = {len(items(cell)) for cell in cells}
            is_vector = lengths == {longest} != {1} and set(labels) == {0, 1}
            return relabelled(table, name, _position_of_1 if is_vector else label_of)
    return None


def _position_of_1(cell: Any) -> Any:
    return label_of([at for at, flag in enumerate(items(cell)) if flag])


def read_annotations(table: Table) -> Table | None:
    """Older versions of doccano list each annotator's label, by its number."""
    if not {"annotations", "annotation_approver"} <= set(table.names):
        return None

    def label(cell: Any) -> Any:
        votes = defaultdict(list)
        for note in objects(cell):
            if "start_offset" not in note:
                votes[note.get("user")].append(note.get("label"))
        return agreed(votes.values())

    return relabelled(table, "annotations", label)


def read_scores(table: Table) -> Table | None:
    for name in _candidates(table):
        cells = [_scores(cell) for cell in some_cells(table, name)]
        is_named = column_key(name) in LABEL_COLUMNS or name.isdigit()
        scores = [score for cell in cells for score in cell.values()]
        if is_named and scores and all(isinstance(score, int | float) for score in scores):
            return _from_scores(table, name)
    return None


def _from_scores(table: Table, name: str) -> Table:
    classes = {key for row in table.records() for key in _scores(row[name])}
    binary = yes_or_no(*classes) if len(classes) == 1 else []

    def label(cell: Any) -> Any:
        scores = _scores(cell)
        if any(score not in (0, 1) for score in scores.values()):
            return _SCORED
        chosen = [key for key, score in scores.items() if score]
        if binary and scores:
            return binary[len(chosen)]
        return label_of(chosen) if chosen else _NONE_SET

    return replace(relabelled(table, name, label), class_names={name: binary})


def read_one_hot(table: Table, expected: Collection[str]) -> Table | None:
    """Columns of 0 and 1, of which a row's label has the 1."""
    if all(map(str.isdigit, table.names)) or known_names(table.names, LABEL_COLUMNS):
        return None
    seen = {it: _flags(table, at) for at, it in enumerate(table.names) if could_be_a_class(it)}
    flags = [name for name, values in seen.items() if values <= {True, False} and False in values]
    if sum(True in seen[name] for name in flags) < 2:
        return None
    rows = table.records()
    named = [name for name in table.names if name_words(name) & LABEL_COLUMNS]
    if len(flags) > 2 and all(sum(read_flag(row[one]) or 0 for one in flags) == 1 for row in rows):
        named = [name for name in named if name not in flags]  # a class such as `off_topic`
    columns = zip(table.names, column_values(table), strict=True)
    rivals = [name for name, values in columns if name not in flags and are_classes(values)]
    rivals = [name for name in rivals if column_key(name) not in TEXT_NAMES]
    asked_for = set(expected) - KNOWN_NAMES
    if named not in ([], flags) or known_names([*flags, *rivals, NO_COLUMN], asked_for):
        return None
    notify(
        f"{table.path}: the columns {listed(flags)} are classes. --label-column reads one alone."
    )
    prefix = re.sub(r"[^_:=.]*$", "", os.path.commonprefix(flags))  # as from pandas.get_dummies
    combined = "one_hot" if rivals else "label"

    def flat(row: Record) -> Record:
        chosen = [name.removeprefix(prefix) for name in flags if read_flag(row[name])]
        return row | {combined: label_of(chosen) if chosen else _NONE_SET}

    return flat_table(table, map(flat, rows), [combined, *rivals])


def could_be_a_class(name: str) -> bool:
    return not _ROW_NUMBERS.fullmatch(column_key(name)) and not _is_prediction(name)


def _flags(table: Table, at: int) -> set[bool | None]:
    """What a column holds, where None is anything but a flag."""
    found = set()
    for row in table.rows:
        found.add(read_flag(row[at] if at < len(row) else ""))
        if None in found:
            break
    return found


def read_flag(cell: Any) -> bool | None:
    return _FLAGS.get(clean_label(cell_text(cell)[:20]) or "")


def _scores(cell: Any) -> Record:
    scores = fields(cell)
    scores = fields(scores.get("cats")) or scores  # spaCy's (text, {"cats": ...}) pairs
    return {key: score for key, score in scores.items() if score is not None}


def _is_prediction(name: str) -> bool:
    return bool(name_words(name) & PREDICTION_WORDS)


def _candidates(table: Table) -> list[str]:
    """Columns that may hold the labels in a list or an object. None if a plain one has them."""
    named = [name for name in table.names if not LABEL_COLUMNS.isdisjoint(column_key(name).split())]
    named = [name for name in named if not _is_prediction(name)]
    first = [name for name in named if column_key(name) in LABEL_NAMES] or named
    for cells in (some_cells(table, name) for name in first):
        if cells and not any(is_nested(unpacked(cell)) for cell in cells):
            return []
    others = [name for name in table.names if column_key(name) not in ("id", "")]
    return first or [one for one in others[1:2] * (len(others) == 2) if not _is_prediction(one)]
