"""A folder of splits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from advsup.data.grid import ReadOptions, Row, Table, listed
from advsup.data.spool import spooled
from advsup.data.tables import read_table
from advsup.errors import AdvsupError

_SUFFIXES = re.compile(
    r"\.(csv|tsv|tab|txt|jsonl?|ndjson|parquet|arrow|feather|xlsx)(\.(gz|bz2|xz|zip))?$", re.I
)
_SHARD = re.compile(r"[-_.]?(\d+-of-\d+.*|(part-?)?\d+)$")
_SYNONYMS = {"validation": "dev", "valid": "dev", "val": "dev", "training": "train"}
_SYNONYMS |= {"testing": "test"}
_USUAL = ("train", "dev", "test")


def split_name(name: str) -> str:
    name = name.strip().lower()
    return _SYNONYMS.get(name, name)


def split_files(folder: Path) -> dict[str, list[Path]]:
    """Files whose name, or whose folder's, holds a split's; without any, each file by its name."""
    paths = [
        path
        for path in sorted([*folder.glob("*"), *folder.glob("*/*")])
        if _SUFFIXES.search(path.name) and path.is_file() and not _is_clutter(path, folder)
    ]
    splits: dict[str, list[Path]] = {}
    for path in paths:
        words = re.findall("[a-z]+", _stem(path).lower())
        if path.parent != folder:
            words = [path.parent.name, *words] if path.parent.name != "data" else words
        found = [name for name in map(split_name, words) if name in _USUAL]
        if found and (path.parent in (folder, folder / "data") or split_name(words[0]) in _USUAL):
            splits.setdefault(found[0], []).append(path)
    if not splits:
        for path in (path for path in paths if path.parent == folder):
            splits.setdefault(split_name(_SHARD.sub("", _stem(path))) or "data", []).append(path)
    if not splits:
        raise AdvsupError(
            f"{folder} holds no data files. Give a file, or a folder with files such as "
            "train.csv and test.csv."
        )
    return splits


def read_shards(paths: Sequence[Path], options: ReadOptions) -> Table:
    """One split, from one file or from numbered ones with the same columns."""
    kinds = {(_SHARD.sub("", _stem(path)), path.suffix) for path in paths}
    if len(kinds) > 1:
        raise AdvsupError(
            f"{paths[0].parent} has several files for one split: "
            f"{listed([path.name for path in paths])}. Give --dataset one of them."
        )
    first = read_table(paths[0], options)
    if len(paths) == 1:
        return first

    omissions = list(first.omissions)

    def joined() -> Iterator[Row]:
        yield from first.rows
        for path in paths[1:]:
            table = read_table(path, options)
            if table.names != first.names:
                raise AdvsupError(f"{path} has other columns than {paths[0]}. Make them the same.")
            omissions.extend(table.omissions)
            yield from table.rows

    origin, rows = f"{paths[0]} with its other parts", spooled(joined())
    return replace(first, path=origin, rows=rows, omissions=omissions)


def _stem(path: Path) -> str:
    return _SUFFIXES.sub("", path.name)


def _is_clutter(path: Path, folder: Path) -> bool:
    """Hidden files, Excel's locks, notes, and what `datasets` keeps beside its rows."""
    parts = path.relative_to(folder).parts
    names = r"readme|licen[cs]e|dataset_(info|dict)|state\.json|cache-"
    return any(part.startswith((".", "~$")) for part in parts) or bool(
        re.match(names, path.name, re.I)
    )
