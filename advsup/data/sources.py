"""From whatever names a data set to its splits, each read only when it is asked for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from advsup.data.folders import read_shards, split_files, split_name
from advsup.data.grid import ReadOptions, Table
from advsup.data.hub import hub_splits
from advsup.data.location import data_file, data_root
from advsup.data.objects import holds_splits, to_table
from advsup.data.tables import read_table, read_tables
from advsup.errors import AdvsupError

# A name, a path, a list, a dict, a DataFrame, a Dataset or a DatasetDict.
Dataset = Any
WHOLE = "all"
NAMED_SETS = ("trec", "cr", "agnews")
_DEMO = Path(__file__).with_name("demo.csv")


@dataclass(frozen=True)
class Source:
    """A single table is the one split `WHOLE`."""

    name: str
    kind: str
    splits: Mapping[str, Callable[[], Table]]


def open_source(dataset: Dataset, data_dir: str | Path | None, options: ReadOptions) -> Source:
    if not isinstance(dataset, str | Path):
        name = type(dataset).__name__
        parts = dataset if holds_splits(dataset) else {WHOLE: dataset}
        return Source(name, "python", _lazy_tables(f"the {name}", parts))
    if dataset == "demo":
        return Source("demo", "file", {WHOLE: partial(read_table, _DEMO, ReadOptions())})
    if isinstance(dataset, str) and dataset.startswith("hf:"):
        return Source(dataset, "hub", _lazy_tables(dataset, hub_splits(dataset[3:])))
    path = Path(dataset).expanduser()
    if dataset in NAMED_SETS and (data_root(data_dir) or not path.exists()):
        splits = {
            name: partial(_read_named, data_dir, f"{dataset}.{name}", options)
            for name in ("train", "dev", "test")
        }
        return Source(str(dataset), "file", splits)
    if not str(dataset).strip() or not path.exists():
        raise AdvsupError(
            f"There is no data set or file {str(dataset)!r}. Give --dataset sst, demo, "
            f"{', '.join(NAMED_SETS)}, hf:NAME, or the path of a file or folder."
        )
    if path.is_dir():
        files = split_files(path)
        splits = {name: partial(read_shards, paths, options) for name, paths in files.items()}
        return Source(path.resolve().name, "file", splits)
    tables = read_tables(path, options)
    if len(tables) == 1:
        tables = {WHOLE: tables.popitem()[1]}
    return Source(
        path.name, "file", {split_name(key): partial(tables.__getitem__, key) for key in tables}
    )


def _lazy_tables(origin: str, parts: Mapping[str, Any]) -> dict[str, Callable[[], Table]]:
    return {split_name(str(name)): partial(to_table, origin, part) for name, part in parts.items()}


def _read_named(data_dir: str | Path | None, stem: str, options: ReadOptions) -> Table:
    return read_table(data_file(data_dir, f"classification/{stem}.tsv"), options)
