"""Parquet, Feather and the tables behind `datasets`."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from advsup.data.content import opening
from advsup.data.grid import Table
from advsup.data.spool import spooled
from advsup.errors import AdvsupError

MAGIC = (b"PAR1", b"ARROW1", b"\xff\xff\xff\xff")
_ROWS_AT_ONCE = 1024


def read_arrow(path: Path, file: IO[bytes]) -> Table:
    import pyarrow
    import pyarrow.parquet

    start = opening(file)
    try:
        if start.startswith(b"PAR1"):
            # With a buffer, a row group is read a page at a time, however large it is.
            reader = pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            schema = reader.schema_arrow
            parts = reader.iter_batches(_ROWS_AT_ONCE, use_threads=False)
        elif start.startswith(b"ARROW1"):
            reader = pyarrow.ipc.open_file(file)
            schema, parts = reader.schema, map(reader.get_batch, range(reader.num_record_batches))
        else:
            parts = pyarrow.ipc.open_stream(file)
            schema = parts.schema
        rows = spooled(_rows(parts))
    except (pyarrow.ArrowException, OSError) as error:
        raise AdvsupError(f"{path} is damaged ({error}). Get a sound copy.") from error
    # `datasets` keeps its class names in the files that it writes.
    stored = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
    features = stored.get("info", {}).get("features", {})
    return Table(path, schema.names, rows, _class_names(features), format="parquet")


def from_arrow(origin: Path | str, table: Any) -> Table:
    return Table(origin, table.column_names, spooled(_rows([table])))


def from_dataset(origin: str, dataset: Any) -> Table:
    names = _class_names(dataset.features.to_dict())
    tables = dataset.with_format("arrow")
    parts = (tables[at : at + _ROWS_AT_ONCE] for at in range(0, len(dataset), _ROWS_AT_ONCE))
    return Table(origin, tables[:1].column_names, spooled(_rows(parts)), names)


def _class_names(features: Mapping[str, Any]) -> dict[str, list[str]]:
    """Return the names that `datasets` declares for columns of classes, or of lists of classes."""
    lists = {key: one[0] for key, one in features.items() if isinstance(one, list)}
    inner = {key: one.get("feature", one) for key, one in {**features, **lists}.items()}
    return {key: one["names"] for key, one in inner.items() if one.get("_type") == "ClassLabel"}


def _rows(parts: Iterable[Any]) -> Iterator[Sequence[Any]]:
    """Yield the rows of Arrow tables or record batches, as Python values."""
    for part in parts:
        for at in range(0, part.num_rows, _ROWS_AT_ONCE):
            columns = part.slice(at, _ROWS_AT_ONCE).columns
            yield from zip(*(column.to_pylist() for column in columns), strict=True)
