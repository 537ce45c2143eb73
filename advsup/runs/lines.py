"""A JSON Lines file that a run appends to, and never holds in memory."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from advsup.errors import AdvsupError
from advsup.files import replacing

Record = TypeVar("Record")
_WHOLE_LINE = re.compile(r'\{[^\0]*?"id": ?(\d+)[^\0]*\}')
_DAMAGE = (OSError, ValueError, KeyError, TypeError)


@dataclass(frozen=True)
class LineFile(Generic[Record]):
    """Each pass reads the file again. `read` makes a record of a line."""

    path: Path
    read: Callable[[str], Record]

    def __iter__(self) -> Iterator[Record]:
        try:
            yield from map(self.read, self._lines())
        except _DAMAGE as error:
            raise self._damaged("it is missing, or a line is unreadable") from error

    def mend(self, ids: Iterable[int] | None = None) -> int:
        """Make it safe to append to, and say how many records it keeps.

        A kill, a full disk or a careless copy may tear, lose or repeat lines. The file is cut at
        the first that is unreadable or, given the `ids` that it should hold, out of place.
        """
        expected, kept, size = None if ids is None else iter(ids), 0, 0
        with self.path.open("ab+") as file:
            file.seek(0)
            with suppress(ValueError, KeyError, TypeError):
                for line in file:
                    record: Any = self.read(line.decode())
                    if not line.endswith(b"\n") or expected and record.id != next(expected, None):
                        break
                    kept, size = kept + 1, size + len(line)
            file.truncate(size)
        return kept

    def require(self, records: int) -> None:
        """Refuse a file that lost, repeats or zeroed lines, without the cost of parsing them."""
        last, count = -1, 0
        try:
            for count, line in enumerate(self._lines(), 1):
                found = _WHOLE_LINE.fullmatch(line)
                if not found or last >= (last := int(found[1])):
                    raise self._damaged(f"line {count:,} is torn or out of place")
        except _DAMAGE as error:
            raise self._damaged("it is missing or unreadable") from error
        if count != records:
            raise self._damaged(f"it has {count:,} lines for {records:,} rows")

    def _damaged(self, cause: str) -> AdvsupError:
        return AdvsupError(
            f"The run folder {self.path.parent} is damaged: {self.path.name} is not as it was "
            f"written ({cause}). Restore it, or run again."
        )

    def append(self, lines: Iterable[str]) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write("".join(f"{line}\n" for line in lines))

    def replace(self, changes: Mapping[int, str]) -> None:
        """New lines for the records at these positions."""
        if changes:
            lines = enumerate(self._lines())
            write_lines(self.path, (changes.get(at, line) for at, line in lines))

    def rewrite(self, change: Callable[[Record], Any]) -> None:
        """Pass every record through `change`."""
        write_lines(self.path, (change(record).to_json() for record in self))

    def sync(self) -> None:
        with self.path.open("ab") as file:
            os.fsync(file.fileno())  # some disks say only now that they are full

    def _lines(self) -> Iterator[str]:
        with self.path.open(encoding="utf-8") as file:
            yield from filter(None, map(str.strip, file))


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
