"""Which files of a folder belong to which split."""

import re
from collections.abc import Iterable
from pathlib import Path

from advsup.errors import AdvsupError

USUAL_SPLITS = ("train", "dev", "test")
_SUFFIXES = re.compile(
    r"\.(csv|tsv|tab|txt|jsonl?|ndjson|parquet|arrow|feather|xlsx)(\.(gz|bz2|xz|zip))?$", re.I
)
# As `datasets`, Spark and people number the parts of a table.
_SHARD = re.compile(r"[-_.]?(\d+-of-\d+.*|part-\d{5}-.*|(part[-.]?)?\d+)$")
_SYNONYMS = {"validation": "dev", "valid": "dev", "val": "dev", "training": "train"}
_SYNONYMS |= {"testing": "test"}
_HIDDEN = re.compile(r"[.]|~\$|__MACOSX|_(SUCCESS|temporary|delta_log|committed|started)")
_NOTES = re.compile(
    r"readme|licen[cs]e|dataset_(info|dict)|state\.json|cache-|thumbs\.db|desktop\.ini", re.I
)


def split_name(name: str) -> str:
    name = name.strip().lower()
    return _SYNONYMS.get(name, name)


def split_in(name: str) -> str | None:
    """The usual split that a word of `name` stands for."""
    words = map(split_name, re.findall("[a-z]+", name.lower()))
    return next((word for word in words if word in USUAL_SPLITS), None)


def contents(folder: Path) -> list[Path]:
    """Without hidden files, Excel's locks, notes, and what libraries keep beside their rows."""
    try:
        paths = sorted(path for path in folder.iterdir() if not _HIDDEN.match(path.name))
    except OSError as error:
        raise AdvsupError(f"Cannot read {folder}: {error.strerror}. Check the path.") from error
    return [path for path in paths if not _NOTES.match(path.name) or path.is_dir()]


def is_data_file(path: Path) -> bool:
    return bool(_SUFFIXES.search(path.name)) and path.is_file()


def table_name(path: Path) -> str:
    """What the numbered parts of one table have in common."""
    return _SHARD.sub("", _SUFFIXES.sub("", path.name))


def partition_of(path: Path) -> dict[str, str]:
    """The columns that Spark and pyarrow move into the names of folders, as in `label=spam`."""
    found = {}
    for parent in path.parents:
        name, equals, value = parent.name.partition("=")
        if not equals:
            break
        found[name] = value
    return found


def split_files(folder: Path) -> dict[str, list[Path]]:
    """Files whose name, or whose folder's, holds a split's; without any, each file by its name."""
    splits: dict[str, list[Path]] = {}
    beside = list(filter(is_data_file, _parts(folder)))
    for path in beside:
        splits.setdefault(split_in(partition_of(path).get("split", path.name)) or "", []).append(
            path
        )
    for inner in (path for path in contents(folder) if path.is_dir() and "=" not in path.name):
        # Spark writes `test.parquet` as a folder.
        name = split_name(_SUFFIXES.sub("", inner.name))
        if name in (*USUAL_SPLITS, "data"):
            for path in filter(is_data_file, _parts(inner)):
                splits.setdefault(split_in(name) or split_in(path.name) or "", []).append(path)
    splits.pop("", None)
    if not splits:
        rasa = (path for path in contents(folder) if path.suffix in (".yml", ".yaml"))
        for path in beside or rasa:
            name = split_in(path.name) or split_name(table_name(path).removesuffix(path.suffix))
            splits.setdefault(name or "data", []).append(path)
    if not splits:
        raise AdvsupError(
            f"{folder} holds no data files. Give a file, a folder with files such as train.csv "
            "and test.csv, or one with a folder of text files for each class."
        )
    return splits


def _parts(folder: Path) -> Iterable[Path]:
    for path in contents(folder):
        yield from _parts(path) if "=" in path.name and path.is_dir() else [path]
