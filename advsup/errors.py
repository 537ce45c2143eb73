"""The error that users see."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from advsup.credentials import masked


class AdvsupError(Exception):
    """Bad input or a missing resource. The message names the cause and the remedy."""

    def __init__(self, message: object = "") -> None:
        super().__init__(masked(str(message)))


@contextmanager
def stored(path: object, remedy: str, *faults: type[Exception]) -> Iterator[None]:
    """Read something that was saved. A lost file or a missing or mistyped field names `path`."""
    faults += (OSError, KeyError, ValueError, TypeError, AttributeError)
    try:
        yield
    except PermissionError as error:
        raise AdvsupError(f"{path} may not be read. Ask its owner for access.") from error
    except faults as error:
        raise AdvsupError(f"{path} is missing or damaged ({error!r:.200}). {remedy}") from error


def check_format(origin: object, found: int, newest: int) -> None:
    """Refuse something stored in a later format than this version writes."""
    if found > newest:
        raise AdvsupError(f"{origin} is from a newer advsup. Upgrade advsup to open it.")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra supplies it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise AdvsupError(
            f"Cannot import {module} ({error}). "
            f"Install it by running, in the advsup checkout: pip install '.[{extra}]'"
        ) from error
