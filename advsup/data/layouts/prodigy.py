"""Prodigy's binary and multiple-choice tasks."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from advsup.data.grid import Table
from advsup.data.labels import label_name
from advsup.data.layouts.flat import (
    Record,
    Unlabelled,
    flat_table,
    is_blank,
    label_of,
    some_cells,
    yes_or_no,
)

_MARKS = {"_input_hash", "_task_hash", "_view_id"}
_NOT_KEPT = {*_MARKS, "options", "config", "accept", "score"}
_IGNORED = Unlabelled("they were ignored or not answered")
_REJECTED = Unlabelled("they were rejected, which does not say what their label is")


def read(table: Table) -> Table | None:
    """`answer` says whether the row's `label`, or the choice under `accept`, holds."""
    answers = set(map(label_name, some_cells(table, "answer")))
    if not answers or not answers <= {"accept", "reject", "ignore"}:
        return None
    is_choice, asked = "accept" in table.names, set(map(label_name, some_cells(table, "label")))
    is_marked = not _MARKS.isdisjoint(table.names) or (is_choice and "options" in table.names)
    if not (is_marked and (is_choice or asked)) and not (len(asked) == 1 and "reject" in answers):
        return None
    if is_choice:
        return _labelled(table, lambda task: label_of(task["accept"]), _REJECTED)
    labels = (task["label"] for task in table.records() if not is_blank(task["label"]))
    spellings = {label_name(label): str(label).strip() for label in labels}
    if len(spellings) == 1:
        no, yes = classes = yes_or_no(*spellings.values())
        return replace(_labelled(table, lambda task: yes, no), class_names={"label": classes})
    # Each label of a text is a task of its own.
    accepted = defaultdict(set)
    for task in table.records():
        if label_name(task["answer"]) == "accept" and not is_blank(task["label"]):
            accepted[_text_of(task)].add(spellings[label_name(task["label"])])
    return _labelled(table, lambda task: label_of([*accepted[_text_of(task)]]), _REJECTED)


def _text_of(task: Record) -> int:
    return hash(str(task.get("text", task)))


def _labelled(table: Table, accepted: Callable[[Record], Any], rejected: str) -> Table:
    def flat(task: Record) -> Record:
        answer = label_name(task["answer"])
        label = rejected if answer == "reject" else _IGNORED
        kept = {name: cell for name, cell in task.items() if name not in _NOT_KEPT}
        return kept | {"label": accepted(task) if answer == "accept" else label}

    return flat_table(table, map(flat, table.records()), ["label"])
