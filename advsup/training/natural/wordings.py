"""Other wordings for stretches of training texts, stored without the texts."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from more_itertools import map_reduce

from advsup.errors import AdvsupError
from advsup.files import read_lines, write_text
from advsup.training.check.labels import DataDir, mark_of, require_mark, texts_of

# A writer made it for this text, or else a reader graded it there.
Grade = Literal["written", "good", "stilted", "bad"]


@dataclass(frozen=True)
class Wording:
    file: str
    row: int
    text: str
    start: int
    end: int
    replacement: str
    grade: Grade


def read_wordings(path: Path, data_dir: DataDir = None) -> Iterator[Wording]:
    for number, line in enumerate(read_lines(path), 1):
        try:
            file, row, mark, places = json.loads(line)
            text = texts_of(file, data_dir).get(row, ("", ""))[0]
            found = [
                Wording(file, row, text, int(start), int(end), new, get_args(Grade)[grade])
                for start, end, options in places
                for new, grade in options.items()
            ]
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise AdvsupError(
                f"{path}, line {number} is not a text's wordings. "
                "Give it the form of recipes/natural/wordings.jsonl.gz."
            ) from error
        require_mark(mark, text, f"{path}, line {number}", f"row {row} of {file}")
        yield from found


def write_wordings(path: Path, wordings: Iterable[Wording]) -> None:
    lines = []
    for (file, row, text), own in map_reduce(
        wordings, lambda it: (it.file, it.row, it.text)
    ).items():
        places = [
            [*place, {one.replacement: get_args(Grade).index(one.grade) for one in options}]
            for place, options in map_reduce(own, lambda it: (it.start, it.end)).items()
        ]
        lines.append(json.dumps([file, row, mark_of(text), places], separators=(",", ":")))
    write_text(path, "\n".join(lines) + "\n")
