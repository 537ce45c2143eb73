"""Labels kept as a list (doccano), as scores (spaCy) or in a column for each class."""

import os
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from advsup.data.cells import are_classes, column_values
from advsup.data.columns import LABEL_NAMES
from advsup.data.grid import Table, column_key, is_nested, known_names
from advsup.data.labels import label_name
from advsup.data.layouts.flat import (
    Record,
    Unlabelled,
    fields,
    flat_table,
    is_blank,
    items,
    label_of,
    relabelled,
    some_cells,
    unpacked,
    yes_or_no,
)

_NAMES = {*LABEL_NAMES, "labels", "classes", "cats", "category", "categories", "target"}
_NAMES |= {"intent", "intents", "topic", "topics", "polarity", "y"}
_PREDICTED = re.compile(r"\b(pred|predict\w*|suggest\w*)\b")
_FLAGS = {"1": True, "true": True, "x": True, "0": False, "false": False, "": False}
_NONE_SET = Unlabelled("none of their classes is set")
_SCORED = Unlabelled("their scores are not 0 or 1, and so look like a model's")


def read_lists(table: Table) -> Table | None:
    for name in _candidates(table):
        cells = list(map(unpacked, some_cells(table, name)))
        labels = [label for cell in cells for label in items(cell)]
        # Under another name, longer lists may be tokens or keywords.
        longest = max(map(len, map(items, cells)), default=0)
        is_labels = longest == 1 or column_key(name) in _NAMES
        if is_labels and any(map(is_nested, cells)) and not any(map(is_nested, labels)):
            return relabelled(table, name, label_of)
    return None


def read_scores(table: Table) -> Table | None:
    for name in _candidates(table):
        cells = [_scores(cell) for cell in some_cells(table, name)]
        is_named = column_key(name) in _NAMES or name.isdigit()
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
    if table.names[0].isdigit() or any(column_key(name) in _NAMES for name in table.names):
        return None
    seen = {name: _flags(table, at) for at, name in enumerate(table.names) if name}
    flags = [name for name, values in seen.items() if values <= {True, False} and False in values]
    flags = [name for name in flags if not _PREDICTED.search(column_key(name))]
    if sum(True in seen[name] for name in flags) < 2:
        return None
    # The user asked for one of them, or another column could hold the labels.
    others = zip(table.names, column_values(table), strict=True)
    if known_names(flags, expected) or any(
        are_classes(own) for name, own in others if name not in flags
    ):
        return None
    prefix = re.sub(r"[^_:=.]*$", "", os.path.commonprefix(flags))  # as from pandas.get_dummies

    def label(row: Record) -> Any:
        chosen = [name.removeprefix(prefix) for name in flags if _flag(row[name])]
        return label_of(chosen) if chosen else _NONE_SET

    return flat_table(table, (row | {"label": label(row)} for row in table.records()), ["label"])


def _flags(table: Table, at: int) -> set[bool | None]:
    """What a column holds, where None is anything but a flag."""
    found = set()
    for row in table.rows:
        found.add(_flag(row[at] if at < len(row) else ""))
        if None in found:
            break
    return found


def _flag(cell: Any) -> bool | None:
    return False if is_blank(cell) else _FLAGS.get(label_name(str(cell)[:20]))


def _scores(cell: Any) -> Record:
    scores = fields(cell)
    scores = fields(scores.get("cats")) or scores  # spaCy's (text, {"cats": ...}) pairs
    return {key: score for key, score in scores.items() if score is not None}


def _candidates(table: Table) -> list[str]:
    """Columns that may hold the labels in a list or an object. None if a plain one has them."""
    named = [name for name in table.names if not _NAMES.isdisjoint(column_key(name).split())]
    named = [name for name in named if not _PREDICTED.search(column_key(name))]
    first = [name for name in named if column_key(name) in LABEL_NAMES] or named
    for cells in (some_cells(table, name) for name in first):
        if cells and not any(is_nested(unpacked(cell)) for cell in cells):
            return []
    others = [name for name in table.names if column_key(name) not in ("id", "")]
    return first or [one for one in others[1:2] * (len(others) == 2) if not _PREDICTED.search(one)]
