"""Data sets as labelled examples."""

from pathlib import Path

from advsup.data import sst
from advsup.data.columns import KNOWN_NAMES, find_columns, with_header
from advsup.data.examples import Example, Split
from advsup.data.folders import split_name
from advsup.data.grid import Table, column_key
from advsup.data.labels import clean_label, label_name
from advsup.data.sources import WHOLE, Dataset, Source, open_source
from advsup.errors import AdvsupError

__all__ = ["Dataset", "clean_label", "is_named", "label_name", "load_split", "split_names"]


def load_split(
    dataset: Dataset,
    split: str | None = None,
    data_dir: str | Path | None = None,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
) -> Split:
    """The examples of a split: by default `dev`, or else `test`, or else the only one."""
    if is_named(dataset, "sst"):
        if text_column or label_column:
            raise AdvsupError("SST has no columns. Leave out --text-column and --label-column.")
        return sst.load_sst(split or "dev", data_dir)
    given = [None if name is None else str(name) for name in (text_column, label_column)]
    expected = KNOWN_NAMES | {column_key(name) for name in given if name and not name.isdigit()}
    source = open_source(dataset, data_dir, expected)
    name = _choose_split(source, split)
    table = with_header(source.splits[name]())
    if not table.rows:
        raise AdvsupError(f"There are no rows in {table.path}. Give at least one text.")
    text_at, label_at = find_columns(table, *given)
    labels, class_names = _labels(table, label_at)
    texts = table.texts(text_at)
    if column_key(texts[-1]) in {"total", "grand total"} and labels.count(labels[-1]) == 1:
        labels[-1] = None  # a spreadsheet's sum is no class
    examples = [Example(at, text, labels[at]) for at, text in enumerate(texts)]
    names = table.unique_names()
    columns = names[text_at], None if label_at is None else names[label_at]
    return Split(source.name, name, source.kind, examples, table.records(), *columns, class_names)


def split_names(dataset: Dataset, data_dir: str | Path | None = None) -> list[str]:
    """Empty for a single table. A validation split is called `dev`."""
    if is_named(dataset, "sst"):
        return list(sst.SPLITS)
    return [name for name in open_source(dataset, data_dir, KNOWN_NAMES).splits if name != WHOLE]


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


def _labels(table: Table, at: int | None) -> tuple[list[str | None], list[str]]:
    """Each row's label, and the names of the classes if the column numbers them."""
    if at is None:
        return [None] * len(table.rows), []
    cells = table.texts(at)
    declared = [label_name(name) for name in table.class_names.get(table.names[at], ())]
    by_number: dict[str | None, str] = {str(number): name for number, name in enumerate(declared)}
    cleaned = {cell: clean_label(cell) for cell in set(cells)}
    return [by_number.get(cleaned[cell], cleaned[cell]) for cell in cells], declared
