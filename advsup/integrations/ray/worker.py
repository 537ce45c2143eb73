"""The actor that works on chunks.

It travels by value and imports advsup late, so a node with no advsup, or another, can say so.
"""

import hashlib
import io
import os
import pickle
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow
import ray
from ray import cloudpickle

cloudpickle.register_pickle_by_value(sys.modules[__name__])

_MOST_DEATHS_IN_A_ROW = 3


@dataclass(frozen=True, repr=False)  # the variables and the model's URL may hold credentials
class Assignment:
    """The pickled `work`, and what it needs to find what the command finds."""

    work: bytes
    advsup: str
    import_paths: list[str]
    variables: dict[str, str]


class Actor:
    """What Ray Data calls. Ray restarts it without end, so the feed counts its deaths."""

    def __init__(self, feed: Any, device: str, threads: int) -> None:
        context = ray.get_runtime_context()
        self._feed, self._name = feed, context.get_actor_id()
        deaths = ray.get(feed.enrol_worker.remote(self._name, context.current_actor))
        self._worker = Worker(ray.get(feed.assignment.remote()), device, threads, deaths)

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        replies = [self._worker.reply(**row) for row in batch.to_pylist()]
        self._feed.worked.remote(self._name)
        return pyarrow.Table.from_pylist(replies)


class Worker:
    """Loads the models once. Errors are returned, since Ray would wrap them in its own."""

    def __init__(self, assignment: Assignment, device: str, threads: int, deaths: int) -> None:
        self._printed, self._for_life = io.StringIO(), ExitStack()
        self._load_error: bytes | None = None
        try:
            if deaths >= _MOST_DEATHS_IN_A_ROW:
                raise Unfit(
                    f"A worker died {deaths} times in a row. Either the model crashes it, or "
                    "memory is short: then set ADVSUP_RAY_WORKERS lower, and repeat the command."
                )
            self._work = self._load(assignment, device, threads)
        except BaseException as error:
            self._load_error = _pack(error)

    def _load(self, assignment: Assignment, device: str, threads: int) -> Callable[[Any], Any]:
        if (installed := installed_advsup()) != assignment.advsup:
            raise Unfit(
                f"It has {installed}, but the command runs {assignment.advsup}. "
                "Install the same advsup on every node."
            )
        os.environ.update(assignment.variables)
        sys.path += [path for path in assignment.import_paths if path not in sys.path]
        from advsup.neural.devices import using

        _limit_threads(threads)
        self._for_life.enter_context(using(device))
        return pickle.loads(assignment.work)

    def reply(self, number: int, chunk: bytes) -> dict[str, Any]:
        status, value = "not loaded", self._load_error
        if not value:
            try:
                with redirect_stdout(self._printed), redirect_stderr(self._printed):
                    status, value = "done", cloudpickle.dumps(self._work(pickle.loads(chunk)))
            except BaseException as error:
                status, value = "failed", _pack(error)
        printed = self._printed.getvalue().encode(errors="backslashreplace")
        self._printed.seek(0)
        self._printed.truncate()
        reply = {"number": number, "status": status, "value": value, "printed": printed}
        return reply | {"node": socket.gethostname()}


def installed_advsup() -> str:
    """The version, with a hash of the code and weights: two checkouts may share a version."""
    try:
        import advsup
    except ImportError:
        return "no advsup"
    digest = hashlib.sha256()
    for path in sorted(Path(advsup.__path__[0]).rglob("[!.]*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return f"advsup {getattr(advsup, '__version__', '?')} ({digest.hexdigest()[:12]})"


def _limit_threads(threads: int) -> None:
    """Or each worker would start a thread for every core of its node."""
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ[name] = str(threads)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(threads)


class Unfit(Exception):
    """Why a node cannot work. It is not an AdvsupError, which the node may lack."""


def _pack(error: BaseException) -> bytes:
    """The error, with its traceback as a note. Not every exception survives pickling."""
    note = "".join(["In the Ray worker:\n", *traceback.format_exception(error)])
    try:
        copy = pickle.loads(cloudpickle.dumps(error))
    except Exception:
        copy = RuntimeError(f"{type(error).__name__}: {error}")
    copy.add_note(note)
    return cloudpickle.dumps(copy)
