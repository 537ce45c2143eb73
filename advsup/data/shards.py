"""One table from the numbered files that hold its parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from advsup.data.first_row import with_header
from advsup.data.folders import partition_of, table_name
from advsup.data.grid import ReadOptions, Table, listed
from advsup.data.objects import from_rows
from advsup.data.spool import spooled
from advsup.data.tables import read_table
from advsup.errors import AdvsupError

_SPARKS_NULL = "__HIVE_DEFAULT_PARTITION__"


def read_shards(paths: Sequence[Path], options: ReadOptions) -> Table:
    """One split, from one file or from numbered ones with the same columns."""
    if len({(table_name(path), path.suffix) for path in paths}) > 1:
        raise AdvsupError(
            f"{paths[0].parent} has several files for one split: "
            f"{listed([path.name for path in paths])}. Give --dataset one of them."
        )
    # Spark writes an empty file for a part without rows.
    paths = [path for path in paths if path.stat().st_size] or paths
    tables = (read_table(path, options) for path in paths)
    first, second = next(tables), next(tables, None)
    if second is None:
        return first
    # Parts that open with different rows have no header.
    is_headless = first.names != second.names
    first = with_header(first, is_headless)
    others = (with_header(table, is_headless) for table in chain([second], tables))
    is_partitioned = any(partition_of(path) != partition_of(paths[0]) for path in paths)
    omissions: list[str] = []

    def records() -> Iterator[dict[str, Any]]:
        for path, table in zip(paths, chain([first], others), strict=True):
            # JSON has no header, and may leave out a key whose value is missing.
            is_json = table.format.startswith("json") and {*table.names} & {*first.names}
            if table.names != first.names and not is_json:
                raise AdvsupError(f"{path} has other columns than {paths[0]}. Make them the same.")
            omissions.extend(table.omissions)
            moved = {
                name: None if value == _SPARKS_NULL else unquote(value)
                for name, value in partition_of(path).items()
                if is_partitioned
            }
            yield from (record | moved for record in table.records())

    joined = from_rows(f"{paths[0]} with its other parts", spooled(records()))
    return replace(
        first, path=joined.path, names=joined.names, rows=joined.rows, omissions=omissions
    )
