"""How chunks get into a Ray Data pipeline, which takes no iterator as its input."""

import asyncio
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pyarrow
import ray
from ray import cloudpickle
from ray.data import Datasource, ReadTask
from ray.data.block import BlockMetadata

# A node then needs no advsup to get as far as saying that it has none.
cloudpickle.register_pickle_by_value(sys.modules[__name__])


class Feed:
    """An actor that queues numbered chunks, and keeps a register of the processes that start."""

    def __init__(self) -> None:
        self._chunks: asyncio.Queue[tuple[int, bytes]] = asyncio.Queue()
        self._has_reader = False
        self._workers: dict[str, Any] = {}
        self._starts: Counter[str] = Counter()
        self._assignment: Any = None

    async def assign(self, assignment: Any) -> None:
        """It holds credentials, and Ray records the arguments of operators and of constructors."""
        self._assignment = assignment

    async def assignment(self) -> Any:
        return self._assignment

    async def put(self, number: int, chunk: bytes) -> None:
        self._chunks.put_nowait((number, chunk))

    async def take(self) -> tuple[int, bytes]:
        return await self._chunks.get()

    async def enrol_reader(self) -> None:
        """Ray runs a killed task again, and drops as many of its blocks as it had already."""
        if self._has_reader:
            raise RuntimeError("the process that reads the chunks died")
        self._has_reader = True

    async def enrol_worker(self, name: str, actor: Any) -> int:
        """How many times this worker has died since it last finished a chunk."""
        self._workers[name] = actor
        self._starts[name] += 1
        return self._starts[name] - 1

    async def worked(self, name: str) -> None:
        self._starts[name] = 1

    async def stop_workers(self) -> None:
        """Ray Data would leave them to the garbage collector."""
        for actor in self._workers.values():
            ray.kill(actor)


class FeedSource(Datasource):
    """One read task, with a block for each chunk, until the feed is killed."""

    def __init__(self, feed: Any) -> None:
        super().__init__()
        self._feed = feed

    def estimate_inmemory_data_size(self) -> None:
        return None

    def get_read_tasks(self, *_: Any, **__: Any) -> list[ReadTask]:
        feed = self._feed

        def read() -> Iterator[pyarrow.Table]:
            ray.get(feed.enrol_reader.remote())
            while True:
                number, chunk = ray.get(feed.take.remote())
                yield pyarrow.table({"number": [number], "chunk": [chunk]})

        unknown = BlockMetadata(num_rows=None, size_bytes=None, input_files=None, exec_stats=None)
        return [ReadTask(read, unknown)]
