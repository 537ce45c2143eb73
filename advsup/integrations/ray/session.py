"""Starts a Ray cluster, joins one, or uses the caller's session."""

import logging
import os
import signal
import socket
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial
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


def check_address(address: str) -> None:
    """Refuse an address that cannot be joined, within seconds and before any model is loaded."""
    if ray.is_initialized():
        _check_open_session(address)
    elif "://" in address:
        raise AdvsupError(f"advsup cannot run through {address}. {_HOW_TO_JOIN}")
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
    """Connect to Ray for the block. A session that is open already is used, and left open."""
    with ExitStack() as stack:
        if not ray.is_initialized():
            stack.enter_context(_hooks_restored())
            stack.enter_context(redirect_stdout(sys.stderr))  # where Ray reports a dead worker
            stack.callback(ray.shutdown)
            _connect(address)
        yield


def _connect(address: str) -> None:
    level = logging.INFO if os.environ.get("ADVSUP_DEBUG") else logging.ERROR
    init = partial(ray.init, address, logging_level=level, log_to_driver=False)
    if address == LOCAL:
        with _variables({"RAY_USAGE_STATS_ENABLED": "0"}):
            init(include_dashboard=False)
        return
    try:
        with _variables({name: it for name, it in _JOINING.items() if name not in os.environ}):
            init()
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise _unreachable(address, error) from error


def _unreachable(address: str, error: Exception) -> AdvsupError:
    cause = textwrap.shorten(str(error), 300).rstrip(".")
    return AdvsupError(f"Cannot join a Ray cluster at {address!r} ({cause}). {_HOW_TO_JOIN}")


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
    """Put back the exception hook and SIGTERM handler, which ray.shutdown leaves as Ray's."""
    on_error, on_terminate = sys.excepthook, signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        sys.excepthook = on_error
        if on_terminate is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_terminate)
