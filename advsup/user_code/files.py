"""Python files and pickles. Both run code, so only one that the user named is ever opened."""

import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from advsup.errors import AdvsupError
from advsup.user_code.neighbours import FreshLoader, Neighbours

PICKLE_SUFFIXES = (".joblib", ".pkl", ".pickle")
_COMPRESSED = (".gz", ".bz2", ".xz", ".z")


def is_pickle(path: Path) -> bool:
    name = path.stem if path.suffix.lower() in _COMPRESSED else path.name
    return name.lower().endswith(PICKLE_SUFFIXES)


def from_python_file(path: Path, name: str, role: str = "model") -> tuple[object, Neighbours]:
    """Run the file, as importing it would. Make each later call through `Neighbours.around`."""
    if not path.is_file():
        raise AdvsupError(f"The {role} file {path} does not exist. Give --{role} file.py:name.")
    with _running(path, f"Run `python {path}` to see where.") as neighbours:
        # Its own name if that is free, so that a pickle can refer to the file's functions.
        is_free = path.stem.isidentifier() and neighbours.includes(path.stem)
        title = path.stem if is_free else f"advsup_model_{path.stem}"
        loader = FreshLoader(title, str(path.absolute()))
        spec: Any = importlib.util.spec_from_loader(title, loader)
        module = sys.modules[title] = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
        found = getattr(module, name, None)
    if found is None:
        raise AdvsupError(
            f"{path} has no function or {role} {name!r}. Define one, or name another."
        )
    return found, neighbours


def from_pickle(path: Path) -> tuple[object, Neighbours]:
    import joblib

    if not path.is_file():
        raise AdvsupError(f"The model file {path} does not exist. Check the path.")
    remedy = (
        "Use the library versions that saved it. If it needs functions or classes of your own, "
        "load it in a Python file that defines them, and give --model file.py:name."
    )
    with _running(path, remedy) as neighbours:
        return joblib.load(path), neighbours


@contextmanager
def _running(path: Path, remedy: str) -> Iterator[Neighbours]:
    neighbours = Neighbours(path.resolve().parent)
    try:
        with redirect_stdout(sys.stderr), neighbours.importable():
            yield neighbours
    except AdvsupError:
        raise
    except (Exception, SystemExit) as error:
        raise AdvsupError(
            f"Loading {path} raised {type(error).__name__}: {error}. {remedy}"
        ) from error
