"""Costly results, kept on disk from one run to the next. A cache that fails is done without."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from advsup.progress import notify

if TYPE_CHECKING:
    from sqlite3 import Connection

Key = TypeVar("Key")
Value = TypeVar("Value")
# A hash of the settings and the key, and what is stored under it.
Row = tuple[bytes, bytes]

FORMAT = 1
_OFF = {"off", "0", "false", "no", "none"}
_MOST_BYTES = 500 * 10**6
# The last of a disk is left for the run's own files.
_LEAST_FREE_BYTES = 500 * 10**6
_ROWS_AT_ONCE = 500
_SECONDS_FOR_A_LOCK = 3.0
_SECONDS_AFTER_A_FAULT = 60.0
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_TABLE = "CREATE TABLE IF NOT EXISTS results (id INTEGER PRIMARY KEY, key BLOB UNIQUE, value BLOB)"


def cached(
    settings: object,
    keys: Sequence[Key],
    function: Callable[[Sequence[Key]], Sequence[Value]],
    to_json: Callable[[Value], Any],
    from_json: Callable[[Any], Value],
) -> list[Value]:
    """`function(keys)`, which is called at most once, on the keys that have no stored result.

    `settings` holds all else that a result depends on, with a `code_hash`. Settings and keys are
    told apart by their `repr`.
    """
    if not keys:
        return []
    if not (store := _chosen_store()):
        return list(function(keys))
    prefix = hashlib.sha256(ascii(settings).encode()).digest()
    names = [hashlib.sha256(prefix + ascii(key).encode()).digest()[:16] for key in keys]
    found = {name: from_json(record) for name, record in _unpack(store.read(names))}
    if missing := [at for at, name in enumerate(names) if name not in found]:
        values = function([keys[at] for at in missing])
        new = {names[at]: value for at, value in zip(missing, values, strict=True)}
        store.write([_pack(name, to_json(value)) for name, value in new.items()])
        found |= new
    return [found[name] for name in names]


@cache
def code_hash() -> str:
    """Changes with any of advsup's code, word lists and model settings. Weights have their own."""
    root, digest = Path(__file__).parent, hashlib.sha256()
    for file in sorted(root.rglob("[!.]*")):
        if file.suffix in {".py", ".txt", ".json"}:
            digest.update(file.relative_to(root).as_posix().encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def _pack(name: bytes, record: Any) -> Row:
    """SQLite has no checksums. zlib's covers the record, and the name that it belongs to."""
    return name, zlib.compress(name + json.dumps(record, separators=(",", ":")).encode(), 1)


def _unpack(rows: Sequence[Row]) -> Iterator[tuple[bytes, Any]]:
    for name, packed in rows:
        with suppress(zlib.error, TypeError, ValueError):
            if (plain := zlib.decompress(packed)).startswith(name):
                yield name, json.loads(plain[len(name) :])


def _chosen_store() -> _Store | None:
    chosen = os.environ.get("ADVSUP_CACHE", "").strip()
    if chosen.lower() in _OFF:
        return None
    default = os.path.join(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "advsup")
    folder = os.path.expanduser(chosen or default)
    return None if folder.startswith("~") else _store_in(folder)  # a user may have no home


@cache
def _store_in(folder: str) -> _Store:
    return _Store(Path(folder).absolute() / f"advsup-{FORMAT}.sqlite3")


class _Store:
    """One SQLite file. No connection outlives a call, so threads and forks share nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # Reading and writing fail separately: a read-only cache still serves what it has.
        self._paused_until: dict[object, float] = {}

    def read(self, names: Sequence[bytes]) -> list[Row]:
        return self._in_batches(self._select, names)

    def write(self, rows: Sequence[Row]) -> None:
        self._in_batches(self._insert, rows)

    def _select(self, database: Connection, names: Sequence[bytes]) -> list[Row]:
        marks = ",".join("?" * len(names))
        return list(
            database.execute(f"SELECT key, value FROM results WHERE key IN ({marks})", names)
        )

    def _insert(self, database: Connection, rows: Sequence[Row]) -> list[Row]:
        if shutil.disk_usage(self._path.parent).free < _LEAST_FREE_BYTES:
            raise OSError("its disk is nearly full")
        database.execute("BEGIN IMMEDIATE")
        database.executemany("INSERT OR REPLACE INTO results (key, value) VALUES (?, ?)", rows)
        oldest = f"SELECT id FROM results ORDER BY id LIMIT {_ROWS_AT_ONCE}"
        while _used_bytes(database) > _MOST_BYTES:
            if not database.execute(f"DELETE FROM results WHERE id IN ({oldest})").rowcount:
                break
        database.execute("COMMIT")
        return []

    def _in_batches(
        self, work: Callable[[Connection, Sequence[Any]], list[Row]], items: Sequence[Any]
    ) -> list[Row]:
        rows: list[Row] = []
        if time.monotonic() >= self._paused_until.get(work, 0):
            try:
                with closing(self._connect()) as database:
                    # A power cut may then damage the file, which costs only its contents.
                    database.execute("PRAGMA synchronous = OFF")
                    database.execute(_TABLE)
                    for start in range(0, len(items), _ROWS_AT_ONCE):
                        rows += work(database, items[start : start + _ROWS_AT_ONCE])
            except Exception as error:  # a damaged file can raise nearly anything
                self._recover(work, error)
        return rows

    def _connect(self) -> Connection:
        import sqlite3  # some builds of Python lack it

        # It holds the user's texts. SQLite gives its journal the file's permissions.
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            self._path.touch(mode=0o600, exist_ok=False)
        return sqlite3.connect(self._path, timeout=_SECONDS_FOR_A_LOCK, isolation_level=None)

    def _recover(self, work: object, error: Exception) -> None:
        if not self._paused_until:
            notify(
                f"The cache {self._path} cannot be used in full ({error}). Results are not "
                "affected. To avoid this message, set ADVSUP_CACHE to another folder, or to off."
            )
        self._paused_until[work] = time.monotonic() + _SECONDS_AFTER_A_FAULT
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(_DAMAGE) or isinstance(error, UnicodeDecodeError):
            with suppress(OSError):
                self._path.unlink()
                self._paused_until[work] = 0


def _used_bytes(database: Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size
