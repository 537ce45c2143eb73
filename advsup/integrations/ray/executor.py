"""The `Executor` that keeps a bounded window of chunks on a cluster, and restores their order."""

import os
import pickle
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

import ray
from ray import cloudpickle

from advsup.errors import AdvsupError
from advsup.integrations.ray.pool import Pool, plan_pool, wanted_workers
from advsup.integrations.ray.session import LOCAL, check_address, session
from advsup.integrations.ray.stream import Broken, Stream, live_nodes
from advsup.integrations.ray.worker import Assignment, Unfit, installed_advsup
from advsup.neural.devices import DEVICES
from advsup.progress import notify
from advsup.runs.loop import Chunk, Result

# Enough for the others to keep busy while one worker is slow, or is loading its models again.
_CHUNKS_PER_WORKER = 8
_MOST_FRUITLESS_STREAMS = 3


class RayExecutor:
    """`address` is `local`, `auto` or HOST:PORT. `device` is the workers'."""

    def __init__(self, address: str = LOCAL, device: str = "auto") -> None:
        if device not in DEVICES:
            raise AdvsupError(
                f"--device is {device!r}. With --ray, choose auto, cpu, cuda or mps: "
                "Ray gives each worker its GPU."
            )
        wanted_workers()
        check_address(address)
        self._address, self._device = address, device

    def map(self, work: Callable[[Chunk], Result], chunks: Iterable[Chunk]) -> Iterator[Result]:
        window = _Window(chunks)
        if not window.fill(1):
            return
        assignment = _assignment(work)
        with session(self._address), closing(self._replies(assignment, window)) as replies:
            for reply in replies:
                yield _unpack(reply)

    def _replies(
        self, assignment: Assignment, window: "_Window"
    ) -> Generator[dict[str, Any], None, None]:
        """In order. After a fault that Ray does not mend, a new stream gets what is left."""
        fruitless = 0
        while True:
            pool = plan_pool(list(live_nodes().values()), self._device)
            size = pool.workers * _CHUNKS_PER_WORKER
            window.fill(size)
            pool = replace(pool, workers=min(pool.workers, len(window.unanswered)))
            _announce(pool, is_first=not fruitless)
            with closing(Stream(assignment, pool)) as stream:
                try:
                    for number, chunk in window.unanswered.items():
                        stream.send(number, chunk)
                    while window.unanswered:
                        window.answer(stream.receive())
                        fruitless = 0
                        yield from window.take_ready()
                        for number in window.fill(size):
                            stream.send(number, window.unanswered[number])
                    return
                except Broken as fault:
                    fruitless += 1
                    if fruitless == _MOST_FRUITLESS_STREAMS:
                        raise AdvsupError(
                            f"The work on Ray keeps stopping ({fault}). Repeat the command to "
                            "resume. ADVSUP_DEBUG=1 shows Ray's log."
                        ) from fault
                    notify(f"Ray: {fault}. The unfinished rows are sent again.")


class _Window:
    """The chunks that have been read, but whose results have not been taken."""

    def __init__(self, chunks: Iterable[Any]) -> None:
        self.unanswered: dict[int, bytes] = {}
        self._unread, self._next = enumerate(chunks), 0
        self._early: dict[int, dict[str, Any]] = {}

    def fill(self, size: int) -> list[int]:
        """The numbers of the chunks that were added."""
        room = max(size - len(self.unanswered) - len(self._early), 0)
        added = {number: cloudpickle.dumps(chunk) for number, chunk in islice(self._unread, room)}
        self.unanswered |= added
        return list(added)

    def answer(self, reply: dict[str, Any]) -> None:
        if self.unanswered.pop(reply["number"], None) is not None:
            self._early[reply["number"]] = reply

    def take_ready(self) -> Iterator[dict[str, Any]]:
        while self._next in self._early:
            self._next += 1
            yield self._early.pop(self._next - 1)


def _assignment(work: Callable[..., Any]) -> Assignment:
    try:
        pickled = cloudpickle.dumps(work)
    except Exception as error:
        raise AdvsupError(
            f"The model cannot be sent to Ray's workers ({error}). "
            "Build it in a Python file, and give file.py:name."
        ) from error
    libraries = (sys.prefix, sys.base_prefix)
    return Assignment(
        work=pickled,
        advsup=installed_advsup(),
        import_paths=[os.path.abspath(p) for p in sys.path if not p.startswith(libraries)],
        variables={k: v for k, v in os.environ.items() if k.startswith("ADVSUP_")},
    )


def _announce(pool: Pool, is_first: bool) -> None:
    device = "GPU" if pool.gpus else pool.device.upper()
    workers = f"{pool.workers} {device} worker{'s' * (pool.workers != 1)}"
    free = ray.available_resources()
    is_full = is_first and (free.get("CPU", 0) < pool.cpus or free.get("GPU", 0) < pool.gpus)
    notify(f"Ray: starting {workers}." + " They wait until the cluster has room." * is_full)


def _unpack(reply: dict[str, Any]) -> Any:
    for line in reply["printed"].decode().splitlines():
        notify(line)
    value = pickle.loads(reply["value"])
    if reply["status"] == "done":
        return value
    if reply["status"] == "failed":
        raise value
    raise AdvsupError(f"The Ray node {reply['node']} cannot work. {_explain(value)}") from value


def _explain(error: BaseException) -> str:
    if isinstance(error, Unfit):
        return str(error)
    cause = str(error) if isinstance(error, AdvsupError) else f"{type(error).__name__}: {error}."
    return (
        f"{cause} Nothing is copied to the nodes: each needs the same libraries, and the same "
        f"files at the same paths, with relative ones under {os.getcwd()}."
    )
