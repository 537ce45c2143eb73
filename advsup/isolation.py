"""Keeping a fault on one text from costing the others in its batch."""

import os
import traceback
from collections.abc import Callable, Sequence
from typing import TypeVar

from advsup.errors import AdvsupError
from advsup.progress import notify

Item = TypeVar("Item")
Result = TypeVar("Result")
# These are faults of the whole run, such as a missing model or a full disk.
_OF_THE_RUN = (AdvsupError, OSError, MemoryError, ImportError)


class RowError(Exception):
    """A fault of a user's function on some rows. Its message is fit to be stored."""


def isolating(
    work: Callable[[Sequence[Item]], Sequence[Result]],
    items: Sequence[Item],
    instead: Callable[[Item, str], Result],
) -> list[Result]:
    """`work(items)`, with `instead(item, cause)` in the place of an item on which it raises.

    A batch that raises is halved until the items at fault stand alone.
    """
    try:
        return list(work(items))
    except _OF_THE_RUN:
        raise
    except Exception as error:
        if not items:
            raise
        if len(items) == 1:
            if os.environ.get("ADVSUP_DEBUG"):
                for line in traceback.format_exc().splitlines():
                    notify(line)
            # Only the type of our own error: its message may quote the text, or a secret.
            ours = f"advsup raised {type(error).__name__} on this text (ADVSUP_DEBUG=1 shows where)"
            return [instead(items[0], str(error) if isinstance(error, RowError) else ours)]
    half = len(items) // 2
    return isolating(work, items[:half], instead) + isolating(work, items[half:], instead)
