"""Decides how many workers a cluster gets, and what each of them holds."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from advsup.errors import AdvsupError

WORKERS_VARIABLE = "ADVSUP_RAY_WORKERS"
_BYTES_PER_WORKER = 1.5 * 2**30
_MOST_THREADS_BESIDE_A_GPU = 4


@dataclass(frozen=True)
class PoolSize:
    """Each of the `workers` holds `cpus` and `gpus`, and has a thread for each of its CPUs."""

    workers: int
    cpus: int
    gpus: int
    device: str


def wanted_workers() -> int | None:
    given = os.environ.get(WORKERS_VARIABLE, "").strip()
    if given and not (given.isdecimal() and int(given)):
        raise AdvsupError(f"{WORKERS_VARIABLE} is {given!r}. Give 1 or more, or unset it.")
    return int(given) if given else None


def pool_size(nodes: Sequence[Mapping[str, float]], device: str) -> PoolSize:
    """Plan a worker for each GPU, or else for each CPU, given each node's Ray resources."""
    wanted = wanted_workers()
    nodes = [node for node in nodes if node.get("CPU", 0) >= 1]
    with_gpus = [node for node in nodes if node.get("GPU", 0) >= 1]
    if device == "cuda" and not with_gpus and not wanted:
        raise AdvsupError(
            "--device cuda needs a GPU, and the Ray cluster has none. Use --device auto, or set "
            f"{WORKERS_VARIABLE} to wait for the cluster to grow."
        )
    if device == "cuda" or (device == "auto" and with_gpus):
        share = min((node["CPU"] // node["GPU"] for node in with_gpus), default=1)
        cpus = int(min(max(share, 1), _MOST_THREADS_BESIDE_A_GPU))
        room = sum(min(node["GPU"], node["CPU"] // cpus) for node in with_gpus)
        return PoolSize(wanted or int(room), cpus, 1, device)
    cpus = max(map(_cpus_per_worker, nodes), default=1)
    room = sum(node["CPU"] // cpus for node in nodes)
    return PoolSize(wanted or int(room) or 1, cpus, 0, "cpu" if device == "auto" else device)


def _cpus_per_worker(node: Mapping[str, float]) -> int:
    """Give a worker one CPU, or more if the node's memory cannot hold a worker for each."""
    room = max(node.get("memory", 0) // _BYTES_PER_WORKER, 1)
    return math.ceil(int(node["CPU"]) / room)
