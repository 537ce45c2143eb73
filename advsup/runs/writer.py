"""Writing a run folder, and going on with an unfinished one."""

import errno
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from advsup.access import PUBLIC, Access
from advsup.errors import AdvsupError
from advsup.files import is_scratch, write_text
from advsup.progress import notify
from advsup.runs.evaluation import ScoredPair
from advsup.runs.folder import (
    DEFAULT_PARENT,
    EXAMPLES_FILE,
    FORMAT,
    SUMMARY_FILE,
    Run,
    is_junit,
    outcome_file,
)
from advsup.runs.lines import LineFile, write_lines
from advsup.runs.records import Outcome

_STARTED_FILE = "settings.json"
_LOCK_FILE = ".lock"
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
# The settings that two runs must share for their rates to compare.
SIGNATURE_KEYS = (
    "dataset",
    "split",
    "source",
    "data",
    "parser",
    "top_k",
    "threshold",
    "budget",
    "keep",
    "check",
    "verdicts",
    "judge",
)


def signature(settings: dict[str, Any]) -> str:
    keys = (*SIGNATURE_KEYS, "paraphraser", "model", "seed", "version")
    return "|".join(f"{key}:{settings[key]}" for key in keys if key in settings)


def write_outcomes(path: Path, outcomes: Sequence[Outcome | ScoredPair]) -> None:
    write_lines(path, (outcome.to_json() for outcome in outcomes))


@dataclass(frozen=True)
class RunWriter:
    folder: Path
    command: str
    settings: dict[str, Any]
    started: float = field(default_factory=time.monotonic)

    @property
    def outcomes(self) -> LineFile[Any]:
        """Those that were appended, read from the file at each pass."""
        return outcome_file(self.folder / EXAMPLES_FILE, self.command)

    def finish(
        self, outcomes: Sequence[Outcome | ScoredPair] | None, results: dict[str, Any]
    ) -> Run:
        """`outcomes` replace those that were appended; None keeps them.

        The summary is written last: it marks the run as finished.
        """
        summary = {
            "format": FORMAT,
            "command": self.command,
            "settings": self.settings,
            "signature": signature(self.settings),
            "seconds": round(time.monotonic() - self.started, 1),
            **results,
        }
        if outcomes is None:
            self.outcomes.sync()
        else:
            write_outcomes(self.folder / EXAMPLES_FILE, outcomes)
        write_text(self.folder / SUMMARY_FILE, json.dumps(summary, indent=1) + "\n")
        (self.folder / _STARTED_FILE).unlink()
        return Run.read(self.folder)


@contextmanager
def open_run(
    command: str,
    settings: dict[str, Any],
    out: str | Path | None,
    started: float,
    find_unfinished: bool = True,
    access: Access = PUBLIC,
) -> Iterator[RunWriter]:
    """Lock `out`, or else the latest unfinished run with these settings, or else a new folder."""
    header = json.dumps({"format": FORMAT, "command": command, "settings": settings}, indent=1)
    if out:
        folder = Path(out).expanduser()
    else:
        folder = (_unfinished(header) if find_unfinished else None) or _new_folder(command)
    is_ours = not out or not folder.exists()
    _check_usable(folder, header)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with _locked(folder):
            _check_usable(folder, header)  # another run may have finished just before the lock
            access.restrict(folder)
            for path in folder.iterdir():
                if is_scratch(path) and path.is_file():
                    path.unlink()
            if (folder / _STARTED_FILE).exists():
                notify(f"Resuming {folder}")
            else:
                write_text(folder / _STARTED_FILE, header)
            try:
                yield RunWriter(folder, command, settings, started)
            finally:
                _clear_if_no_results(folder)
                access.restrict(folder)  # each file too, so that a copy of it stays closed
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise AdvsupError(
            f"There is no room to save the run in {folder} ({error.strerror}). What it saved is "
            "kept: free some space, then repeat the command."
        ) from error
    finally:
        if is_ours and folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / _LOCK_FILE, timeout=0)
    try:
        lock.acquire()
    except Timeout as error:
        raise AdvsupError(
            f"Another run is writing to {folder}. Wait, or choose another --out."
        ) from error
    try:
        yield
    finally:
        lock.release()
        (folder / _LOCK_FILE).unlink(missing_ok=True)


def _clear_if_no_results(folder: Path) -> None:
    """A run that stopped before it had any result must not block the corrected command."""
    paths = _contents(folder)
    if all(
        path.name == _STARTED_FILE or (path.is_file() and not path.stat().st_size) for path in paths
    ):
        for path in paths:
            path.unlink()


def _contents(folder: Path) -> list[Path]:
    """All but the lock and a JUnit file, which is written even for a run that stopped."""
    return [path for path in folder.iterdir() if path.name != _LOCK_FILE and not is_junit(path)]


def _has_header(folder: Path, header: str) -> bool:
    path = folder / _STARTED_FILE
    return path.is_file() and path.read_bytes() == header.encode()


def _unfinished(header: str) -> Path | None:
    folders = (path.parent for path in DEFAULT_PARENT.glob(f"*/{_STARTED_FILE}"))
    matching = [
        one for one in folders if _has_header(one, header) and not (one / SUMMARY_FILE).exists()
    ]
    return max(matching, key=lambda folder: folder.stat().st_mtime, default=None)


def _new_folder(command: str) -> Path:
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{command}"
    DEFAULT_PARENT.mkdir(exist_ok=True)
    folder, numbers = DEFAULT_PARENT / stem, count(2)
    while True:
        try:
            folder.mkdir()  # claims the name, if two runs start in the same second
        except FileExistsError:
            folder = DEFAULT_PARENT / f"{stem}-{next(numbers)}"
        else:
            return folder


def _check_usable(folder: Path, header: str) -> None:
    if (folder / SUMMARY_FILE).exists():
        raise AdvsupError(
            f"{folder} already holds a finished run. Choose another --out, or delete it."
        )
    if folder.is_file():
        raise AdvsupError(f"{folder} is a file, not a folder. Choose another --out.")
    # A run that was killed as it began leaves only its lock and half of its settings.
    others = folder.is_dir() and any(
        not (is_scratch(path) and _STARTED_FILE in path.name) for path in _contents(folder)
    )
    if others and not _has_header(folder, header):
        what = "a run with other settings" if (folder / _STARTED_FILE).exists() else "other files"
        raise AdvsupError(f"{folder} holds {what}. Choose another --out.")
