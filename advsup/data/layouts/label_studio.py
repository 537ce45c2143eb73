"""Label Studio's exports: JSON, and the flat JSON-MIN and CSV."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from advsup.data.grid import Table, is_nested
from advsup.data.layouts.flat import (
    Record,
    agreed,
    agreed_answers,
    are_comments,
    fields,
    flat_table,
    is_blank,
    items,
    objects,
    some_cells,
)

_FLAT_MARKS = {"annotation_id", "annotator", "lead_time"}
_BOOKKEEPING = {*_FLAT_MARKS, "created_at", "updated_at", "agreement"}


def read_tasks(table: Table) -> Table | None:
    """A task has its text under `data`, and `annotations` that each hold a `result`."""
    key = "completions" if "completions" in table.names else "annotations"
    data, notes = some_cells(table, "data"), some_cells(table, key)
    if not data or not notes or not all(map(fields, data)):
        return None
    if not all("result" in note for cell in notes for note in objects(cell)):
        return None
    questions = dict.fromkeys(name for task in table.records() for name, _ in _answers(task[key]))

    def flat(task: Record) -> Record:
        labels = agreed_answers(_answers(task[key]), questions or ["label"])
        return {"id": task.get("id")} | fields(task["data"]) | labels

    return flat_table(table, map(flat, table.records()), questions)


def read_flat(table: Table) -> Table | None:
    """A row for each annotation, so a task with several annotators has several."""
    if not {"id", *_FLAT_MARKS} <= set(table.names):
        return None
    names = [name for name in table.names if name not in _BOOKKEEPING]
    # JSON-MIN puts `id` between a task's data and its answers. CSV sorts its columns.
    is_ordered = names[0] != "id" and list(table.names) != sorted(table.names)
    questions = names[names.index("id") + 1 :] if is_ordered else []

    def merged(rows: list[Record]) -> Record:
        task = {}
        for name in names:
            cells = [row[name] for row in rows]
            is_answer = name in questions or len(set(map(str, cells))) > 1
            is_answer = is_answer or "choices" in fields(cells[0])
            task[name] = agreed(map(_chosen, cells)) if is_answer else cells[0]
        return task

    def task_of(row: Record) -> object:
        return object() if is_blank(row["id"]) else row["id"]

    tasks = (merged(list(rows)) for _, rows in groupby(table.records(), task_of))
    asked = [name for name in questions if not are_comments(some_cells(table, name))]
    found = flat_table(table, tasks, asked or [name for name in names if name != "id"])
    repeats = len(table.rows) - len(found.rows)
    merges = f"{repeats:,} further annotations of a task are merged into its row."
    return found.noting(merges) if repeats else found


def _answers(annotations: Any) -> Iterator[tuple[str, Any]]:
    """Each question's name and answer. An annotation marked as ground truth overrules the rest."""
    notes = [
        note
        for note in objects(annotations)
        if not note.get("was_cancelled") and not note.get("skipped")
    ]
    for note in [note for note in notes if note.get("ground_truth")] or notes:
        for result in objects(note.get("result")):
            value = fields(result.get("value"))
            # With a start, it is about a span and not about the text.
            if value.get("start") is None and (chosen := _chosen(value)):
                yield result.get("from_name") or "label", chosen


def _chosen(answer: Any) -> list[Any]:
    chosen = []
    for one in items(answer):
        if not (value := fields(one)) and not is_nested(one):
            chosen.append(one)
        chosen += [*items(value.get("choices")), *items(value.get("rating"))]
        chosen += ["/".join(map(str, items(path))) for path in items(value.get("taxonomy"))]
    return chosen
