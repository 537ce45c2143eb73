"""The `Executor` that hands chunks to an `ActorPool`, and sends again those that a fault loses.

Ray's `max_restarts` is not used: it keeps a lost node's chunks until another node has room for its
workers. Nor is the pool's `map`, which reads every chunk at once, or its `get_next`, which leaves
workers idle behind a slow one.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import Any

import ray
from ray.exceptions import RayError
from ray.util import ActorPool

from advsup.errors import AdvsupError
from advsup.integrations.ray.session import LOCAL, check_address, session
from advsup.integrations.ray.sizing import PoolSize, pool_size, wanted_workers
from advsup.integrations.ray.worker import Assignment, Reply, Worker
from advsup.neural.devices import DEVICES
from advsup.progress import notify
from advsup.runs.loop import Chunk, Result

# Enough for the others to keep busy while one worker is slow.
_CHUNKS_PER_WORKER = 8
_MOST_TRIES = 3
_SECONDS_BETWEEN_LOOKS = 0.5


class RayExecutor:
    """Works on the cluster at `address`, which is `local`, `auto` or HOST:PORT."""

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
        assignment, losses = Assignment.of(work), []
        with session(self._address), closing(_Workers(assignment, self._device)) as workers:
            while True:
                yield from workers.work_on(window)
                if not window.unanswered:
                    return
                losses.append(min(window.unanswered))
                if losses.count(losses[-1]) == _MOST_TRIES:
                    raise AdvsupError(
                        f"A Ray worker died {_MOST_TRIES} times on the same rows. Either the model "
                        "crashes it, or memory is short: then set ADVSUP_RAY_WORKERS lower. "
                        "Repeat the command to resume. ADVSUP_DEBUG=1 shows Ray's log."
                    )
                notify("Ray: a worker died or a node was lost. The unfinished rows are sent again.")


class _Window:
    """Holds the chunks that have been read until their results can be given in order."""

    def __init__(self, chunks: Iterable[Any]) -> None:
        self.unanswered: dict[int, Any] = {}
        self._early: dict[int, Reply] = {}
        self._unread, self._next = enumerate(chunks), 0

    def __len__(self) -> int:
        return len(self.unanswered) + len(self._early)

    def fill(self, size: int) -> dict[int, Any]:
        """Read chunks until the window holds `size`, and give the new ones by their numbers."""
        added = dict(islice(self._unread, max(size - len(self), 0)))
        self.unanswered |= added
        return added

    def answer(self, number: int, reply: Reply) -> Iterator[Any]:
        """Give the results that waited for this reply, and show what their workers printed."""
        del self.unanswered[number]
        self._early[number] = reply
        while self._next in self._early:
            self._next += 1
            yield self._early.pop(self._next - 1).open()


class _Workers:
    """Owns the actors. Those that outlive a fault keep their models."""

    def __init__(self, assignment: Assignment, device: str) -> None:
        self._assignment, self._device = ray.put(assignment), device
        self._loaded: list[Any] = []
        self._loading: dict[Any, Any] = {}

    def work_on(self, window: _Window) -> Iterator[Any]:
        """Give results in order until none is left, or until the next one's chunk has been lost."""
        nodes = _live_nodes()
        size = pool_size(list(nodes.values()), self._device)
        window.fill(most_chunks := size.workers * _CHUNKS_PER_WORKER)
        self._stop(self._loading.values())
        self._loaded, self._loading = list(filter(_is_alive, self._loaded)), {}
        self._start(min(size.workers, len(window)) - len(self._loaded), size)

        pool = ActorPool(self._loaded)
        _submit(pool, window.unanswered)
        while self._loading and not self._loaded and nodes.keys() <= _live_nodes().keys():
            self._admit(pool, _SECONDS_BETWEEN_LOOKS)
        while pool.has_next():
            self._admit(pool, 0)
            try:
                number, reply = pool.get_next_unordered(_SECONDS_BETWEEN_LOOKS)
            except (TimeoutError, RayError):
                continue
            yield from window.answer(number, reply)
            _submit(pool, window.fill(most_chunks))

    def close(self) -> None:
        self._stop([*self._loaded, *self._loading.values()])

    def _start(self, count: int, size: PoolSize) -> None:
        if count < 1:
            return
        free, kind = ray.available_resources(), "GPU" if size.gpus else size.device.upper()
        is_full = free.get("CPU", 0) < size.cpus or free.get("GPU", 0) < size.gpus
        waiting = " The cluster has no room for more yet." * is_full
        notify(f"Ray: starting {count} {kind} worker{'s' * (count != 1)}.{waiting}")
        actor: Any = ray.remote(num_cpus=size.cpus, num_gpus=size.gpus)(Worker)
        for worker in (actor.remote() for _ in range(count)):
            # Ray records a constructor's arguments, and the assignment holds credentials.
            self._loading[worker.load.remote(self._assignment, size.device, size.cpus)] = worker

    def _admit(self, pool: ActorPool, seconds: float) -> None:
        """Add the workers that have loaded. One that waits for room must hold no chunk."""
        loads = list(self._loading)
        for loaded in ray.wait(loads, num_returns=len(loads) or 1, timeout=seconds)[0]:
            try:
                if refusal := ray.get(loaded):
                    raise AdvsupError(refusal)
            except RayError as error:
                notify(f"Ray: a worker died while it was loading ({type(error).__name__}).")
            else:
                self._loaded.append(self._loading[loaded])
                pool.push(self._loading[loaded])
            del self._loading[loaded]

    @staticmethod
    def _stop(workers: Iterable[Any]) -> None:
        for worker in workers:
            ray.kill(worker)


def _submit(pool: ActorPool, chunks: dict[int, Any]) -> None:
    for numbered in chunks.items():
        pool.submit(lambda worker, job: worker.reply.remote(*job), numbered)


def _live_nodes() -> dict[str, dict[str, float]]:
    return {node["NodeID"]: node["Resources"] for node in ray.nodes() if node["Alive"]}


def _is_alive(worker: Any) -> bool:
    with suppress(RayError):
        return ray.get(worker.__ray_ready__.remote())
    return False
