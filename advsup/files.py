"""Reading and writing files without leaving half of one behind."""

import gzip
import hashlib
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from advsup.errors import AdvsupError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block finishes."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield scratch
        if scratch.is_file():
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())  # some disks say only now that they are full
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def is_scratch(path: Path) -> bool:
    """What `replacing` leaves behind if its process is killed."""
    return bool(re.fullmatch(r"\..+\.\d+\.tmp", path.name))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def read_lines(path: Path) -> Iterator[str]:
    """The non-empty lines of a UTF-8 file, which may be gzipped."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            yield from filter(None, map(str.strip, lines))
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise AdvsupError(
            f"Cannot read {path} as UTF-8 text ({error}). Replace it with a sound copy."
        ) from error


def file_hash(path: Path) -> str:
    """A short hash of a file's bytes, to name it in a run's settings."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]
