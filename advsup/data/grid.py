"""Named columns and their cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from advsup.data.spool import mapped
from advsup.errors import AdvsupError

ROWS_SNIFFED = 50
BLANK = "left out for holding no data"
_LINES_SHOWN = 5
Row = Sequence[Any]
# The number of a row's first line, and its cells.
Numbered = tuple[int, Row]


class Formula(str):
    """A spreadsheet's formula that was saved without its result."""


@dataclass(frozen=True)
class ReadOptions:
    """What is known of a file before it is read. What is None is told from its content."""

    # Names of columns, as `column_key` spells them, that help to tell the header from a title.
    expected: Collection[str] = ()
    encoding: str | None = None
    separator: str | None = None


@dataclass(frozen=True)
class Table:
    """Cells keep the types that their file gave them. `path` names the table in messages."""

    path: Path | str
    names: Sequence[str]
    rows: Sequence[Row]
    # For a column of class numbers, the names that the data set declares for them.
    class_names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # In a file of rows, the first one was taken for the header, and may not be one.
    header_is_assumed: bool = False
    # A sentence for each kind of line that is neither a row nor the header. They go into
    # reports that are shared, so they give counts and line numbers, and quote nothing.
    omissions: Sequence[str] = ()
    # csv, tsv, jsonl, json, parquet or xlsx; empty where there is no file.
    format: str = ""
    # A layout that says where its texts are also says where its labels are, or that it has none.
    text_column: str | None = None
    label_column: str | None = None

    def noting(self, *omissions: str) -> "Table":
        """Return the table with further sentences on what was left out of it."""
        return replace(self, omissions=[*self.omissions, *omissions])

    def column(self, *wanted: str) -> list[str]:
        """The first of the `wanted` columns that the table has, ignoring case."""
        at = self.find(*wanted)
        if at is None:
            raise AdvsupError(
                f"{self.path} has no column named {wanted[0]!r}; its first row holds "
                f"{listed(self.names)}. "
                f"Start the file with a header that names a {wanted[0]!r} column."
            )
        return [self.text(row, at) for row in self.rows]

    def find(self, *wanted: str) -> int | None:
        keys = list(map(column_key, self.names))
        name = next((name for name in wanted if column_key(name) in keys), None)
        if name is None:
            return None
        if keys.count(column_key(name)) > 1:
            raise AdvsupError(f"{self.path} has two columns named {name!r}. Rename one.")
        return keys.index(column_key(name))

    def text(self, row: Row, at: int) -> str:
        cell = row[at] if at < len(row) else ""
        if is_nested(cell):
            raise AdvsupError(
                f"{self.path} has a list or an object under {self.names[at]!r}. "
                "Give one string or number."
            )
        return cell_text(cell)

    def unique_names(self) -> list[str]:
        """A repeated name is numbered as pandas does it: note, note.1."""
        names: dict[str, None] = {}
        repeats: Counter[str] = Counter()
        for name in self.names:
            unique = name
            while unique in names:
                repeats[name] += 1
                unique = f"{name}.{repeats[name]}"
            names[unique] = None
        return list(names)

    def records(self) -> Sequence[dict[str, Any]]:
        names = self.unique_names()
        padding = [""] * len(names)
        return mapped(lambda row: dict(zip(names, (*row, *padding), strict=False)), self.rows)


# What reads each split of a data set, by the split's name, which is empty if there is none.
Splits = dict[str, Callable[[], Table]]


def column_key(name: str) -> str:
    """`Review Text`, `review_text` and `review-text:` are one name."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower())) or name


def cell_text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode("utf-8", errors="surrogateescape")
    is_nan = isinstance(value, float) and value != value  # how pandas writes an empty cell
    return "" if value is None or is_nan else str(value)


def is_nested(value: object) -> bool:
    return isinstance(value, list | tuple | dict) or getattr(value, "ndim", 0) > 0


def listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:30]) for name in names[:12]) + ", ..." * (len(names) > 12)


def filled(cells: Row) -> int:
    return sum(bool(cell_text(cell).strip()) for cell in cells)


def known_names(row: Row, expected: Collection[str]) -> int:
    return len({column_key(cell_text(cell)) for cell in row if cell != ""}.intersection(expected))


def omission(path: Path | str, numbers: Iterable[int], what: str, unit: str = "line") -> list[str]:
    """One sentence that counts those lines and locates the first of them, or none."""
    remaining = iter(numbers)
    shown = list(islice(remaining, _LINES_SHOWN))
    count = len(shown) + sum(1 for _ in remaining)
    units, where = unit + "s" * (count > 1), ", ".join(map(str, shown))
    where += ", ..." * (count > len(shown))
    return [f"{Path(path).name}: {count:,} {units} {what} ({units} {where})."] if count else []


def is_blank(row: Row) -> bool:
    return not any(cell != "" and cell_text(cell).strip() for cell in row)
