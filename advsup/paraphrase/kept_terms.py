"""`--keep`: the terms that no candidate may lose, change or add."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self, TypeAlias

from advsup.data.lines import read_lines
from advsup.errors import AdvsupError

# Terms with commas between them, a list of terms, or a file with one on each line.
KeepChoice: TypeAlias = "str | Path | Sequence[str] | KeptTerms | None"
_FILE_NAME = re.compile(r"^[.~]*/|\.(?:txt|csv|tsv|lst)$", re.IGNORECASE)


@dataclass(frozen=True)
class KeptTerms:
    terms: tuple[str, ...] = ()

    @classmethod
    def read(cls, choice: KeepChoice) -> Self:
        if isinstance(choice, cls):
            return choice
        if isinstance(choice, Path) or (isinstance(choice, str) and _names_a_file(choice)):
            listed = _in_file(Path(choice).expanduser())
        elif isinstance(choice, str):
            listed = _parts(choice)
        elif isinstance(choice, list | tuple | set) and all(isinstance(it, str) for it in choice):
            listed = list(choice)
        elif choice is None:
            return cls()
        else:
            raise AdvsupError(f"keep is {choice!r:.80}. Give a list of terms, or a file of them.")
        terms = tuple(sorted({_plain(term) for term in listed} - {""}))
        if not terms and isinstance(choice, str | Path):
            raise AdvsupError(f"--keep {choice} holds no term. List some, or leave it out.")
        return cls(terms)

    @property
    def name(self) -> str:
        """Say which terms these are in a run's settings, without quoting them."""
        return f"{len(self.terms)}@{hashlib.sha256(ascii(self.terms).encode()).hexdigest()[:8]}"

    def are_kept(self, source: str, candidate: str) -> bool:
        return not self.terms or self._found(source) == self._found(candidate)

    def _found(self, text: str) -> Counter[str]:
        return Counter(self._pattern.findall(_plain(text)))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Match ahead, so that terms which overlap are all found, with any plural ending."""
        longest_first = sorted(self.terms, key=len, reverse=True)
        return re.compile(
            rf"(?<!\w)(?=((?:{'|'.join(map(re.escape, longest_first))})(?:e?s)?)(?!\w))"
        )


def _names_a_file(choice: str) -> bool:
    is_one_name = "," not in choice and len(choice) < 200
    return bool(_FILE_NAME.search(choice)) or (is_one_name and Path(choice).is_file())


def _in_file(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            return [term for line in read_lines(path, file) for term in _parts(line)]
    except OSError as error:
        raise AdvsupError(
            f"Cannot read the terms to keep from {path} ({error.strerror}). Check the path."
        ) from error


def _parts(line: str) -> list[str]:
    return [part.strip().strip('"') for part in re.split(r"[,;\t\r]", line)]


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").casefold().split())
