"""Starting a Ray cluster, joining one, or using the caller's session."""

import logging
import os
import signal
import socket
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from urllib.parse import urlsplit

import ray

from advsup.errors import AdvsupError

LOCAL, AUTO = "local", "auto"
_CONNECT_SECONDS = 5
_HOW_TO_JOIN = (
    "Run the command on one of the cluster's nodes, with --ray auto or the HOST:PORT that "
    "`ray start --head` printed. --ray alone starts a cluster on this machine."
)
# Ray would try twenty times to reach an address that is open but is not a cluster.
_JOINING = {"RAY_gcs_server_port_wait_time_s": "1", "RAY_py_gcs_connect_timeout_s": "5"}
# Ray's core prints a harmless error for every actor pool of Ray Data.
_QUIET = {"RAY_BACKEND_LOG_LEVEL": "fatal"}


def check_address(address: str) -> None:
    """Fails in seconds, and before any model is loaded."""
    if ray.is_initialized():
        _check_open_session(address)
    elif "://" in address:
        raise AdvsupError(f"Ray Data cannot run through {address}. {_HOW_TO_JOIN}")
    elif address not in (LOCAL, AUTO):
        try:
            parts = urlsplit(f"//{address}")
            if not parts.hostname or not parts.port:
                raise ValueError("it is not HOST:PORT")
            socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
        except (OSError, ValueError) as error:
            raise _unreachable(address, error) from error


def _check_open_session(address: str) -> None:
    current = ray.get_runtime_context().gcs_address
    if address not in (LOCAL, AUTO, current):
        raise AdvsupError(
            f"This process is connected to Ray at {current}, not {address}. "
            "Pass ray=True to use that cluster, or call ray.shutdown() first."
        )


@contextmanager
def session(address: str) -> Iterator[None]:
    """A session that is open already is used, and left open."""
    with ExitStack() as stack:
        stack.enter_context(_logs_only_in_files())
        if not ray.is_initialized():
            stack.enter_context(_hooks_restored())
            stack.enter_context(redirect_stdout(sys.stderr))  # where Ray reports a dead worker
            stack.callback(ray.shutdown)
            with _variables({} if _is_debugging() else _unless_set(_QUIET)):
                if address == LOCAL:
                    _start()
                else:
                    _join(address)
        yield


def _start() -> None:
    with _variables({"RAY_USAGE_STATS_ENABLED": "0"}):
        ray.init(LOCAL, include_dashboard=False, configure_logging=False, log_to_driver=False)


def _join(address: str) -> None:
    try:
        with _variables(_unless_set(_JOINING)):
            ray.init(address, configure_logging=False, log_to_driver=False)
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise _unreachable(address, error) from error


def _unreachable(address: str, error: Exception) -> AdvsupError:
    cause = textwrap.shorten(str(error), 300).rstrip(".")
    return AdvsupError(f"Cannot join a Ray cluster at {address!r} ({cause}). {_HOW_TO_JOIN}")


def _is_debugging() -> bool:
    return bool(os.environ.get("ADVSUP_DEBUG"))


def _unless_set(values: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in values.items() if name not in os.environ}


@contextmanager
def _variables(values: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(before)


@contextmanager
def _hooks_restored() -> Iterator[None]:
    """ray.init replaces them, and ray.shutdown does not put them back."""
    on_error, on_terminate = sys.excepthook, signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        sys.excepthook = on_error
        if on_terminate is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_terminate)


@contextmanager
def _logs_only_in_files() -> Iterator[None]:
    """Ray logs a traceback for each fault that is then retried, or reported in one line."""
    handlers = [*logging.getLogger("ray").handlers, *logging.getLogger("ray.data").handlers]
    consoles = [one for one in handlers if type(one).__name__ == "PlainRayHandler"]

    def is_wanted(_: logging.LogRecord) -> bool:
        return _is_debugging()

    for console in consoles:
        console.addFilter(is_wanted)
    try:
        yield
    finally:
        for console in consoles:
            console.removeFilter(is_wanted)
