"""Reading and writing files without leaving half of one behind."""

import gzip
import hashlib
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from advsup.access import PUBLIC, Access
from advsup.errors import AdvsupError
from advsup.progress import notify


@dataclass(frozen=True)
class Output:
    """A file that the user named with `option`. This alone decides whether it may be replaced.

    It may if it is empty, or if `is_ours` knows it for an earlier output of the same kind.
    Building one refuses a path that will not do, so build it before the work.
    """

    path: Path
    option: str
    is_ours: Callable[[Path], bool] = lambda path: False

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", Path(self.path).expanduser())
        if problem := self._problem():
            raise AdvsupError(f"{self.path} {problem}. Choose another {self.option}.")

    def write(self, fill: Callable[[Path], object], access: Access = PUBLIC) -> Path:
        """Save what `fill` writes to the scratch path that it is given, and say where it went.

        A link or a pipe is written through. If another's file has appeared, both are kept.
        """
        with tempfile.TemporaryDirectory() as folder:  # only its owner can enter it
            scratch = Path(folder) / self.path.name
            fill(scratch)
            path = self._beside() if self._problem() else self.path
            if _is_stream(path):
                with scratch.open("rb") as source, path.open("wb") as stream:
                    shutil.copyfileobj(source, stream)
            else:
                _put(scratch, path.resolve(), access)
        if path != self.path:
            notify(f"{self.path} appeared meanwhile and is left alone. Saved as {path} instead.")
        return path

    def _problem(self) -> str | None:
        path = self.path
        if _is_stream(path):
            return None
        if path.is_dir():
            return "is a folder, not a file"
        if not next(parent for parent in path.resolve().parents if parent.exists()).is_dir():
            return "is under a file, not a folder"
        if not path.exists() or path.is_file() and (not path.stat().st_size or self.is_ours(path)):
            return None
        return f"already exists, and is not a file of advsup's that {self.option} may replace"

    def _beside(self) -> Path:
        paths = (self.path.with_stem(f"{self.path.stem}-{number}") for number in count(2))
        return next(path for path in paths if not os.path.lexists(path))


def _is_stream(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device()


def _put(content: Path, path: Path, access: Access) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and path.stat().st_nlink > 1:  # a new file would part from its other names
        access.restrict(path)
        shutil.copyfile(content, path)
        return
    with replacing(path) as scratch:
        scratch.touch()
        if path.exists():
            shutil.copymode(path, scratch)
        access.restrict(scratch)
        shutil.copyfile(content, scratch)


def opens_with(path: Path, *marks: str) -> bool:
    """Whether a text file starts with one of these marks."""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(max(map(len, marks))).startswith(marks)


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
