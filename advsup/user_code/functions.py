"""A user's batch function, given as a Python object or named as `file.py:name`."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from advsup.credentials import masked
from advsup.data.examples import sample
from advsup.errors import AdvsupError
from advsup.isolation import RowError
from advsup.user_code.files import from_python_file

_TRIES_BEFORE_GIVING_UP = 16


def names_a_function(name: str) -> bool:
    return name.endswith(".py") or name.rpartition(":")[0].endswith(".py")


@dataclass
class UserFunction:
    """`role` is "paraphraser" or "check". `name` says which function it is in a run's settings."""

    function: Callable[[list[Any]], Any]
    name: str
    role: str
    _has_worked: bool = False

    @classmethod
    def load(cls, given: Any, role: str) -> Self:
        if not isinstance(given, str | Path):
            if isinstance(given, type) or not callable(given):
                raise AdvsupError(f"The {role} is of type {type(given).__name__}. Give a function.")
            return cls(given, str(getattr(given, "__name__", type(given).__name__)), role)
        file, _, attribute = str(given).rpartition(":")
        if not file.endswith(".py"):
            raise AdvsupError(f"Say which function of the file to use: --{role} {given}:name")
        path = Path(file).expanduser()
        found, neighbours = from_python_file(path, attribute, role)
        function = neighbours.around(cls.load(found, role).function)
        return cls(function, f"{path.name}:{attribute}@{neighbours.fingerprint(path)}", role)

    def __call__(self, items: Sequence[Any], wanted: str) -> list[Any]:
        """Give one result for each item. `wanted` tells the user what a result must be.

        If the function raises on some items only, that costs their rows and not the run.
        """
        if not items:
            return []
        found = self._try(items)
        if isinstance(found, RowError):
            alone = (self._try([one]) for one in sample(items, _TRIES_BEFORE_GIVING_UP, seed=0))
            if self._has_worked or not all(isinstance(one, RowError) for one in alone):
                raise found
            raise AdvsupError(f"On every input tried, {found}. Put that right, and run again.")
        if not isinstance(found, list):
            raise self.refusal(f"an object of type {type(found).__name__}", wanted)
        if len(found) != len(items):
            raise self.refusal(f"{len(found)} results for {len(items)} inputs", wanted)
        return found

    def _try(self, items: Sequence[Any]) -> Any:
        """What the function prints goes to standard error: standard output holds the results."""
        try:
            with redirect_stdout(sys.stderr):
                found = self.function(list(items))
                found = list(found) if is_list(found) else found
        except AdvsupError:
            raise
        except (Exception, SystemExit) as error:
            cause = masked(f"{type(error).__name__}: {error}")[:300]
            fault = RowError(f"the {self.role} {self.name} raised {cause}")
            fault.__cause__ = error
            return fault
        self._has_worked = True
        return found

    def refusal(self, returned: str, wanted: str) -> AdvsupError:
        return AdvsupError(
            f"The {self.role} {self.name} returned {returned}. It must return a list with {wanted}."
        )


def is_list(value: object) -> bool:
    """Whether it holds items in a fixed order, as a list, an array or a generator does."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set)
