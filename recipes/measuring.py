"""What the benchmarks share: the cost of a command, and the hardware that it ran on."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

MEGABYTE = 10**6


class Cost(NamedTuple):
    wall_seconds: float
    processor_seconds: float
    peak_bytes: int
    """The resident memory of the largest process, at its highest."""
    output: str


def measure(
    command: Sequence[str | Path],
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> Cost:
    """Run a command in `folder`, with `environment` added to ours. Stop if it fails.

    A child's peak starts from its parent's size, so call this from a process that stays small.
    """
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=messages,
            env={**os.environ, **(environment or {})},
            cwd=folder,
        )
        # Unlike getrusage, wait4 gives the figures of this child alone.
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            words = " ".join(map(str, command))
            raise SystemExit(f"{messages.read()}\n`{words}` ended with {process.returncode}.")
        processor_seconds = usage.ru_utime + usage.ru_stime
        return Cost(seconds, processor_seconds, rss_bytes(usage.ru_maxrss), output.read())


def rss_bytes(ru_maxrss: int) -> int:
    """macOS counts in bytes, and Linux in kibibytes."""
    return ru_maxrss if sys.platform == "darwin" else ru_maxrss * 1024


def usable_cores() -> int:
    """The cores that this process may run on, within a container's quota if it has one."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    quota, _, period = _read("/sys/fs/cgroup/cpu.max").partition(" ")
    return min(cores, max(1, int(quota) // int(period))) if quota.isdigit() else cores


def hardware() -> str:
    """The processor, cores, memory, system and Python, in a line."""
    names = [line for line in _read("/proc/cpuinfo").splitlines() if line.startswith("model name")]
    processor = names[0].partition(":")[2].strip() if names else platform.machine()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if (limit := _read("/sys/fs/cgroup/memory.max").strip()).isdigit():
        memory = min(memory, int(limit))
    cores = usable_cores()
    return (
        f"{processor}, {cores} core{'s' * (cores > 1)}, {memory / 2**30:.0f} GiB of memory, "
        f"{platform.system()}, Python {platform.python_version()}"
    )


def _read(path: str) -> str:
    return Path(path).read_text() if Path(path).is_file() else ""
