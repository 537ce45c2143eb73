"""Data sets as labelled examples."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from advsup.data import layouts, sst
from advsup.data.columns import (
    KNOWN_NAMES,
    NO_COLUMN,
    column_at,
    columns_taken,
    find_columns,
    without_columns,
)
from advsup.data.examples import Example, Split
from advsup.data.first_row import with_header
from advsup.data.folders import split_name
from advsup.data.grid import ReadOptions, Row, Table, column_key, listed
from advsup.data.labelling import declared_classes, row_labels
from advsup.data.multi_label import find_label_sets
from advsup.data.sources import WHOLE, Dataset, Source, open_source
from advsup.data.spool import mapped, spooled
from advsup.errors import AdvsupError
from advsup.progress import notify


def load_split(
    dataset: Dataset,
    split: str | None = None,
    data_dir: str | Path | None = None,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    context_column: str | None = None,
    multi_label: bool = False,
) -> Split:
    """The examples of a split: by default `dev`, or else `test`, or else the only one."""
    if is_named(dataset, "sst"):
        if text_column or label_column or context_column or multi_label:
            raise AdvsupError(
                "SST has no columns. Leave out --text-column, --label-column and the like."
            )
        return sst.load_sst(split or "dev", data_dir)
    given = [
        None if name is None else str(name) for name in (text_column, label_column, context_column)
    ]
    expected = KNOWN_NAMES | {column_key(name) for name in given if name and not name.isdigit()}
    source = open_source(dataset, data_dir, ReadOptions(expected, encoding, separator))
    name = _choose_split(source, split)
    table = with_header(source.splits[name](), any(one and one.isdigit() for one in given))
    if not table.rows:
        raise AdvsupError(f"There are no rows in {table.path}. Give at least one text.")
    table = layouts.from_table(table, expected, multi_label)
    names, (text, label, context) = table.unique_names(), given
    context_at = None if context is None else column_at(table, context, "--context-column")
    if text is not None and column_at(table, text, "--text-column") == context_at:
        raise AdvsupError("--text-column and --context-column are the same column. Name two.")
    sets = (
        find_label_sets(without_columns(table, {context_at} - {None}), label or table.label_column)
        if multi_label
        else None
    )
    rest = without_columns(table, {context_at, *(sets.columns if sets else ())} - {None})
    text_at, label_at = find_columns(rest, text, NO_COLUMN if sets else label)
    labels = map(sets.of_row, table.rows) if sets else row_labels(table, text_at, label_at)
    examples = _examples(table, text_at, context_at, labels)
    if not is_named(dataset, "demo"):
        said = (
            f"sets of labels from {listed([names[at] for at in sets.columns])}"
            if sets and sets.columns
            else ""
        )
        for message in (*table.omissions, columns_taken(rest, text_at, label_at, said)):
            notify(message)
    return Split(
        source.name,
        name,
        source.kind,
        examples,
        table.records(),
        names[text_at],
        None if label_at is None else names[label_at],
        sets.names if sets else declared_classes(table, label_at),
        table.omissions,
        table.format,
    )


def split_names(
    dataset: Dataset,
    data_dir: str | Path | None = None,
    *,
    encoding: str | None = None,
    separator: str | None = None,
) -> list[str]:
    """Empty for a single table. A validation split is called `dev`."""
    if is_named(dataset, "sst"):
        return list(sst.SPLITS)
    source = open_source(dataset, data_dir, ReadOptions(KNOWN_NAMES, encoding, separator))
    return [name for name in source.splits if name != WHOLE]


def is_named(dataset: Dataset, *names: str) -> bool:
    """`==` will not do: a DataFrame answers it cell by cell."""
    return isinstance(dataset, str) and dataset in names


def _choose_split(source: Source, wanted: str | None) -> str:
    names = list(source.splits)
    if wanted and split_name(wanted) in names:
        return split_name(wanted)
    if wanted and names == [WHOLE]:
        raise AdvsupError(f"{source.name} has no splits. Leave out --split.")
    usual = [name for name in ("dev", "test") if name in names]
    if not wanted and (usual or len(names) == 1):
        return (usual or names)[0]
    problem = f"no split {wanted!r}" if wanted else "several parts, and none is dev or test"
    raise AdvsupError(f"{source.name} has {problem}. Give --split one of: {', '.join(names)}.")


def _examples(
    table: Table, text_at: int, context_at: int | None, labels: Iterable[str | None]
) -> Sequence[Example]:
    def context_of(row: Row) -> str | None:
        return None if context_at is None else table.text(row, context_at)

    rows = enumerate(zip(table.rows, labels, strict=True))
    cells = spooled((at, table.text(row, text_at), it, context_of(row)) for at, (row, it) in rows)
    is_first = None if context_at is None else context_at < text_at
    return mapped(lambda it: Example(*it[:3], context=it[3], context_first=is_first), cells)
