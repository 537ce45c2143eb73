"""Costly results, kept on disk from one run to the next. A cache that fails is done without."""

from __future__ import annotations

import hashlib
import json
import os
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from advsup.progress import notify
from advsup.switches import is_switched_off

if TYPE_CHECKING:
    from advsup.cache_file import CacheFile

Key = TypeVar("Key")
Value = TypeVar("Value")

FORMAT = 2
_SECONDS_AFTER_A_FAULT = 60.0
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


def cached(
    settings: object,
    keys: Sequence[Key],
    function: Callable[[Sequence[Key]], Sequence[Value]],
    to_json: Callable[[Value], Any],
    from_json: Callable[[Any], Value],
) -> list[Value]:
    """Give `function(keys)`, calling it at most once, on the keys that have no stored result.

    `settings` holds all else that a result depends on, with a `code_hash`. Settings and keys are
    told apart by their `repr`.
    """
    if not keys:
        return []
    if not (store := _chosen_store()):
        return list(function(keys))
    prefix = hashlib.sha256(ascii(settings).encode()).digest()
    names = [hashlib.sha256(prefix + ascii(key).encode()).digest()[:16] for key in keys]
    stored = store.attempt("read", lambda file: file.read(names)) or {}
    found = {name: from_json(record) for name, record in _unpack(stored)}
    if missing := [at for at, name in enumerate(names) if name not in found]:
        values = function([keys[at] for at in missing])
        new = {names[at]: value for at, value in zip(missing, values, strict=True)}
        packed = {name: _pack(name, to_json(value)) for name, value in new.items()}
        store.attempt("write", lambda file: file.write(packed))
        found |= new
    return [found[name] for name in names]


@cache
def code_hash() -> str:
    """Hash all of advsup's code, word lists and model settings, but not its weights."""
    root, digest = Path(__file__).parent, hashlib.sha256()
    for file in sorted(root.rglob("[!.]*")):
        if file.suffix in {".py", ".txt", ".json"}:
            digest.update(file.relative_to(root).as_posix().encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def _pack(name: bytes, record: Any) -> bytes:
    """Compress a record with its name, so that zlib's checksum covers both. SQLite has none."""
    return zlib.compress(name + json.dumps(record, separators=(",", ":")).encode(), 1)


def _unpack(stored: Mapping[bytes, bytes]) -> Iterator[tuple[bytes, Any]]:
    for name, packed in stored.items():
        with suppress(zlib.error, TypeError, ValueError):
            if (plain := zlib.decompress(packed)).startswith(name):
                yield name, json.loads(plain[len(name) :])


def _chosen_store() -> _Store | None:
    if is_switched_off("ADVSUP_CACHE"):
        return None
    default = os.path.join(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "advsup")
    chosen = os.environ.get("ADVSUP_CACHE", "").strip() or default
    folder = os.path.expandvars(os.path.expanduser(chosen))  # as diskcache will
    return None if folder.startswith("~") else _store_in(folder)  # a user may have no home


@cache
def _store_in(folder: str) -> _Store:
    return _Store(Path(folder).absolute() / f"advsup-{FORMAT}" / "cache.db")


class _Store:
    """Opens the file anew for each piece of work, so that threads and forks share nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # Reading and writing fail separately: a read-only cache still serves what it has.
        self._paused_until: dict[str, float] = {}

    def attempt(self, action: str, work: Callable[[CacheFile], Value]) -> Value | None:
        """Give `work`'s result, or None if this action fails or has lately failed."""
        if time.monotonic() >= self._paused_until.get(action, 0):
            try:
                from advsup.cache_file import CacheFile  # some builds of Python lack sqlite3

                with CacheFile(self._path) as file:
                    return work(file)
            except Exception as error:  # a damaged file can raise nearly anything
                # diskcache hides SQLite's reason behind a Timeout that has no message.
                self._recover(action, error if error.args else error.__context__ or error)
        return None

    def _recover(self, action: str, error: BaseException) -> None:
        if not self._paused_until:
            notify(
                f"The cache {self._path} cannot be used in full ({error}). Results are not "
                "affected. To avoid this message, set ADVSUP_CACHE to another folder, or to off."
            )
        self._paused_until[action] = time.monotonic() + _SECONDS_AFTER_A_FAULT
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(_DAMAGE) or isinstance(error, UnicodeDecodeError):
            with suppress(OSError):
                self._path.unlink()
                self._paused_until[action] = 0
