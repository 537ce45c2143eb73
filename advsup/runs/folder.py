"""Reading a finished run."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from advsup.errors import AdvsupError, check_format, stored
from advsup.files import opens_with
from advsup.runs.evaluation import ScoredPair
from advsup.runs.lines import LineFile
from advsup.runs.records import Outcome

FORMAT = 1
DEFAULT_PARENT = Path("runs")
SUMMARY_FILE = "summary.json"
EXAMPLES_FILE = "examples.jsonl"
RATINGS_FILE = "ratings.json"
RATINGS_FORMAT = 1
# Only in an augment run: the attack on the baseline, and the best retrained model.
BEFORE_FILE = "before.jsonl"
MODEL_FOLDER = "model"
DATA_ONLY = "augment --data-only"
# A run's JUnit file may be kept in its folder.
JUNIT_OPENING = '<?xml version="1.0" encoding="utf-8"?>\n<testsuites name="advsup"'
_SUMMARY_KEYS = {"format", "command", "settings", "signature", "seconds", "counts", "metrics"}


@dataclass(frozen=True)
class Run:
    """A finished run: its folder, and what `summary.json` holds."""

    folder: Path
    summary: dict[str, Any]

    @classmethod
    def read(cls, folder: str | Path) -> Self:
        path = Path(folder) / SUMMARY_FILE
        if not path.is_file():
            raise AdvsupError(
                f"{folder} holds no finished run. Give a folder that `advsup attack`, "
                "`augment` or `evaluate` wrote; if one was interrupted, repeat its command."
            )
        with stored(path, "Restore it, or run again."):
            summary = json.loads(path.read_text(encoding="utf-8"))
            check_format(folder, summary["format"], FORMAT)
            if missing := _SUMMARY_KEYS - set(summary):
                raise KeyError(*sorted(missing))
            # That command attacks nothing, so it keeps no outcomes.
            rows = 0 if summary["command"] == DATA_ONLY else summary["counts"]["total"]
        outcome_file(Path(folder) / EXAMPLES_FILE).require(rows)
        if summary["command"] == "augment":
            outcome_file(Path(folder) / BEFORE_FILE).require(rows)
        return cls(Path(folder), summary)

    @classmethod
    def read_attack(cls, run: "str | Path | Run") -> Self:
        """Read a run that attacked a model. An augment run stands for its retrained model."""
        found = cls.read(run.folder if isinstance(run, Run) else Path(run).expanduser())
        if (command := found.summary["command"]) not in ("attack", "augment"):
            raise AdvsupError(
                f"{found.folder} is a run of `advsup {command}`, which attacks no model. "
                "Give a folder that `advsup attack` wrote."
            )
        return found

    @property
    def passed(self) -> bool:
        """The gate's verdict. `summary["gate"]["reasons"]` says why a run did not pass."""
        if "gate" not in self.summary:
            raise AdvsupError(f"The run in {self.folder} had no gate. Attack with fail_above.")
        return self.summary["gate"]["passed"]

    @property
    def metrics(self) -> dict[str, Any]:
        return self.summary["metrics"]

    @cached_property
    def examples(self) -> list[Any]:
        """An `Outcome` for each example or, in an evaluate run, a `ScoredPair`."""
        return list(self.each_example())

    def each_example(self) -> Iterator[Any]:
        """As `examples`, but read one at a time: for a run that is too large for memory."""
        return iter(outcome_file(self.folder / EXAMPLES_FILE, self.summary["command"]))

    def _repr_html_(self) -> str | None:
        """A notebook shows the run's report."""
        from advsup.reporting.page import for_notebook

        return None if self.summary["command"] == DATA_ONLY else for_notebook(self)


def outcome_file(path: Path, command: str = "attack") -> LineFile[Any]:
    return LineFile(path, ScoredPair.from_json if command == "evaluate" else Outcome.from_json)


def is_junit(path: Path) -> bool:
    """Whether this is a JUnit file that advsup wrote."""
    return path.is_file() and opens_with(path, JUNIT_OPENING)


def finished_runs(parent: Path = DEFAULT_PARENT) -> list[Path]:
    """The folders of finished runs under `parent`, oldest first."""
    summaries = sorted(
        parent.glob(f"*/{SUMMARY_FILE}"), key=lambda path: (path.stat().st_mtime, path)
    )
    return [path.parent for path in summaries]
