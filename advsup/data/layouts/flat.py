"""What the readers share: flat rows out of nested records, and labels out of lists and votes."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from advsup.data.cells import mean_words
from advsup.data.columns import LABEL_NAMES, find_columns
from advsup.data.grid import Row, Table, cell_text, column_key, is_nested
from advsup.data.spool import mapped, spooled
from advsup.errors import AdvsupError

Record = dict[str, Any]
_ROWS_EXAMINED = 200
# numpy prints ['a' 'b'], which Python would read as ['ab'].
_NUMPYS = re.compile(r"""\[('[^']*'|"[^"]*")\s+['"]""")


class Unlabelled(str):
    """Stands in a record for a label that it lacks, and completes "no label, as ..."."""


NOT_ANNOTATED = Unlabelled("nobody annotated them")
DISPUTED = Unlabelled("their annotators disagree")


def some_cells(table: Table, name: str) -> list[Any]:
    """Filled cells from all through a column, or none if there is no such column."""
    if name not in table.names:
        return []
    at = table.names.index(name)

    def filled(rows: Sequence[Row]) -> list[Any]:
        cells = (row[at] for row in rows if at < len(row) and not is_blank(row[at]))
        return list(islice(cells, _ROWS_EXAMINED))

    return filled(table.rows[:: len(table.rows) // _ROWS_EXAMINED + 1]) or filled(table.rows)


def is_blank(cell: Any) -> bool:
    return not is_nested(cell) and not cell_text(cell).strip()


def unpacked(cell: Any) -> Any:
    """An array as a list, and a list or an object that was saved in a CSV cell as itself."""
    if isinstance(cell, str) and cell[:1] + cell[-1:] in ("[]", "{}") and not _NUMPYS.match(cell):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(cell)
    return cell.tolist() if hasattr(cell, "tolist") else cell


def items(cell: Any) -> list[Any]:
    """What a list holds. A single value is a list of one."""
    cell = unpacked(cell)
    return list(cell) if isinstance(cell, list | tuple) else [] if is_blank(cell) else [cell]


def fields(cell: Any) -> Record:
    """What an object holds. Anything else holds nothing."""
    cell = unpacked(cell)
    return dict(cell) if isinstance(cell, Mapping) else {}


def objects(cell: Any) -> list[Record]:
    return list(map(fields, items(cell)))


def label_of(cell: Any) -> Any:
    """A list of one is that label. Several stay a list, which is refused if it is read."""
    labels = list({str(label): label for label in items(cell)}.values())
    return sorted(labels, key=str) if len(labels) > 1 else labels[0] if labels else NOT_ANNOTATED


def agreed(votes: Iterable[Any]) -> Any:
    """The label that every annotator gave."""
    labels = {str(label): label for label in map(label_of, votes) if label is not NOT_ANNOTATED}
    return DISPUTED if len(labels) > 1 else next(iter(labels.values()), NOT_ANNOTATED)


def agreed_answers(answers: Iterable[tuple[str, Any]], questions: Iterable[str]) -> Record:
    """Return each question's agreed label, from pairs of a question's name and an answer."""
    given = list(answers)
    return {one: agreed(vote for name, vote in given if name == one) for one in questions}


def yes_or_no(label: object) -> list[str]:
    """The classes of a task with one label, in the order of a model's 0 and 1."""
    return [f"not_{label}", str(label)]


def relabelled(table: Table, name: str, label: Callable[[Any], Any]) -> Table:
    """The same rows, with each cell under `name` turned into a label."""
    return flat_table(table, (row | {name: label(row[name])} for row in table.records()), [name])


def flat_table(table: Table, records: Iterable[Record], questions: Iterable[str]) -> Table:
    """`questions` name the columns of labels, and are read after the records."""
    names: dict[str, None] = {}
    reasons: Counter[tuple[str, str]] = Counter()

    def counted() -> Iterator[Record]:
        for record in records:
            names.update(dict.fromkeys(record))
            lacking = {name: why for name, why in record.items() if isinstance(why, Unlabelled)}
            reasons.update(lacking.items())
            yield record | dict.fromkeys(lacking)

    kept = spooled(counted())
    asked = list(questions) or ["label"]
    omissions = [
        f"{count:,} of {len(kept):,} rows have no label under {name!r}, as {why}."
        for (name, why), count in reasons.items()
    ]
    table = replace(table, header_is_assumed=False, omissions=[*table.omissions, *omissions])

    def under(columns: list[str]) -> Table:
        rows = mapped(lambda record: [*map(record.get, columns)], kept)
        return replace(table, names=columns, rows=rows)

    whole = under(list(names | dict.fromkeys(asked)))
    with suppress(AdvsupError):
        if len(asked) == 1:
            text_at, _ = find_columns(whole, None, asked[0])
            return replace(whole, text_column=whole.names[text_at], label_column=asked[0])
    # The rules and flags for plain tables settle a choice of texts or of questions. They would
    # prefer a column called `label`, even one that only came in with the texts.
    return under([one for one in whole.names if one in asked or column_key(one) not in LABEL_NAMES])


def text_table(
    origin: Any, rows: Iterable[Sequence[Any]], omissions: Sequence[str] = (), label: str = "label"
) -> Table:
    """From (text, label) pairs."""
    return Table(
        origin,
        ["text", label],
        spooled(rows),
        omissions=list(omissions),
        text_column="text",
        label_column=label,
    )


def are_comments(cells: Sequence[Any]) -> bool:
    """Answers that are too long to be labels."""
    return mean_words([one for cell in cells for one in items(cell) if isinstance(one, str)]) > 4
