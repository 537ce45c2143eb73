"""Writing rows as CSV, JSON Lines or Parquet."""

import csv
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from advsup.errors import AdvsupError
from advsup.files import replacing, write_text

FORMATS = ("csv", "jsonl", "parquet")


def check_format(name: str) -> None:
    if name not in FORMATS:
        raise AdvsupError(
            f"Cannot write the data as {name!r}. Choose one of: {', '.join(FORMATS)}."
        )


def write_rows(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """The suffix gives the format. Texts are written exactly, for programs to read."""
    if path.suffix == ".jsonl":
        write_text(path, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
        return
    with replacing(path) as scratch:
        if path.suffix == ".parquet":
            import pyarrow
            import pyarrow.parquet

            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(list(rows)), scratch)
        else:
            with scratch.open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, list(rows[0]))
                writer.writeheader()
                writer.writerows(rows)
