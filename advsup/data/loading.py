"""Data sets as labelled examples."""

from collections.abc import Sequence
from pathlib import Path

from advsup.data import layouts, sst
from advsup.data.columns import KNOWN_NAMES, columns_taken, find_columns
from advsup.data.examples import Example, Split
from advsup.data.first_row import with_header
from advsup.data.folders import split_name
from advsup.data.grid import ReadOptions, Table, column_key
from advsup.data.labelling import declared_classes, row_labels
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
) -> Split:
    """The examples of a split: by default `dev`, or else `test`, or else the only one."""
    if is_named(dataset, "sst"):
        if text_column or label_column:
            raise AdvsupError("SST has no columns. Leave out --text-column and --label-column.")
        return sst.load_sst(split or "dev", data_dir)
    given = [None if name is None else str(name) for name in (text_column, label_column)]
    expected = KNOWN_NAMES | {column_key(name) for name in given if name and not name.isdigit()}
    source = open_source(dataset, data_dir, ReadOptions(expected, encoding, separator))
    name = _choose_split(source, split)
    table = with_header(source.splits[name](), any(one and one.isdigit() for one in given))
    if not table.rows:
        raise AdvsupError(f"There are no rows in {table.path}. Give at least one text.")
    table = layouts.from_table(table, expected)
    text_at, label_at = find_columns(table, *given)
    examples = _examples(table, text_at, label_at)
    if not is_named(dataset, "demo"):
        for message in (*table.omissions, columns_taken(table, text_at, label_at)):
            notify(message)
    names = table.unique_names()
    return Split(
        source.name,
        name,
        source.kind,
        examples,
        table.records(),
        names[text_at],
        None if label_at is None else names[label_at],
        declared_classes(table, label_at),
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


def _examples(table: Table, text_at: int, label_at: int | None) -> Sequence[Example]:
    labels = row_labels(table, text_at, label_at)
    rows = enumerate(zip(table.rows, labels, strict=True))
    cells = spooled((at, table.text(row, text_at), label) for at, (row, label) in rows)
    return mapped(lambda one: Example(*one), cells)
