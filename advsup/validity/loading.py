"""Checks by name, or as Python functions."""

from typing import Any, TypeAlias

from advsup.errors import AdvsupError
from advsup.validity.check import ValidityCheck
from advsup.validity.protocol import Check

# A name, a function, or a `Check`.
CheckChoice: TypeAlias = Any


def load_check(choice: CheckChoice) -> Check:
    if isinstance(choice, Check):
        return choice
    if choice == "builtin":
        return ValidityCheck()
    raise AdvsupError(f"Unknown check {choice!r}. Choose builtin.")
