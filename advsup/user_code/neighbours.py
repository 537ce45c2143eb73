"""Giving each of a user's files the modules beside it, though Python keeps one for each name."""

import hashlib
import importlib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from advsup.files import file_hash

_NEVER_NEIGHBOURS = {*sys.stdlib_module_names, "__main__", "advsup"}
# These stay importable between calls, so that pickle can find a model's classes.
_left_modules: dict[str, ModuleType] = {}
_left_paths: set[str] = set()


class FreshLoader(SourceFileLoader):
    """Compiles the source each time, since cached bytecode misses an edit within one second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class Neighbours:
    """The modules in a folder, and in any that its code adds to `sys.path`.

    Each instance imports them anew. Installed libraries are shared, and win a clash of names.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._modules: dict[str, ModuleType] = {}
        self._paths = [str(folder)]
        self._outer_paths: list[str] = []
        self._verdicts: dict[str, bool] = {}
        importlib.invalidate_caches()

    def fingerprint(self, path: Path, *others: str) -> str:
        """Hash a file, what it has imported from the folder itself, and any other marks."""
        files = sorted(
            Path(file)
            for name, module in self._modules.items()
            if (file := getattr(module, "__file__", None))
            and file.startswith(str(self._folder / name.partition(".")[0]))
        )
        parts = [file_hash(one) for one in files if one.resolve() != path.resolve()]
        marks = " ".join([file_hash(path), *parts, *others])
        return hashlib.sha256(marks.encode()).hexdigest()[:12] if parts or others else marks

    def around(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap a function, so that what it imports while it runs is among these neighbours."""
        return partial(self._call, function)

    def _call(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        with self.importable():
            return function(*arguments, **options)

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Put these neighbours in the place of any other file's, and of the program's namesakes."""
        others = _take(lambda name: _left_modules.get(name) is sys.modules[name])
        _left_modules.clear()
        before = list(sys.path)
        self._outer_paths = [one for one in before if one not in _left_paths]
        sys.path[:] = self._outer_paths + [p for p in self._paths if p not in self._outer_paths]
        namesakes = _take(self.includes)
        sys.modules.update(self._modules)
        # Inside another file's call, that file's finder must not answer.
        outer_finders = [one for one in sys.meta_path if isinstance(one, Neighbours)]
        sys.meta_path[:] = [self, *(one for one in sys.meta_path if one not in outer_finders)]
        try:
            yield
        finally:
            self._adopt_added_paths()
            self._modules = _take(self.includes)
            sys.meta_path.remove(self)
            sys.meta_path[:0] = outer_finders
            if not outer_finders:
                _left_modules.update(others | self._modules)
            sys.modules.update(_left_modules | namesakes)
            _left_paths.update(one for one in self._paths if one not in before)
            hidden = before + self._paths if outer_finders else before
            sys.path[:] = before + [one for one in sys.path if one not in hidden]

    def includes(self, module: str) -> bool:
        """Whether a module of this name is a neighbour, or a part of one."""
        name = module.partition(".")[0]
        if name not in self._verdicts:
            self._verdicts[name] = name not in _NEVER_NEIGHBOURS and self._offers(name)
        return self._verdicts[name]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Python's import system asks this for each module that is not loaded yet."""
        self._adopt_added_paths()
        spec = PathFinder.find_spec(name, path or self._paths) if self.includes(name) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = FreshLoader(name, spec.loader.path)
        return spec

    def _adopt_added_paths(self) -> None:
        known = (*self._outer_paths, *self._paths)
        if added := [one for one in sys.path if one not in known and not _holds_libraries(one)]:
            self._paths = added + self._paths
            self._verdicts.clear()

    def _offers(self, name: str) -> bool:
        spec = PathFinder.find_spec(name, self._paths)
        if not spec or any(any(Path(one).glob(f"{name}-*.dist-info")) for one in self._paths):
            return False
        libraries = list(filter(_holds_libraries, sys.path))
        # A folder with no __init__.py gives way to a real package anywhere on the path.
        rival = PathFinder.find_spec(name, libraries if spec.origin else sys.path)
        return not (rival and rival.origin) and not PathFinder.find_spec(name, libraries)


def _holds_libraries(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)


def _take(is_wanted: Callable[[str], bool]) -> dict[str, ModuleType]:
    """Remove modules from `sys.modules`, except compiled ones, which cannot be loaded twice."""
    return {
        name: sys.modules.pop(name)
        for name in filter(is_wanted, list(sys.modules))
        if not isinstance(getattr(sys.modules[name], "__loader__", None), ExtensionFileLoader)
    }
