"""Paraphrases read from a table that another tool made, or from the failures of a run."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from advsup.data.grid import ReadOptions
from advsup.data.tables import read_table
from advsup.files import file_hash
from advsup.paraphrase.protocol import Candidate
from advsup.paraphrase.saved_failures import (
    FAILURES_FILE,
    SavedFailure,
    file_of_run,
    holds_failures,
    nothing_to_replay,
    read_failures,
)
from advsup.syntax.template import Template
from advsup.text.detokenise import detokenise
from advsup.text.penn import unescape

_QUOTES = str.maketrans("", "", "\"'`‘’“”")
_TOKENISED = re.compile(r" (?:[,.;!?]|n't|'s|-[lr]rb-)(?: |$)", re.IGNORECASE)


def source_key(text: str) -> str:
    """Ignores case, spacing and Penn escapes, of which the spelling of quotes is one."""
    return "".join(unescape(text).lower().translate(_QUOTES).split())


def _spelled_like(text: str, paraphrase: str) -> str:
    """A tool that was given tokens writes tokens. Their spacing is no part of its attack."""
    only_paraphrase_is_tokenised = _TOKENISED.search(paraphrase) and not _TOKENISED.search(text)
    return detokenise(paraphrase) if only_paraphrase_is_tokenised else paraphrase


class FileParaphraser:
    """`failures` and `labels` are empty unless the file is a run's."""

    def __init__(self, path: Path) -> None:
        self.title = path.resolve().name
        path = file_of_run(path) if path.is_dir() else path
        self.path = path
        if path.name == FAILURES_FILE and path.is_file() and not path.stat().st_size:
            raise nothing_to_replay(path)
        table = read_table(path, ReadOptions({"source", "paraphrase", "status"}))
        self.name = f"file:{self.title}@{file_hash(path)}"
        self.failures, self.labels = read_failures(table) if holds_failures(table) else ([], [])
        self._saved: dict[str, list[SavedFailure]] = {}
        for failure in self.failures:
            self._saved.setdefault(source_key(failure.source), []).append(failure)
        self._rows: dict[str, list[str]] = {}
        if not self.failures:
            for source, text in zip(
                table.column("source"), table.column("paraphrase"), strict=True
            ):
                self._rows.setdefault(source_key(source), []).append(text.strip())

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        return [self._candidates(text) for text in texts]

    def _candidates(self, text: str) -> list[Candidate]:
        if self.failures:
            return [Candidate(one.paraphrase, one.template, "file") for one in self.saved_for(text)]
        rows = self._rows.get(source_key(text), [])
        return [Candidate(_spelled_like(text, row), None, "file") for row in rows if row]

    def saved_for(self, text: str) -> list[SavedFailure]:
        """Those of this very text or, if there are none, of one that is spelled differently."""
        found = self._saved.get(source_key(text), [])
        return [failure for failure in found if failure.source == text] or found

    def unmatched_rows(self, texts: Iterable[str]) -> int:
        keys = set(map(source_key, texts))
        return sum(
            len(rows) for key, rows in (self._saved or self._rows).items() if key not in keys
        )
