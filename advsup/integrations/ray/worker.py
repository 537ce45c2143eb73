"""The actor that works on chunks, and what it is sent and sends back.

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

from ray import cloudpickle

cloudpickle.register_pickle_by_value(sys.modules[__name__])


@dataclass(frozen=True, repr=False)  # the variables and the model's URL may hold credentials
class Assignment:
    """Holds the pickled work, and what a worker needs in order to load what the command loaded."""

    work: bytes
    advsup: str
    import_paths: list[str]
    variables: dict[str, str]

    @classmethod
    def of(cls, work: Callable[[Any], Any]) -> "Assignment":
        from advsup.errors import AdvsupError

        try:
            pickled = cloudpickle.dumps(work)
        except Exception as error:
            raise AdvsupError(
                f"The model, paraphraser or check cannot be sent to Ray's workers ({error}). "
                "Build it in a Python file, and give file.py:name."
            ) from error
        libraries = (sys.prefix, sys.base_prefix)
        paths = [os.path.abspath(path) for path in sys.path if not path.startswith(libraries)]
        variables = {name: it for name, it in os.environ.items() if name.startswith("ADVSUP_")}
        return cls(pickled, _installed_advsup(), paths, variables)


@dataclass(frozen=True)
class Reply:
    """Holds a chunk's result or error. Ray would wrap a raised error in its own, and log it."""

    result: Any
    error: BaseException | None
    printed: str

    def open(self) -> Any:
        """Show what the worker printed, then give its result or raise its error."""
        from advsup.progress import notify

        for line in self.printed.splitlines():
            notify(line)
        if self.error is not None:
            raise self.error
        return self.result


class Worker:
    """Loads the models once, and then works on one chunk at a time."""

    def load(self, assignment: Assignment, device: str, threads: int) -> str | None:
        """Load the work, or else give the reason that this node cannot do it."""
        refusal = f"The Ray node {socket.gethostname()} cannot work."
        if (installed := _installed_advsup()) != assignment.advsup:
            return (
                f"{refusal} It has {installed}, but the command runs {assignment.advsup}. "
                "Install the same advsup on every node."
            )
        os.environ.update(assignment.variables)
        sys.path += [path for path in assignment.import_paths if path not in sys.path]
        # Or each worker would start a thread for every core of its node.
        for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"):
            os.environ[name] = str(threads)
        from advsup.errors import AdvsupError
        from advsup.neural.devices import using

        self._printed, self._for_life = io.StringIO(), ExitStack()
        try:
            self._for_life.enter_context(using(device))
            self._work = pickle.loads(assignment.work)
        except (Exception, SystemExit) as error:
            cause = error if isinstance(error, AdvsupError) else f"{type(error).__name__}: {error}."
            return (
                f"{refusal} {cause} Nothing is copied to the nodes: each needs the same libraries, "
                "and the same files at the same paths. Relative ones start at the command's folder."
            )
        return None

    def reply(self, number: int, chunk: Any) -> tuple[int, Reply]:
        self._printed.seek(0)
        self._printed.truncate()
        try:
            with redirect_stdout(self._printed), redirect_stderr(self._printed):
                return number, Reply(self._work(chunk), None, self._printed.getvalue())
        except BaseException as error:
            return number, Reply(None, _sendable(error), self._printed.getvalue())


def _installed_advsup() -> str:
    """Give the version and a hash of the code and weights: two checkouts may share a version."""
    try:
        import advsup
    except ImportError:
        return "no advsup"
    digest = hashlib.sha256()
    for path in sorted(Path(advsup.__path__[0]).rglob("[!.]*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return f"advsup {getattr(advsup, '__version__', '?')} ({digest.hexdigest()[:12]})"


def _sendable(error: BaseException) -> BaseException:
    """Copy an error, with its traceback as a note. Not every exception survives pickling."""
    try:
        copy = pickle.loads(cloudpickle.dumps(error))
    except Exception:
        copy = RuntimeError(f"{type(error).__name__}: {error}")
    copy.add_note("".join(["In the Ray worker:\n", *traceback.format_exception(error)]))
    return copy
