"""Results that a run works out once, and finds again when it resumes."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from advsup.progress import progress
from advsup.runs.lines import LineFile

Key = TypeVar("Key")
Value = TypeVar("Value")
_CHUNK = 512


class Memo(Generic[Key, Value]):
    """A batch function whose answers are appended to a JSON Lines file."""

    def __init__(
        self,
        path: Path,
        title: str,
        function: Callable[[Sequence[Key]], Sequence[Value]],
        to_json: Callable[[Value], Any],
        from_json: Callable[[Any], Value],
    ) -> None:
        self._title, self._function, self._to_json = title, function, to_json
        self._file = LineFile(path, json.loads)
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file.mend()
        self._known = {key: from_json(value) for key, value in self._file}

    def __call__(self, keys: Sequence[Key]) -> list[Value]:
        spelled = {json.dumps(key): key for key in keys}
        missing = [name for name in spelled if name not in self._known]
        if len(missing) > _CHUNK:
            with progress(self._title, len(missing)) as advance:
                for start in range(0, len(missing), _CHUNK):
                    advance(self._learn(missing[start : start + _CHUNK], spelled))
        elif missing:
            self._learn(missing, spelled)
        return [self._known[json.dumps(key)] for key in keys]

    def _learn(self, names: Sequence[str], keys: dict[str, Key]) -> int:
        found = dict(zip(names, self._function([keys[name] for name in names]), strict=True))
        self._file.append(json.dumps([name, self._to_json(value)]) for name, value in found.items())
        self._known |= found
        return len(names)
