"""From whatever names a data set to its splits, each read only when it is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from advsup.data import layouts
from advsup.data.folders import USUAL_SPLITS, contents, is_data_file, split_files, split_name
from advsup.data.grid import ReadOptions, Splits, Table
from advsup.data.hub import hub_splits
from advsup.data.location import data_file, data_root
from advsup.data.objects import holds_splits, to_table
from advsup.data.shards import read_shards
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
    splits: Splits


def open_source(dataset: Dataset, data_dir: str | Path | None, options: ReadOptions) -> Source:
    """Find the splits of a data set, under their usual names."""
    name, kind, parts = _open(dataset, data_dir, options)
    splits: Splits = {}
    for key, read in parts.items():
        # `val` beside `dev` keeps its own name.
        is_taken = split_name(key) in splits or split_name(key) in set(parts) - {key}
        splits[key.lower() if is_taken else split_name(key) or WHOLE] = read
    return Source(name, kind, splits)


def _open(
    dataset: Dataset, data_dir: str | Path | None, options: ReadOptions
) -> tuple[str, str, Splits]:
    """Return the data set's name, its kind and its parts."""
    if not isinstance(dataset, str | Path):
        name = type(dataset).__name__
        parts = dataset if holds_splits(dataset) else {WHOLE: dataset}
        return name, "python", _lazy_tables(f"the {name}", parts, options)
    if dataset == "demo":
        return "demo", "file", {WHOLE: partial(read_table, _DEMO, ReadOptions())}
    if isinstance(dataset, str) and dataset.startswith("hf:"):
        is_folder = dataset != "hf:" and Path(dataset[3:]).is_dir()
        known = layouts.from_folder(Path(dataset[3:]), options) if is_folder else None
        return dataset, "hub", known or _lazy_tables(dataset, hub_splits(dataset[3:]), options)
    path = Path(dataset).expanduser()
    if dataset in NAMED_SETS and (data_root(data_dir) or not path.exists()):
        read = partial(_read_named, data_dir, options, str(dataset))
        return str(dataset), "file", {name: partial(read, name) for name in USUAL_SPLITS}
    if not str(dataset).strip() or not path.exists():
        raise AdvsupError(
            f"There is no data set or file {str(dataset)!r}. Give --dataset sst, demo, "
            f"{', '.join(NAMED_SETS)}, hf:NAME, or the path of a file or folder."
        )
    if path.is_dir():
        splits = layouts.from_folder(path, options) or _folder_of_tables(path, options)
        return path.resolve().name, "file", splits
    tables = read_tables(path, options)
    if len(tables) == 1:
        tables = {WHOLE: tables.popitem()[1]}
    return path.name, "file", {key: partial(tables.__getitem__, key) for key in tables}


def _folder_of_tables(folder: Path, options: ReadOptions) -> Splits:
    files = split_files(folder)
    strays = set(filter(is_data_file, contents(folder))).difference(*files.values())
    omission = f"Files whose names hold no split are left out: {len(strays):,}."

    def read(paths: list[Path]) -> Table:
        table = read_shards(paths, options)
        return table.noting(omission) if strays else table

    return {name: partial(read, paths) for name, paths in files.items()}


def _lazy_tables(origin: str, parts: Mapping[str, Any], options: ReadOptions) -> Splits:
    return {
        str(name): partial(to_table, origin, part, options.expected) for name, part in parts.items()
    }


def _read_named(data_dir: str | Path | None, options: ReadOptions, name: str, split: str) -> Table:
    return read_table(data_file(data_dir, f"classification/{name}.{split}.tsv"), options)
