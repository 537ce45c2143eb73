"""Training settings from a TOML file."""

import math
import tomllib
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from advsup.errors import AdvsupError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Settings = TypeVar("Settings", bound="DataclassInstance")


def apply_recipe(defaults: Settings, path: str | Path | None) -> Settings:
    """Give the default settings, changed by whatever the recipe file sets."""
    if path is None:
        return defaults
    try:
        return apply_values(defaults, tomllib.loads(Path(path).read_text(encoding="utf-8-sig")))
    except (OSError, ValueError) as error:
        raise AdvsupError(
            f"Cannot use the recipe {path}: {error}. See recipes/ for examples."
        ) from error


def apply_values(defaults: Settings, values: dict[str, Any]) -> Settings:
    """Change the settings, and raise ValueError for a name or a value that does not suit them."""
    known = [field.name for field in fields(defaults)]
    changes = {}
    for name, value in values.items():
        if name not in known:
            raise ValueError(f"{name!r} is not one of its settings ({', '.join(known)})")
        default = getattr(defaults, name)
        if is_dataclass(default) and isinstance(value, dict):
            value = apply_values(default, value)  # type: ignore[type-var]
        elif (type(default), type(value)) in {(tuple, list), (float, int)}:
            value = type(default)(value)
        if type(value) is not type(default):
            raise ValueError(f"{name} must be of the same kind as its default, {default!r}")
        if isinstance(value, int | float) and not 0 <= value < math.inf:
            raise ValueError(f"{name} must not be negative or infinite")
        changes[name] = value
    return replace(defaults, **changes)
