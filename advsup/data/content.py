"""A user's file as bytes that can be read again, however it was packed."""

import bz2
import gzip
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from advsup.data import limits
from advsup.data.spool import needing_room
from advsup.errors import AdvsupError

ZIP = b"PK\x03\x04"
REMEDY = "Save it as CSV UTF-8, xlsx, JSON Lines or Parquet."
_PACKINGS = {rb"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, rb"\xfd7zXZ": lzma}
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_BYTES_AT_ONCE = 2**20


@contextmanager
def open_content(path: Path) -> Iterator[IO[bytes]]:
    """A pipe, gzip, bzip2, xz or a zip of one file is first copied to a temporary file."""
    with ExitStack() as stack:
        try:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if not path.is_file():
                file = _copied(path, file, stack)
            yield _unpacked(path, file, stack)
        except OSError as error:
            raise AdvsupError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def opening(file: IO[bytes]) -> bytes:
    """Enough to tell the format by. The file is left at its start."""
    file.seek(0)
    found = file.read(64)
    file.seek(0)
    return found


def _unpacked(path: Path, file: IO[bytes], stack: ExitStack) -> IO[bytes]:
    try:
        for magic, packing in _PACKINGS.items():
            if re.match(magic, opening(file)):
                file = _copied(path, packing.open(file), stack)
        return _unzipped(path, file, stack) if opening(file).startswith(ZIP) else file
    except _DAMAGE as error:
        raise AdvsupError(f"Cannot unpack {path} ({error}). Get a sound copy.") from error


def _unzipped(path: Path, file: IO[bytes], stack: ExitStack) -> IO[bytes]:
    """A workbook is a zip too, and stays one."""
    archive = zipfile.ZipFile(file)
    names = [name for name in archive.namelist() if not re.match("__MACOSX/|.*/$", name)]
    if "xl/workbook.xml" in names:
        limits.check_size(path, sum(member.file_size for member in archive.infolist()))
        return file
    if len(names) != 1:
        raise AdvsupError(
            f"{path} is neither an xlsx workbook nor a zip of one file. {REMEDY} "
            "If it is a zip of splits, unpack it and give the folder."
        )
    return _copied(path, archive.open(names[0]), stack)


def _copied(path: Path, source: IO[bytes], stack: ExitStack) -> IO[bytes]:
    with needing_room():
        copy = tempfile.TemporaryFile()  # noqa: SIM115
    stack.callback(copy.raw.close)  # closing the buffer would try a failed write again
    while data := source.read(_BYTES_AT_ONCE):
        limits.check_copy(path, copy.tell() + len(data))
        with needing_room():
            copy.write(data)
            copy.flush()
    return copy
