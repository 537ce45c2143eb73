"""Labelled pairs, stored as row ids and edits so that the file holds none of the data's texts."""

import csv
import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from advsup.data.location import data_file
from advsup.data.sst import load_sst
from advsup.errors import AdvsupError
from advsup.files import read_lines, write_text
from advsup.text.tokens import letters_key

Part = Literal["train", "dev", "test"]
# A stretch of the row's text, as [start, end], or new characters.
Edits = list[list[int] | str]
DataDir = str | Path | None

_COLUMNS = ("round", "origin", "file", "row", "mark", "meaning", "writing", "edits")
_SHORTEST_COPY = 6


def part_of(source: str) -> Part:
    """Split 50/20/30 by a hash of the source, so that a text has the same part in every set."""
    share = int.from_bytes(_digest(source)[:8], "big") % 100
    return "train" if share < 50 else "dev" if share < 70 else "test"


def _digest(source: str) -> bytes:
    return hashlib.sha256(letters_key(source).encode()).digest()


@cache
def read_table(name: str, data_dir: DataDir = None) -> list[dict[str, str]]:
    lines = read_lines(data_file(data_dir, name))
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


@cache
def texts_of(name: str, data_dir: DataDir = None) -> dict[int, tuple[str, str]]:
    """Give each row's source, and the text that edits copy from: its paraphrase if it has one."""
    if name == "sst":
        return {one.id: (one.text, one.text) for one in load_sst("train", data_dir).examples}
    if name.endswith(".txt"):
        lines = map(str.strip, read_lines(data_file(data_dir, name)))
        return {at: (line, line) for at, line in enumerate(lines)}
    return {
        at: (row["text"], row["text"])
        if "text" in row
        else (row["source"], row.get("paraphrase") or row["source"])
        for at, row in enumerate(read_table(name, data_dir))
    }


def edits_between(text: str, candidate: str) -> Edits:
    """Spell a candidate with the longest stretches that it shares with the text."""
    edits: Edits = []
    at = 0
    while at < len(candidate):
        end = at
        while end < len(candidate) and candidate[at : end + 1] in text:
            end += 1
        if end - at >= _SHORTEST_COPY:
            start = text.index(candidate[at:end])
            edits.append([start, start + end - at])
        elif edits and isinstance(edits[-1], str):
            edits[-1], end = edits[-1] + candidate[at], at + 1
        else:
            edits.append(candidate[at])
            end = at + 1
        at = end
    return edits


def apply_edits(text: str, edits: Edits) -> str:
    return "".join(one if isinstance(one, str) else text[one[0] : one[1]] for one in edits)


@dataclass(frozen=True)
class Label:
    """`meaning` and `writing` are a reader's grades: 2 is as good, 1 is nearly, and 0 is not.

    `origin` is what made the candidate, and `round` the first stage of training that sees it.
    """

    round: int
    origin: str
    file: str
    row: int
    source: str
    candidate: str
    meaning: int | None = None
    writing: int | None = None


def read_labels(path: Path, data_dir: DataDir = None) -> Iterator[Label]:
    rows = csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE)
    for line, row in enumerate(rows, 2):
        try:
            at = int(row["row"])
            source, text = texts_of(row["file"], data_dir).get(at, ("", ""))
            grades = [("0", "1", "2").index(row[it]) if row[it] else None for it in _COLUMNS[5:7]]
            candidate, mark = apply_edits(text, json.loads(row["edits"])), row["mark"]
            label = Label(
                int(row["round"]), row["origin"], row["file"], at, source, candidate, *grades
            )
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise AdvsupError(
                f"{path}, line {line} is not a label. It needs the columns {', '.join(_COLUMNS)}, "
                "as in recipes/check/labels.tsv.gz."
            ) from error
        require_mark(mark, source, f"{path}, line {line}", f"row {at} of {label.file}")
        yield label


def write_labels(path: Path, labels: Iterable[Label], data_dir: DataDir = None) -> None:
    lines = ["\t".join(_COLUMNS)]
    for one in labels:
        edits = edits_between(texts_of(one.file, data_dir)[one.row][1], one.candidate)
        cells = [one.round, one.origin, one.file, one.row, mark_of(one.source), one.meaning]
        cells += [one.writing, json.dumps(edits, separators=(",", ":"))]
        lines.append("\t".join("" if cell is None else str(cell) for cell in cells))
    write_text(path, "\n".join(lines) + "\n")


def require_mark(mark: str, source: str, line: str, row: str) -> None:
    if mark != mark_of(source):
        raise AdvsupError(
            f"{line} was made for another text than {row}. "
            "Use the data files that docs/data.md describes, unchanged."
        )


def mark_of(source: str) -> str:
    """Four digits of the source's hash, which tell when a data file's rows have moved."""
    return _digest(source)[-2:].hex()
