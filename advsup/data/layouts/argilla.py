"""Argilla's records. What people answered is the label, and what a model suggested is dropped."""

import re
from collections.abc import Iterator
from typing import Any

from advsup.data.grid import Table
from advsup.data.layouts.flat import (
    Record,
    Unlabelled,
    agreed_answers,
    are_comments,
    fields,
    flat_table,
    is_blank,
    items,
    label_of,
    objects,
    some_cells,
)

_MARKS = {"prediction", "prediction_agent", "annotation_agent", "multi_label"}
_NOT_KEPT = {"status", "fields", "inputs", "responses", "suggestions", "vectors", "_server_id"}
_FLATTENED = re.compile(r"(.+?)(\.responses(\.\w+)?|[.-]suggestion([.-]\w+)?)")
_DISCARDED = Unlabelled("they were discarded")


def read_annotations(table: Table) -> Table | None:
    """Version 1 keeps one `annotation` beside a `prediction`."""
    marks = _MARKS.intersection(table.names)
    if not any(any(objects(cell)) for cell in some_cells(table, "prediction")) and len(marks) < 2:
        marks -= {"prediction"}
    if "annotation" not in table.names or len(marks) < (2 if "label" in table.names else 1):
        return None

    def flat(record: Record) -> Record:
        label = record["annotation"]
        if stored := fields(label):
            label = [one.get("class") for one in objects(stored.get("labels"))]
        kept = {name: cell for name, cell in record.items() if name not in _MARKS | _NOT_KEPT}
        if is_blank(record.get("text")) and (inputs := fields(record.get("inputs"))):
            kept.pop("text", None)
            kept |= inputs
        is_discarded = record.get("status") == "Discarded"
        return kept | {"annotation": _DISCARDED if is_discarded else label_of(label)}

    return flat_table(table, map(flat, table.records()), ["annotation"])


def read_responses(table: Table) -> Table | None:
    """Version 2, and the feedback sets of version 1, keep each annotator's response."""
    flattened = {name: found[1] for name in table.names if (found := _FLATTENED.fullmatch(name))}
    is_nested = "responses" in table.names and any(map(fields, some_cells(table, "fields")))
    # A plain table may well have a column such as `reply-suggestion`.
    if not is_nested and not any(
        re.search(r"\.responses|suggestion[.-]", one) for one in flattened
    ):
        return None
    questions = dict.fromkeys(flattened.values())
    dropped = {*_NOT_KEPT, *flattened, *questions}
    examples: dict[str, list[Any]] = {}
    for record in table.records():
        for name, answer in _submitted(record, questions):
            if len(examples.setdefault(name, [])) < 20 and not any(objects(answer)):
                examples[name].append(answer)
    asked = [name for name, answers in examples.items() if answers and not are_comments(answers)]

    def flat(record: Record) -> Record:
        labels = agreed_answers(_submitted(record, questions), asked or ["label"])
        kept = {name: cell for name, cell in record.items() if name not in dropped}
        return kept | fields(record.get("fields")) | labels

    return flat_table(table, map(flat, table.records()), asked)


def _submitted(record: Record, flattened: dict[str, None]) -> Iterator[tuple[str, Any]]:
    """Each question's name and answer, without drafts and discarded ones."""
    given = [*fields(record.get("responses")).items()]
    for response in objects(record.get("responses")):
        for name, answer in fields(response.get("values")).items():
            given.append((name, fields(answer) | {"status": response.get("status")}))
    for name in flattened:
        given.append((name, record.get(name)))
        states = iter(items(record.get(f"{name}.responses.status")))
        for answer in items(record.get(f"{name}.responses")):
            given.append((name, {"value": answer, "status": next(states, None)}))
    for name, responses in given:
        for response in objects(responses):
            if response.get("status") in (None, "submitted") and items(response.get("value")):
                yield name, response["value"]
