"""A user's file as text, in the encodings that editors and spreadsheets save."""

import codecs
from pathlib import Path

from advsup.errors import AdvsupError
from advsup.progress import notify

LARGEST_FILE_MB = 500
_REMEDY = "Save it as CSV UTF-8 or JSON Lines."


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 with a byte-order mark, or else Windows-1252."""
    try:
        if path.stat().st_size > LARGEST_FILE_MB * 2**20:
            raise AdvsupError(f"{path} is over the limit of {LARGEST_FILE_MB} MB. Split it.")
        data = path.read_bytes()
    except OSError as error:
        raise AdvsupError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if b"\0" in data and not is_utf_16:
        raise AdvsupError(f"{path} is not a text file. {_REMEDY}")
    try:
        return data.decode("utf-16" if is_utf_16 else "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        if is_utf_16 or (text := _as_windows_1252(data)) is None:
            line = data.count(b"\n", 0, error.start) + 1
            raise AdvsupError(f"{path}, line {line} is not UTF-8 text. {_REMEDY}") from error
    notify(f"{path} is not UTF-8, so it is read as Windows-1252.")
    return text


def _as_windows_1252(data: bytes) -> str | None:
    """None for a damaged UTF-8 file, whose sound letters this would garble."""
    if not data.decode("utf-8", errors="ignore").isascii():
        return None
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return None
