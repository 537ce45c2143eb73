"""Runs an `advsup` command with a clock on each stage of the attack, and prints them as JSON.

python recipes/benchmark_stages.py attack --dataset sst --judge none
"""

import json
import pkgutil
import re
import resource
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass
from functools import wraps
from pathlib import Path
from typing import Any

from measuring import rss_bytes

START, OTHER = "start-up", "other"
# Each stage is the time inside one function of the library.
FUNCTIONS = {
    "parse": ("advsup.syntax.cached_parser:CachedParser", "parse"),
    "generate": ("advsup.paraphrase.by_template:TemplateParaphraser", "paraphrase"),
    "filter": ("advsup.paraphrase.pipeline", "bleu_filter"),
    "query": ("advsup.victims.querying:Victim", "_predictions"),
    "check": ("advsup.validity.check:ValidityCheck", "check"),
}
# The wall clock, the processor's, and the peak memory since the last reading.
Reading = tuple[float, float, int]


@dataclass
class Stage:
    calls: int = 0
    wall_seconds: float = 0.0
    processor_seconds: float = 0.0
    peak_bytes: int = 0
    added_bytes: int = 0
    """How far the stage raised the whole process's peak."""


def read_meters() -> Reading:
    """Only Linux can reset a peak. Elsewhere it is the highest since the process began."""
    try:
        [kibibytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        Path("/proc/self/clear_refs").write_text("5")
        peak = int(kibibytes) * 1024
    except (OSError, ValueError):
        peak = rss_bytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return time.perf_counter(), time.process_time(), peak


class StageClock:
    """Charges every moment to one stage: the innermost, except that the check keeps its parsing."""

    def __init__(self, read: Callable[[], Reading] = read_meters) -> None:
        self.stages = {name: Stage() for name in (START, *FUNCTIONS, OTHER)}
        self._read, self._last, self._open = read, read(), [START]

    def watch(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def watched(*arguments: Any, **options: Any) -> Any:
            self.charge()
            self.stages[name].calls += 1
            self._open[0] = OTHER  # start-up ends where the first stage begins
            self._open.append("check" if "check" in self._open else name)
            try:
                return function(*arguments, **options)
            finally:
                self.charge()
                self._open.pop()

        return watched

    def charge(self) -> None:
        """Give the open stage all that was spent since the last reading."""
        stage, (wall, processor, peak) = self.stages[self._open[-1]], self._read()
        highest = max(one.peak_bytes for one in self.stages.values())
        stage.wall_seconds += wall - self._last[0]
        stage.processor_seconds += processor - self._last[1]
        stage.added_bytes += max(0, peak - highest)
        stage.peak_bytes = max(stage.peak_bytes, peak)
        self._last = wall, processor, peak


def watch_attack(clock: StageClock, replace: Callable[[Any, str, Any], None] = setattr) -> None:
    for name, (place, attribute) in FUNCTIONS.items():
        owner = pkgutil.resolve_name(place)
        replace(owner, attribute, clock.watch(name, getattr(owner, attribute)))


def main() -> None:
    clock = StageClock()
    watch_attack(clock)
    from advsup.cli.main import main as run_command

    try:
        with redirect_stdout(sys.stderr):
            run_command()
    except SystemExit as stop:
        if stop.code:
            raise
    clock.charge()
    print(json.dumps({name: asdict(stage) for name, stage in clock.stages.items()}))


if __name__ == "__main__":
    main()
