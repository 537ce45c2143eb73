"""A user's file as bytes and as text, however it was packed and encoded."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from pathlib import Path

from advsup.data import limits
from advsup.errors import AdvsupError
from advsup.progress import notify

_PACKINGS = {rb"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, rb"\xfd7zXZ": lzma}
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
# What editors and spreadsheets save English text in, the likeliest first.
_ENCODINGS = {
    "cp1252": "Windows-1252",
    "mac_roman": "Mac Roman",
    "cp850": "DOS 850",
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
    "gb18030": "GB 18030",
}
_WIDE_ENCODINGS = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
# A few accents fit many code pages about equally well. Within this margin, the likeliest wins;
# it is wider for a short file, where one symbol can sway the score.
_TIE = 0.02
_REMEDY = "Save it as CSV UTF-8, xlsx, JSON Lines or Parquet."


def read_bytes(path: Path) -> bytes:
    """The content, unpacked if it is gzip, bzip2, xz or a zip of one file."""
    most = limits.LARGEST_FILE_MB * 2**20 + 1
    try:
        limits.check_size(path, path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(most)  # a pipe has no size
    except OSError as error:
        raise AdvsupError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    try:
        for magic, packing in _PACKINGS.items():
            if re.match(magic, data):
                data = packing.open(io.BytesIO(data)).read(most)
        if data.startswith(b"PK\x03\x04"):
            data = _unzipped(path, data)
    except _DAMAGE as error:
        raise AdvsupError(f"Cannot unpack {path} ({error}). Get a sound copy.") from error
    limits.check_size(path, len(data))
    return data


def _unzipped(path: Path, data: bytes) -> bytes:
    """A workbook is a zip too, and stays one."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_size(path, sum(member.file_size for member in archive.infolist()))
    names = [name for name in archive.namelist() if not re.match("__MACOSX/|.*/$", name)]
    if "xl/workbook.xml" in names:
        return data
    if len(names) != 1:
        raise AdvsupError(
            f"{path} is neither an xlsx workbook nor a zip of one file. {_REMEDY} "
            "If it is a zip of splits, unpack it and give the folder."
        )
    return archive.read(names[0])


def decode(path: Path, data: bytes) -> str:
    data = data.removesuffix(b"\x1a")  # the end mark that `copy` adds on Windows
    is_wide = b"\0" in data[:64]
    if not is_wide:
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            _refuse_damaged_utf_8(path, data, error)

    from charset_normalizer import from_bytes

    wanted = _WIDE_ENCODINGS if is_wide else list(_ENCODINGS)
    matches = from_bytes(data, cp_isolation=wanted, threshold=1, preemptive_behaviour=False)
    tidiest = min((match.chaos for match in matches), default=0)
    close = [match for match in matches if match.chaos <= tidiest + _TIE + 3 / len(data)]
    name, text = next(
        ((name, str(one)) for name in wanted for one in close if name in one.could_be_from_charset),
        ("", "\0"),
    )
    if "\0" in text or (is_wide and not re.search("[\r\n]", text)):
        raise AdvsupError(f"{path} is not a text file. {_REMEDY}")
    if not is_wide and (word := re.search(r"\b\w{0,15}[^\0-\x7f]\w{0,15}|[^\0-\x7f]", text)):
        notify(f"{path} is not UTF-8. It is read as {_ENCODINGS[name]}, which gives {word[0]!r}.")
    return text.removeprefix("\ufeff")


def _refuse_damaged_utf_8(path: Path, data: bytes, error: UnicodeDecodeError) -> None:
    """Any other encoding would garble the letters that are sound."""
    text = data.decode("utf-8", errors="replace")
    broken = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", errors="ignore")) >= 2 * broken:
        line = data.count(b"\n", 0, error.start) + 1
        raise AdvsupError(f"{path}, line {line} is not UTF-8 text, unlike the rest. {_REMEDY}")
