"""Switching dropout off while a torch model is asked, without importing torch."""

import gc
import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

# Enough for a function that calls a helper that uses an object that holds the module.
_DEPTH = 4


@contextmanager
def evaluating(modules: Iterable[Any]) -> Iterator[None]:
    """Switch to evaluation mode, and afterwards put each layer back in its own mode."""
    training = [one for one in modules if any(layer.training for layer in one.modules())]
    modes = {layer: layer.training for one in training for layer in one.modules()}
    try:
        for module in training:
            module.eval()
        yield
    finally:
        for module in training:
            module.train(modes[module])
        for layer, mode in modes.items():
            layer.training = mode


def modules_used_by(model: object) -> list[Any]:
    """Find the torch modules that a callable is, holds, or names among its variables."""
    if "torch" not in sys.modules:
        return []
    module_type = sys.modules["torch"].nn.Module
    found: list[Any] = []
    seen, level = {}, [model]
    for _ in range(_DEPTH + 1):
        fresh = {id(one): one for one in level if id(one) not in seen}
        seen.update(fresh)
        level = []
        for one in fresh.values():
            if issubclass(type(one), module_type):
                found.append(one)
            else:
                level += _parts(one)
    return found


def _parts(holder: Any) -> list[Any]:
    kind = type(holder)  # isinstance would wake a lazy proxy
    if issubclass(kind, partial):
        return [holder.func, *holder.args, *holder.keywords.values()]
    if kind.__name__ == "method":
        return [holder.__self__, holder.__func__]
    if kind.__name__ == "function":
        variables = [holder.__globals__.get(name) for name in _names(holder.__code__)]
        return [
            *variables,
            *gc.get_referents(*holder.__closure__ or ()),
            *(holder.__defaults__ or ()),
        ]
    if issubclass(kind, type | type(sys)):
        return []
    try:
        return list(object.__getattribute__(holder, "__dict__").values())
    except AttributeError:
        return []


def _names(code: Any) -> Iterator[str]:
    """Give the names that some code uses, with those in its comprehensions and lambdas."""
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _names(inner)
