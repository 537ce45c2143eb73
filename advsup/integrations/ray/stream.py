"""One execution of a Ray Data pipeline, which is fed chunks while it runs."""

import gc
import queue
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import ray
from ray.exceptions import OutOfMemoryError, RayActorError, RayError, WorkerCrashedError

from advsup.integrations.ray.feed import Feed, FeedSource
from advsup.integrations.ray.pool import Pool
from advsup.integrations.ray.worker import Actor, Assignment

_SECONDS_BETWEEN_ROLL_CALLS = 2
_SECONDS_TO_STOP = 20


class Broken(Exception):
    """The stream gives no more replies. A new one may."""


def live_nodes() -> dict[str, dict[str, float]]:
    return {node["NodeID"]: node["Resources"] for node in ray.nodes() if node["Alive"]}


class Stream:
    """Ray itself restarts a worker that dies, and gives it its chunks again."""

    def __init__(self, assignment: Assignment, pool: Pool) -> None:
        # Beside the command, so that no lost node takes them, and holding no worker's CPU.
        here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        placement: dict[str, Any] = {"num_cpus": 0, "label_selector": here}
        self._nodes, self._last_roll_call = set(live_nodes()), time.monotonic()
        feed_actor: Any = ray.remote(**placement)(Feed)
        self._feed = feed_actor.remote()
        ray.get(self._feed.assign.remote(assignment))
        self._replies: queue.SimpleQueue[dict[str, Any] | Broken] = queue.SimpleQueue()
        chunks = ray.data.read_datasource(
            FeedSource(self._feed), override_num_blocks=1, **placement
        )
        replies = chunks.map_batches(
            Actor,
            fn_constructor_args=(self._feed, pool.device, pool.cpus),
            compute=ray.data.ActorPoolStrategy(size=pool.workers),
            batch_size=1,
            batch_format="pyarrow",
            num_cpus=pool.cpus,
            num_gpus=pool.gpus,
        )
        settings = replies.context  # this dataset's own copy
        settings.target_max_block_size = 1  # or chunks would be held back to fill a block
        settings.enable_progress_bars = settings.print_on_execution_start = False
        self._collector = threading.Thread(target=self._collect, args=(replies,), daemon=True)
        self._collector.start()

    def send(self, number: int, chunk: bytes) -> None:
        try:
            ray.get(self._feed.put.remote(number, chunk))
        except RayError as error:
            raise Broken("a process died") from error

    def receive(self) -> dict[str, Any]:
        """The next reply of a `Worker`, in no particular order."""
        while True:
            self._call_the_roll()
            try:
                reply = self._replies.get(timeout=_SECONDS_BETWEEN_ROLL_CALLS)
            except queue.Empty:
                continue
            if isinstance(reply, Broken):
                raise reply
            return reply

    def close(self) -> None:
        """Without its feed and its workers, the execution fails and ends."""
        with suppress(RayError):
            ray.get(self._feed.stop_workers.remote(), timeout=_SECONDS_TO_STOP)
        ray.kill(self._feed)
        self._collector.join(_SECONDS_TO_STOP)
        gc.collect()  # withdraws the workers that are still waiting for room

    def _collect(self, replies: ray.data.Dataset) -> None:
        batches: Iterable[Any] = replies.iter_batches(
            batch_size=None, batch_format="pyarrow", prefetch_batches=0
        )
        try:
            for batch in batches:
                for reply in batch.to_pylist():
                    self._replies.put(reply)
            raise RuntimeError("the pipeline ended early")
        except Exception as error:
            self._replies.put(Broken(_cause(error)))  # the error would keep the pipeline alive

    def _call_the_roll(self) -> None:
        """Ray would keep a lost node's chunks until another node had room for its workers."""
        if time.monotonic() - self._last_roll_call >= _SECONDS_BETWEEN_ROLL_CALLS:
            nodes, self._last_roll_call = set(live_nodes()), time.monotonic()
            if self._nodes - nodes:
                raise Broken("a node was lost")
            self._nodes = nodes


def _cause(error: Exception) -> str:
    if isinstance(error, OutOfMemoryError):
        return "a node ran out of memory"
    if isinstance(error, RayActorError | WorkerCrashedError):
        return "a process died"
    return f"{type(error).__name__}: {str(error).strip().rpartition(chr(10))[2]}"
