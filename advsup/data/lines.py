"""A user's file as lines of text."""

import codecs
import io
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from advsup.data import limits
from advsup.data.content import REMEDY
from advsup.data.spool import spooled
from advsup.errors import AdvsupError
from advsup.progress import notify

# What editors and spreadsheets save English text in, the likeliest first, and what is added to
# each one's share of garbled letters. Little is valid UTF-8 by chance; almost anything is UTF-16.
_HANDICAPS = {"utf_8": -2, "utf_16": -2, "utf_32": -2, "cp1252": 0, "mac_roman": 0, "cp850": 0}
_HANDICAPS |= {"cp1251": 0, "cp932": 0, "gb18030": 0, "utf_16_le": 1, "utf_16_be": 1}
_BYTES_AT_ONCE = 2**14
_MOST_BYTES_SAMPLED = 2**21
_END_MARK = b"\x1a"  # which `copy` adds on Windows
_UNREADABLE = "\udcff"


def _mark_unreadable(error: UnicodeError) -> tuple[str, int]:
    """A decoder reads ahead, so only a mark in the text tells which line is damaged."""
    assert isinstance(error, UnicodeDecodeError)
    return "" if error.object[error.start :] == _END_MARK else _UNREADABLE, error.end


codecs.register_error("advsup", _mark_unreadable)


def read_lines(path: Path, file: IO[bytes], encoding: str | None = None) -> Sequence[str]:
    """Each with its line ending. Without `encoding`, the content tells it."""
    return spooled(_lines(path, file, encoding or _likeliest_encoding(path, _sample(file))))


def _sample(file: IO[bytes]) -> bytes:
    """The file's start, and its other parts that are not plain ASCII, however far down."""
    file.seek(0)
    sample = bytearray()
    while len(sample) < _MOST_BYTES_SAMPLED and (block := file.read(_BYTES_AT_ONCE)):
        is_telling = not sample or not block.isascii()
        sample += block * is_telling
        while not block[-2:].isascii():  # so that no letter is cut in two
            sample += (block := file.read(4))
    return bytes(sample.removesuffix(_END_MARK))


def _likeliest_encoding(path: Path, sample: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(
        sample, cp_isolation=list(_HANDICAPS), threshold=math.inf, preemptive_behaviour=False
    )
    scores = {
        name: match.chaos + handicap
        for name, handicap in _HANDICAPS.items()
        for match in matches
        if name in match.could_be_from_charset
    }
    # `best()` takes a lone é for another code page's letter, so near ties go to the likeliest.
    # Of 613 files in these encodings that are read rightly this way, it misreads 39.
    tie = min(scores.values(), default=0) + 0.02 + 3 / (len(sample) + 1)
    name = next((name for name, score in scores.items() if score <= tie), "utf_8")
    return _vetted(path, sample, name)


def _vetted(path: Path, sample: bytes, encoding: str) -> str:
    """Some code page fits any bytes, even those of a picture or of damaged UTF-8."""
    text = sample.decode(encoding, "replace")
    first, *others = re.split("[\r\n]", text.lstrip(), maxsplit=1)
    if "\0" in (first if encoding == "utf_8" else text) or ("_16_" in encoding and not others):
        raise AdvsupError(f"{path} is not a text file. {REMEDY}")
    if encoding.startswith("utf"):
        return encoding
    sound = len(re.findall("[^\0-\x7f\ufffd]", as_utf_8 := sample.decode(errors="replace")))
    if sound >= as_utf_8.count("\ufffd"):
        return "utf_8"  # reading then stops at the damaged line
    word = re.search(r"\b\w{0,15}[^\0-\x7f]\w{0,15}|[^\0-\x7f]", text)
    notify(
        f"{path} is not UTF-8. It is read as {encoding}, which gives {word and word[0]!r}. "
        "If that is wrong, give --encoding."
    )
    return encoding


def _lines(path: Path, file: IO[bytes], encoding: str) -> Iterator[str]:
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding, "advsup", "")
    except LookupError as error:
        raise AdvsupError(
            f"There is no encoding {encoding!r}. Give --encoding one such as utf-8 or cp1252."
        ) from error
    number = 0
    try:
        while line := text.readline(limits.LARGEST_FILE_MB * 2**20 + 1):
            number += 1
            limits.check_size(f"A line of {path}", len(line))
            if _UNREADABLE in line:
                raise UnicodeError
            if line := (line.removeprefix("\ufeff") if number == 1 else line).removesuffix("\x1a"):
                yield line
    except UnicodeError as error:
        raise AdvsupError(
            f"{path}, line {number or 1} is not {encoding.upper().replace('_', '-')} text. "
            "Correct that line, or give the file's --encoding."
        ) from error
    finally:
        if not file.closed:
            text.detach()  # or it would close the file
