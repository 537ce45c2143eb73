"""The defaults for a command's options that `pyproject.toml` holds under `[tool.advsup]`."""

import tomllib
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from advsup.errors import AdvsupError
from advsup.progress import notify

# Only the working folder's is read, since it may name code to run.
FILE = Path("pyproject.toml")
COMMANDS = ("attack", "augment")


def project_defaults(command: str, options: Mapping[str, Collection[str]]) -> dict[str, Any]:
    """`options` names those of each command. A command's own table overrules the shared one."""
    table = _table()
    own = _keyed(table.get(command, {}), options[command], f"tool.advsup.{command}")
    shared = {key: value for key, value in table.items() if key not in COMMANDS}
    every = {name for names in options.values() for name in names}
    found = _keyed(shared, every, "tool.advsup") | own
    found = {key: value for key, value in found.items() if key in options[command]}
    if found:
        notify(f"Settings from {FILE.absolute()}: {', '.join(found)}. Flags override them.")
    return found


def _table() -> dict[str, Any]:
    if not FILE.is_file() or b"advsup" not in FILE.read_bytes():
        return {}
    try:
        table = (
            tomllib.loads(FILE.read_text(encoding="utf-8-sig")).get("tool", {}).get("advsup", {})
        )
        return dict(table)
    except (ValueError, TypeError, AttributeError) as error:
        raise AdvsupError(
            f"Cannot read {FILE} as TOML in UTF-8 ({error}). Put that right."
        ) from error


def _keyed(table: Any, names: Collection[str], title: str) -> dict[str, Any]:
    """Spell each key and value as the command line would."""
    if not isinstance(table, dict):
        raise AdvsupError(f"{title} in {FILE} is no table. Write it as [{title}].")
    found: dict[str, Any] = {}
    for key, value in table.items():
        if (name := key.replace("-", "_")) not in names:
            close = get_close_matches(name, names, 1)
            remedy = f"Did you mean {close[0].replace('_', '-')}?" if close else "See --help."
            raise AdvsupError(f"[{title}] in {FILE} has the unknown option {key!r}. {remedy}")
        if isinstance(value, dict):
            value = [f"{a}={b}" for a, b in value.items()]
        if name == "ray" and isinstance(value, bool):
            found[name] = "local" if value else None
        elif name == "measure_on":
            found[name] = value if isinstance(value, list) else [value]
        else:
            found[name] = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return found
