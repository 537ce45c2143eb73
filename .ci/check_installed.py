"""Checks an installed advsup for faults that the demo's exit status does not show.

python check_installed.py SOURCE_PACKAGE DEMO_RUN
"""

import ast
import json
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import advsup

INSTALLED = Path(advsup.__file__).parent
# The extras, and a module that only type checkers have.
OPTIONAL = {"textattack", "nltk", "stanza", "ray", "pytest", "_typeshed"}


def files(package: Path) -> set[Path]:
    return {
        path.relative_to(package)
        for path in package.rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def imported_libraries(path: Path) -> Iterator[str]:
    """Those inside functions too, most of which the demo never reaches."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.split(".")[0]


def faults(source: Path, run: Path) -> Iterator[str]:
    if not INSTALLED.is_relative_to(sys.prefix):
        yield f"advsup was imported from {INSTALLED}, outside the new environment."
    for path in sorted(files(source) - files(INSTALLED)):
        yield f"{path} was not installed. List it in setup.cfg."
    for path in sorted(INSTALLED.rglob("*.py")):
        for library in sorted(set(imported_libraries(path)) - OPTIONAL):
            if not find_spec(library):
                yield f"{path.relative_to(INSTALLED)} imports {library}. Add it to setup.cfg."

    summary = json.loads((run / "summary.json").read_text(encoding="utf-8"))
    if errors := summary["counts"]["errors"]:
        yield f"The demo had {errors} errors."
    for name in ("accuracy", "coverage", "verified_failure", "valid"):
        if not summary["metrics"][name]["value"]:
            yield f"The demo's {name} is zero or missing."


if __name__ == "__main__":
    sys.exit("\n".join(faults(*map(Path, sys.argv[1:]))) or None)
