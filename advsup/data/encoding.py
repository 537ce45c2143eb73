"""A user's file as lines of text, however it was encoded."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from advsup.data import limits
from advsup.data.content import REMEDY, opening, read_whole
from advsup.data.spool import spooled
from advsup.errors import AdvsupError
from advsup.progress import notify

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


def read_lines(path: Path, file: IO[bytes]) -> Sequence[str]:
    """Each with its line ending. Any encoding but UTF-8 is told from the whole file, in memory."""
    if not _is_wide(opening(file)):
        with suppress(UnicodeDecodeError):
            return spooled(_utf_8_lines(path, file))
    return split_lines(_decode(path, read_whole(path, file)))


def split_lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _is_wide(start: bytes) -> bool:
    """UTF-16 and UTF-32 have NULs from their first line on. A later one is a stray in a text."""
    return b"\0" in re.split(rb"[\r\n]", start.lstrip())[0]


def _utf_8_lines(path: Path, file: IO[bytes]) -> Iterator[str]:
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    try:
        while line := text.readline(limits.LARGEST_FILE_MB * 2**20 + 1):
            limits.check_size(f"A line of {path}", len(line))
            if line := line.removesuffix("\x1a"):
                yield line
    finally:
        if not file.closed:
            text.detach()  # or it would close the file


def _decode(path: Path, data: bytes) -> str:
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
        raise AdvsupError(f"{path} is not a text file. {REMEDY}")
    if not is_wide and (word := re.search(r"\b\w{0,15}[^\0-\x7f]\w{0,15}|[^\0-\x7f]", text)):
        notify(f"{path} is not UTF-8. It is read as {_ENCODINGS[name]}, which gives {word[0]!r}.")
    return text.removeprefix("\ufeff")


def _refuse_damaged_utf_8(path: Path, data: bytes, error: UnicodeDecodeError) -> None:
    """Any other encoding would garble the letters that are sound."""
    text = data.decode("utf-8", errors="replace")
    broken = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", errors="ignore")) >= 2 * broken:
        line = data.count(b"\n", 0, error.start) + 1
        raise AdvsupError(f"{path}, line {line} is not UTF-8 text, unlike the rest. {REMEDY}")
