"""Messages and progress bars, on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from advsup.credentials import masked
from advsup.text.printable import printable

_SECONDS_BETWEEN_LOG_LINES = 30


class Advance(Protocol):
    def __call__(self, amount: int = 1, note: str = "") -> None: ...


def notify(message: str) -> None:
    """One line. It may quote a user's text, so control characters are spelled out."""
    print(printable(masked(message)), file=sys.stderr, flush=True)


@contextmanager
def progress(title: str, total: int, done: int = 0, transient: bool = False) -> Iterator[Advance]:
    """A live bar in a terminal; in a log, a line every half minute."""
    console = Console(stderr=True)
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[note]}", markup=False),
        console=console,
        redirect_stdout=False,
        transient=transient,
    )
    task = bar.add_task(title, total=total, completed=done, note="")
    last_line = time.monotonic()

    def advance(amount: int = 1, note: str = "") -> None:
        nonlocal last_line
        bar.update(task, advance=amount, note=note)
        if not console.is_terminal and time.monotonic() - last_line > _SECONDS_BETWEEN_LOG_LINES:
            last_line = time.monotonic()
            notify(f"{title} {bar.tasks[0].completed:.0f}/{total} {note}".rstrip())

    with bar if console.is_terminal else nullcontext():
        yield advance
