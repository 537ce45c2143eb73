"""The augmented file: every original row, and then the paraphrases."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from advsup.data.examples import Example, Split
from advsup.data.spool import mapped
from advsup.data.writing import Row, own_cells, write_rows
from advsup.errors import AdvsupError
from advsup.runs.folder import Run
from advsup.runs.records import Outcome
from advsup.training.partition import SOURCE_COLUMN

TEMPLATE_COLUMN = "advsup_template"
HELD_OUT_COLUMN = "advsup_held_out"
WEIGHT_COLUMN = "advsup_weight"
_FORMAT_OF = {"json": "jsonl", "jsonl": "jsonl", "parquet": "parquet", "xlsx": "xlsx"}


@dataclass(frozen=True)
class AugmentRun(Run):
    """`data` is the augmented file. `model` is the retrained one, or None if none was trained.

    `model_file` is where `save_model` put it.
    """

    data: Path
    model: Any = None
    model_file: Path | None = None


def file_name(source: Split, data_format: str | None) -> str:
    """By default the data keeps its format, since CSV has no types and its cells can be run."""
    return f"augmented.{data_format or _FORMAT_OF.get(source.format, 'csv')}"


def require_original(split: Split) -> None:
    if split.rows and not {SOURCE_COLUMN, TEMPLATE_COLUMN, HELD_OUT_COLUMN}.isdisjoint(
        split.rows[0]
    ):
        raise AdvsupError(
            f"{split.dataset} is already augmented: it has advsup's own columns. "
            "Give the original data."
        )


def write_augmented(
    path: Path,
    split: Split,
    originals: Sequence[Example],
    added: Iterable[Outcome],
    held_out: Collection[int] = (),
    shares: int = 0,
) -> list[str]:
    """Give each paraphrase its original's row, and return warnings about the file.

    `originals` stand in for the rows that SST lacks. With over one `shares`, each row has a weight,
    and a text's weights add up to that.
    """
    if split.rows is None:
        return _write_sst(path, originals, added)
    # A text file is read as CSV is, but no spreadsheet opens it unasked.
    is_csv = split.format in ("csv", "tsv") and not split.dataset.lower().endswith(".txt")
    rows = mapped(own_cells, split.rows) if is_csv else split.rows
    text_column = str(split.text_column)
    columns: dict[str, Iterable[Any]] = {name: _Column(split.rows, name) for name in rows[0]}
    columns[text_column] = _Column(split.rows, text_column, [""])
    columns |= {SOURCE_COLUMN: [0], TEMPLATE_COLUMN: [""]}
    if held_out:
        columns[HELD_OUT_COLUMN] = [False]

    given: dict[int, int] = {}
    if shares > 1:
        columns[WEIGHT_COLUMN], given = [0], {one.id: len(one.paraphrases) for one in added}

    def marks(source: int | None, template: str | None, is_held_out: bool, weight: int) -> Row:
        own = {SOURCE_COLUMN: source, TEMPLATE_COLUMN: template}
        return own | {HELD_OUT_COLUMN: is_held_out, WEIGHT_COLUMN: weight}

    kept = (
        {**row, **marks(None, None, at in held_out, shares - given.get(at, 0))}
        for at, row in enumerate(rows)
    )
    made = (
        {**rows[source.id], text_column: one.text, **marks(source.id, one.template, False, 1)}
        for source in added
        for one in source.paraphrases
    )
    return write_rows(path, chain(kept, made), columns)


@dataclass(frozen=True)
class _Column:
    rows: Sequence[Row]
    name: str
    further_values: Sequence[Any] = ()

    def __iter__(self) -> Iterator[Any]:
        return chain((row[self.name] for row in self.rows), self.further_values)


def _write_sst(path: Path, originals: Sequence[Example], added: Iterable[Outcome]) -> list[str]:
    """A paraphrase's `source_id` is the `id` of its original in this file."""
    ids = {example.text: example.id for example in originals}
    cells = chain(
        ((one.text, one.label, None, None) for one in originals),
        (
            (one.text, it.label, ids[it.text], one.template)
            for it in added
            for one in it.paraphrases
        ),
    )
    columns: dict[str, list[Any]] = {"id": [0], "text": [""], "label": [""]}
    columns |= {"source_id": [0], "template": [""]}
    rows = (dict(zip(columns, (at, *row), strict=True)) for at, row in enumerate(cells))
    return write_rows(path, rows, columns)
