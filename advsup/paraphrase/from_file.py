"""Paraphrases read from a table that another tool, or a person, wrote."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from advsup.data.grid import ReadOptions, Table
from advsup.data.tables import read_table
from advsup.files import file_hash
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.protocol import Paraphraser
from advsup.paraphrase.steps import aligned_step
from advsup.syntax.template import Template
from advsup.text.detokenise import detokenise
from advsup.text.penn import unescape

_QUOTES = str.maketrans("", "", "\"'`‘’“”")
_TOKENISED = re.compile(r" (?:[,.;!?]|n't|'s|-[lr]rb-)(?: |$)", re.IGNORECASE)


def read_paraphrase_table(path: Path) -> Table:
    return read_table(path, ReadOptions({"source", "paraphrase", "status"}))


def source_key(text: str) -> str:
    """A key that ignores case, spacing and Penn escapes, of which the spelling of quotes is one."""
    return "".join(unescape(text).lower().translate(_QUOTES).split())


class FileParaphraser(Paraphraser):
    """Offers the `paraphrase` cell of each row whose `source` cell is the text."""

    keeps_damaged = True

    def __init__(self, path: Path, table: Table, title: str) -> None:
        self.name = f"file:{title}@{file_hash(path)}"
        self._rows: dict[str, list[str]] = {}
        for source, text in zip(table.column("source"), table.column("paraphrase"), strict=True):
            self._rows.setdefault(source_key(source), []).append(text.strip())

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        return [
            [_candidate(text, row) for row in self._rows.get(source_key(text), []) if row]
            for text in texts
        ]

    def unmatched_rows(self, texts: Iterable[str]) -> int:
        keys = set(map(source_key, texts))
        return sum(len(rows) for key, rows in self._rows.items() if key not in keys)


def _candidate(source: str, text: str) -> Candidate:
    """A tool that was given tokens writes tokens. Their spacing is no part of its attack."""
    if _TOKENISED.search(text) and not _TOKENISED.search(source):
        text = detokenise(text)
    return Candidate.of(text, [aligned_step("file", source, text)])
