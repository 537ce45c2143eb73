"""Checks by name, or as Python functions."""

from collections.abc import Callable
from typing import Any, TypeAlias

from advsup.errors import AdvsupError
from advsup.user_code.functions import UserFunction, names_a_function
from advsup.validity.chat import ChatCheck
from advsup.validity.check import ValidityCheck
from advsup.validity.entailment import EntailmentCheck
from advsup.validity.function import FunctionCheck
from advsup.validity.protocol import Check
from advsup.validity.unchecked import NoCheck

# A name, a function, or a `Check`.
CheckChoice: TypeAlias = Any

# How each is spelled. What follows a colon is the check's one argument.
CHECKS: dict[str, Callable[..., Check]] = {
    "builtin": ValidityCheck,
    "builtin:FOLDER": ValidityCheck,
    "none": NoCheck,
    "hf:NAME": EntailmentCheck,
    "chat:MODEL@URL": ChatCheck,
}


def load_check(choice: CheckChoice) -> Check:
    """Refuse a wrong name now, and leave any weights until there is a pair to check."""
    if isinstance(choice, Check) and not isinstance(choice, type):
        return FunctionCheck(UserFunction(choice.check, str(choice.name), "check"))
    if isinstance(choice, str) and not names_a_function(choice):
        kind, colon, argument = choice.partition(":")
        for spelling, make in CHECKS.items():
            if spelling.partition(":")[:2] == (kind, colon):
                return make(argument) if colon else make()
        raise AdvsupError(f"Unknown check {choice!r}. Choose {', '.join(CHECKS)} or file.py:name.")
    return FunctionCheck(UserFunction.load(choice, "check"))
