"""Where an experiment's chunks are worked on: in this process, or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")


class Executor(Protocol):
    def map(
        self, make_worker: Callable[[], Callable[[Chunk], Result]], chunks: Iterable[Chunk]
    ) -> Iterator[Result]:
        """Each chunk's result, in order, with a bounded number of chunks in memory.

        `make_worker` is pickled and called once in each process, to load the models there. A
        chunk may be worked on twice, so its result must not depend on earlier ones.
        """


class InProcess:
    """The default. Nothing is pickled, and the next chunk is read only when its turn comes."""

    def map(
        self, make_worker: Callable[[], Callable[[Chunk], Result]], chunks: Iterable[Chunk]
    ) -> Iterator[Result]:
        return map(make_worker(), chunks)
