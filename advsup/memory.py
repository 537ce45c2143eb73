"""Remembering a batch function's answers within one process."""

from collections.abc import Callable, Hashable, MutableMapping, Sequence
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


def remembered(
    memory: MutableMapping[Key, Value],
    keys: Sequence[Key],
    function: Callable[[list[Key]], Sequence[Value]],
) -> list[Value]:
    """Give `function(keys)`, calling it at most once, on the distinct keys that `memory` lacks."""
    found = {key: memory[key] for key in keys if key in memory}
    if missing := [key for key in dict.fromkeys(keys) if key not in found]:
        found.update(zip(missing, function(missing), strict=True))
        memory.update({key: found[key] for key in missing})
    return [found[key] for key in keys]
