"""The cache's file: diskcache, made private and safe to take from someone else."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import diskcache

_MOST_BYTES = 500 * 10**6
# The last of a disk is left for the run's own files.
_LEAST_FREE_BYTES = 500 * 10**6
_SECONDS_FOR_A_LOCK = 3.0


class _BytesOnly(diskcache.Disk):
    """Keeps bytes in the database. Even JSONDisk unpickles or deletes whatever a row names."""

    def store(self, value: bytes, read: bool, key: object = None) -> tuple[int, int, None, bytes]:
        return 0, diskcache.core.MODE_RAW, None, value

    def fetch(self, mode: int, filename: str | None, value: bytes, read: bool) -> bytes:
        return value

    def remove(self, file_path: str) -> None:
        """Do nothing, since no value has a file of its own."""


class CacheFile(diskcache.Cache):
    """A diskcache whose settings stay out of its file.

    diskcache obeys the settings that it finds there, and writes them again on opening. That fails
    on a read-only cache, and waits a minute for a locked one.
    """

    def __init__(self, path: Path) -> None:
        # It holds the user's texts. SQLite gives its journal the file's permissions.
        for folder in (path.parent.parent, path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
        super().__init__(path.parent, _SECONDS_FOR_A_LOCK, _BytesOnly, size_limit=_MOST_BYTES)

    def read(self, names: Sequence[bytes]) -> dict[bytes, bytes]:
        self._sql("BEGIN")  # `transact` would need the right to write
        return {name: value for name in names if (value := self.get(name))}

    def write(self, values: Mapping[bytes, bytes]) -> None:
        if shutil.disk_usage(self.directory).free < _LEAST_FREE_BYTES:
            raise OSError("its disk is nearly full")
        self._sql("PRAGMA synchronous = OFF")  # a power cut then costs only the cache's contents
        with self.transact():
            for name, value in values.items():
                self.set(name, value)

    def volume(self) -> int:
        """Count the bytes in use. The file keeps its free pages for later results."""
        [[pages]], [[free]] = self._sql("PRAGMA page_count"), self._sql("PRAGMA freelist_count")
        return (pages - free) * self._page_size

    def reset(self, key: str, value: object = None, update: bool = True) -> None:
        if key in diskcache.DEFAULT_SETTINGS:
            setattr(self, key, value)

    @property
    def _sql_retry(self) -> Callable[..., Any]:
        """Give the function that sets the file up, less its reading and writing of settings."""
        self._sql(f"PRAGMA busy_timeout = {_SECONDS_FOR_A_LOCK * 1000:.0f}")
        return lambda sql, *_: self._sql(sql if sql.startswith(("CREATE", "PRAGMA")) else "")
