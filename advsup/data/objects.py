"""Make tables of Python objects: lists, dicts, DataFrames, Datasets and Arrow tables."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from advsup.data import limits
from advsup.data.arrow import from_arrow, from_dataset
from advsup.data.columns import KNOWN_NAMES, TEXT_NAMES
from advsup.data.folders import USUAL_SPLITS, split_in, split_name
from advsup.data.grid import Table, is_nested, known_names
from advsup.data.spool import mapped
from advsup.errors import AdvsupError

# How many more keys all the rows may have than the widest one. Every row gets a cell for each.
_MOST_STRAY_KEYS = 1000
_RARE_KEYS = "other_keys"


def holds_splits(data: object) -> bool:
    """Tell whether the data maps splits to rows, as a DatasetDict or {"test": rows} does."""
    if not isinstance(data, Mapping) or not data:
        return False
    named = [part for key, part in data.items() if split_name(str(key)) in USUAL_SPLITS]
    # Beside a column of texts, `test` or `valid` is a column too.
    is_table = known_names(list(data), TEXT_NAMES) or (
        not all(split_in(str(key)) for key in data)
        and all(isinstance(part, list) and not any(map(is_nested, part[:1])) for part in named)
        and are_columns(data)
    )
    is_named = any(map(_holds_rows, named))
    return (is_named and not is_table) or all(hasattr(part, "features") for part in data.values())


def to_table(origin: Path | str, data: Any, expected: Collection[str] = ()) -> Table:
    if hasattr(data, "features") and hasattr(data, "__len__"):
        return from_dataset(str(origin), data)
    if hasattr(data, "iloc") and hasattr(data, "notna"):
        limits.check_size(origin, rows=len(data))
        if data.ndim == 2:
            return Table(origin, list(map(str, data.columns)), _plain(data))
        data = _plain(data)
    elif hasattr(data, "to_arrow") and hasattr(data, "columns"):  # polars
        return from_arrow(origin, data.to_arrow())
    elif hasattr(data, "column_names") and hasattr(data, "nbytes"):
        return from_arrow(origin, data)
    elif hasattr(data, "tolist"):
        data = data.tolist()
    if isinstance(data, Mapping):
        return _from_mapping(origin, data, expected)
    if not isinstance(data, Iterable) or isinstance(data, bytes | set | frozenset):
        raise AdvsupError(
            f"A {type(data).__name__} cannot be the data set. Give a name, a path, a DataFrame, "
            "a Dataset, or a list of texts, of (text, label) pairs or of dicts."
        )
    if isinstance(data, tuple) and len(data) == 2 and all(map(_is_long_column, data)):
        return _from_mapping(origin, {"text": data[0], "label": data[1]}, ())
    rows = list(islice(data, limits.MOST_ROWS + 1))
    limits.check_size(origin, rows=len(rows))
    return from_rows(origin, rows)


def from_rows(origin: Path | str, rows: Sequence[Any]) -> Table:
    if all(isinstance(row, Mapping) for row in rows):
        return _from_records(origin, rows)
    if not any(map(is_nested, rows)):
        return Table(origin, ["text"], mapped(lambda row: [row], rows))
    for number, row in enumerate(rows, 1):
        if _form(row) != _form(rows[0]):
            raise AdvsupError(
                f"{origin}, row {number} is not of the same form as the first. "
                "Make every row a text, a (text, label) pair or an object."
            )
    if hasattr(rows[0], "_fields"):
        return Table(origin, rows[0]._fields, rows)
    if known_names(rows[0], {"text", "label"}) == 2:
        return Table(origin, list(map(str, rows[0])), rows[1:])
    # Pairs are (text, label), unless their content says otherwise.
    is_pair = len(rows[0]) == 2 and any(isinstance(row[0], str) for row in rows)
    if is_pair and all(len(str(row[1]).split()) <= 3 for row in rows):
        return Table(origin, ["text", "label"], rows)
    return Table(origin, [str(at + 1) for at in range(len(rows[0]))], rows)


def _from_records(origin: Path | str, rows: Sequence[Mapping[Any, Any]]) -> Table:
    """Make a column of each key. If there are too many, the rare ones share a column of objects."""
    counts = Counter(key for row in rows for key in row)
    names, rare = list(counts), set()
    if len(names) > _MOST_STRAY_KEYS and len(names) > max(map(len, rows)) + _MOST_STRAY_KEYS:
        rare = {key for key in names if 100 * counts[key] < len(rows)}
        rare = {key for key in rare if not known_names([key], KNOWN_NAMES)}
        names = [key for key in names if key not in rare]

    def cells(row: Mapping[Any, Any]) -> list[Any]:
        gathered = [{key: row[key] for key in row if key in rare}] if rare else []
        return [*map(row.get, names), *gathered]

    table = Table(origin, [*map(str, names), *[_RARE_KEYS] * bool(rare)], mapped(cells, rows))
    note = f"{len(rare):,} keys that under 1% of the rows have are kept under {_RARE_KEYS!r}."
    return table.noting(note) if rare else table


def _likeness_to_names(keys: Sequence[Any], expected: Collection[str]) -> tuple[int, bool, int]:
    """Rank keys as names of columns, since pandas may nest rows in columns or the reverse."""
    return known_names(keys, expected), not all(str(key).isdigit() for key in keys), -len(keys)


def _form(row: Any) -> object:
    return "object" if isinstance(row, Mapping) else len(row) if is_nested(row) else "text"


def _from_mapping(origin: Path | str, data: Mapping[Any, Any], expected: Collection[str]) -> Table:
    if {"columns", "data"} <= set(data) <= {"columns", "data", "index"}:
        return Table(origin, list(map(str, data["columns"])), from_rows(origin, data["data"]).rows)
    if all(isinstance(part, Mapping) for part in data.values()):
        index = list(dict.fromkeys(key for part in data.values() for key in part))
        is_sparse = len(index) > max(map(len, data.values()), default=0) + _MOST_STRAY_KEYS
        is_by_row = _likeness_to_names(index, expected) > _likeness_to_names(list(data), expected)
        if is_sparse or is_by_row:
            return from_rows(origin, list(data.values()))
        data = {name: list(map(part.get, index)) for name, part in data.items()}
    if not all(map(is_column, data.values())):
        return from_rows(origin, [data])
    if not are_columns(data):
        raise AdvsupError(f"The columns of {origin} are not lists of one length. Make them so.")
    rows = list(zip(*map(_plain, data.values()), strict=True))
    limits.check_size(origin, rows=len(rows))
    return Table(origin, list(map(str, data)), rows)


def _plain(cells: Any) -> list[Any]:
    """Convert a column, or a DataFrame's rows, to Python's own types."""
    if hasattr(cells, "notna"):
        cells = cells.astype(object).where(cells.notna(), None).to_numpy()
    return cells.tolist() if hasattr(cells, "tolist") else list(cells)


def _holds_rows(value: object) -> bool:
    if isinstance(value, Mapping):  # of columns, and not one row
        return all(map(is_column, value.values()))
    return isinstance(value, Iterable) and not isinstance(value, str) or hasattr(value, "shape")


def is_column(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)


def _is_long_column(value: Any) -> bool:
    """Tell a column from a (text, label) pair, by its length."""
    return is_column(value) and not isinstance(value, Mapping) and len(value) > 2


def are_columns(data: Mapping[Any, Any]) -> bool:
    return all(map(is_column, data.values())) and len(set(map(len, data.values()))) <= 1
