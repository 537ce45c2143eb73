"""Sequences that stay on disk when they are large, so that memory does not grow with the rows."""

import pickle
import tempfile
import threading
import weakref
from abc import abstractmethod
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from more_itertools import constrained_batches

from advsup.errors import AdvsupError

Item = TypeVar("Item")
Other = TypeVar("Other")
_BYTES_PER_BLOCK = 2**18


def spooled(items: Iterable[Item]) -> Sequence[Item]:
    """A list if the items fill one block. Otherwise they go to a temporary file with no name."""
    blocks = constrained_batches(map(pickle.dumps, items), _BYTES_PER_BLOCK, strict=False)
    first, second = next(blocks, ()), next(blocks, None)
    if second is None:
        return list(map(pickle.loads, first))
    return _Spool(chain([first, second], blocks))


def mapped(function: Callable[[Other], Item], items: Sequence[Other]) -> Sequence[Item]:
    """A list for a list. For items on disk, a view that calls `function` as it is read."""
    if isinstance(items, _Lazy):
        return _View(function, items, range(len(items)))
    return list(map(function, items))


@contextmanager
def needing_room() -> Iterator[None]:
    """Around writes to a temporary file."""
    try:
        yield
    except OSError as error:
        raise AdvsupError(
            f"Cannot keep a working copy of the data in {tempfile.tempdir or 'a temporary folder'} "
            f"({error.strerror}). Free some space, or set TMPDIR to a folder on a larger disk."
        ) from error


class _Lazy(Sequence[Item]):
    """Reads, compares and pickles as a list does."""

    @abstractmethod
    def _at(self, position: int) -> Item: ...

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return _View(lambda item: item, self, range(len(self))[key])
        return self._at(range(len(self))[key])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | _Lazy) and list(self) == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (), None, iter(self)


class _Spool(_Lazy[Item]):
    """Holds one block in memory, and 16 bytes for each of the others."""

    def __init__(self, blocks: Iterable[Sequence[bytes]]) -> None:
        with needing_room():
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.raw.close)
        # Where each block starts, among the items and in the file.
        self._firsts, self._offsets = array("q", [0]), array("q", [0])
        for block in blocks:
            with needing_room():
                pickle.dump(block, self._file)
                self._file.flush()
            self._firsts.append(self._firsts[-1] + len(block))
            self._offsets.append(self._file.tell())
        self._lock = threading.Lock()
        self._latest: tuple[int, Sequence[bytes]] = -1, []

    def __len__(self) -> int:
        return self._firsts[-1]

    def __iter__(self) -> Iterator[Item]:
        blocks = map(self._block, range(len(self._firsts) - 1))
        return map(pickle.loads, chain.from_iterable(blocks))

    def _at(self, position: int) -> Item:
        number = bisect_right(self._firsts, position) - 1
        return pickle.loads(self._block(number)[position - self._firsts[number]])

    def _block(self, number: int) -> Sequence[bytes]:
        with self._lock:
            if self._latest[0] != number:
                self._file.seek(self._offsets[number])
                self._latest = number, pickle.load(self._file)
            return self._latest[1]


class _View(_Lazy[Item]):
    def __init__(
        self, function: Callable[[Any], Item], items: Sequence[Any], positions: range
    ) -> None:
        self._function, self._items, self._positions = function, items, positions

    def __len__(self) -> int:
        return len(self._positions)

    def __iter__(self) -> Iterator[Item]:
        positions = self._positions
        if positions.step == 1 and positions.start < len(positions):
            return map(self._function, islice(self._items, positions.start, positions.stop))
        return map(self._at, range(len(self)))

    def _at(self, position: int) -> Item:
        return self._function(self._items[self._positions[position]])
