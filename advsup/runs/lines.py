"""A JSON Lines file that a run appends to, and never holds in memory."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from advsup.errors import AdvsupError
from advsup.files import replacing

Record = TypeVar("Record")


@dataclass(frozen=True)
class LineFile(Generic[Record]):
    """Each pass reads the file again. `read` makes a record of a line."""

    path: Path
    read: Callable[[str], Record]

    def __iter__(self) -> Iterator[Record]:
        try:
            yield from map(self.read, self._lines())
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise AdvsupError(
                f"{self.path} is missing or damaged. Restore it, or run again."
            ) from error

    def mend(self) -> None:
        """Make it safe to append to: a killed run may have left half a line, or no file."""
        with self.path.open("ab+") as file:
            file.seek(0)
            file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))

    def append(self, lines: Iterable[str]) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write("".join(f"{line}\n" for line in lines))

    def replace(self, changes: Mapping[int, str]) -> None:
        """New lines for the records at these positions."""
        if changes:
            lines = enumerate(self._lines())
            write_lines(self.path, (changes.get(at, line) for at, line in lines))

    def sync(self) -> None:
        with self.path.open("ab") as file:
            os.fsync(file.fileno())  # some disks say only now that they are full

    def _lines(self) -> Iterator[str]:
        with self.path.open(encoding="utf-8") as file:
            yield from filter(None, map(str.strip, file))


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
