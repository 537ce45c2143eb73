"""Python files and pickles. Both run code, so only one that the user named is ever opened."""

import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from advsup.errors import AdvsupError

PICKLE_SUFFIXES = (".joblib", ".pkl", ".pickle")
_COMPRESSED = (".gz", ".bz2", ".xz", ".z")
_RUN_BY_US: set[str] = set()


def is_pickle(path: Path) -> bool:
    name = path.stem if path.suffix.lower() in _COMPRESSED else path.name
    return name.lower().endswith(PICKLE_SUFFIXES)


def from_python_file(path: Path, name: str) -> object:
    """Runs the file, as importing it would."""
    spec = importlib.util.spec_from_file_location(_module_name(path), path)
    if not path.is_file() or not spec or not spec.loader:
        raise AdvsupError(f"The model file {path} does not exist. Give --model file.py:name.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    _RUN_BY_US.add(spec.name)
    with _running(path, f"Run `python {path}` to see where."):
        # Compiled afresh: cached bytecode misses an edit made within the same second.
        exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
        found = getattr(module, name, None)
    if found is None:
        raise AdvsupError(
            f"{path} has no function or model {name!r}. "
            "Define one, such as a function from a list of texts to a list of labels."
        )
    return found


def _module_name(path: Path) -> str:
    """Its own if that is free, so that a pickle can refer to the file's functions."""
    name = path.stem
    if name in _RUN_BY_US:
        return name
    if name.isidentifier() and name not in sys.modules:
        spec = importlib.util.find_spec(name)
        if not spec or (spec.origin and Path(spec.origin).resolve() == path.resolve()):
            return name
    return f"advsup_model_{name}"


def from_pickle(path: Path) -> object:
    import joblib

    if not path.is_file():
        raise AdvsupError(f"The model file {path} does not exist. Check the path.")
    remedy = (
        "Use the library versions that saved it. If it needs functions or classes of your own, "
        "load it in a Python file that defines them, and give --model file.py:name."
    )
    with _running(path, remedy):
        return joblib.load(path)


@contextmanager
def _running(path: Path, remedy: str) -> Iterator[None]:
    folder = str(path.resolve().parent)
    if folder not in sys.path:
        sys.path.append(folder)  # so that it can import its neighbours
    try:
        with redirect_stdout(sys.stderr):
            yield
    except AdvsupError:
        raise
    except (Exception, SystemExit) as error:
        raise AdvsupError(
            f"Loading {path} raised {type(error).__name__}: {error}. {remedy}"
        ) from error
