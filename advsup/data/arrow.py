"""Parquet, Feather and the tables behind `datasets`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from advsup.data.grid import Table
from advsup.data.limits import check_size
from advsup.errors import AdvsupError

MAGIC = (b"PAR1", b"ARROW1", b"\xff\xff\xff\xff")


def read_arrow(path: Path, data: bytes) -> Table:
    import pyarrow
    import pyarrow.parquet

    source = pyarrow.BufferReader(data)
    try:
        if data.startswith(b"PAR1"):
            file = pyarrow.parquet.ParquetFile(source)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_size(path, sum(one.total_byte_size for one in groups), file.metadata.num_rows)
            table = file.read()
        else:
            opener = (
                pyarrow.ipc.open_file if data.startswith(b"ARROW1") else pyarrow.ipc.open_stream
            )
            table = opener(source).read_all()
    except (pyarrow.ArrowException, OSError) as error:
        raise AdvsupError(f"{path} is damaged ({error}). Get a sound copy.") from error
    # `datasets` keeps its class names in the files that it writes.
    stored = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
    features = stored.get("info", {}).get("features", {})
    names = {key: one["names"] for key, one in features.items() if "names" in one}
    return from_arrow(path, table, names)


def from_arrow(origin: Path | str, table: Any, class_names: Mapping[str, list[str]]) -> Table:
    check_size(origin, table.nbytes, table.num_rows)
    rows = list(zip(*(column.to_pylist() for column in table.columns), strict=True))
    return Table(origin, table.column_names, rows, class_names)


def from_dataset(origin: str, dataset: Any) -> Table:
    check_size(origin, rows=len(dataset))
    names = {key: one.names for key, one in dataset.features.items() if hasattr(one, "names")}
    return from_arrow(origin, dataset.with_format("arrow")[:], names)
