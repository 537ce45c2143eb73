"""Paraphrases that another tool made, read from a table."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from advsup.data.tables import read_table
from advsup.files import file_hash
from advsup.paraphrase.protocol import Candidate
from advsup.syntax.template import Template
from advsup.text.detokenise import detokenise
from advsup.text.penn import unescape

_QUOTES = str.maketrans("", "", "\"'`‘’“”")


def _key(text: str) -> str:
    """Ignores case, spacing and Penn escapes, of which the spelling of quotes is one."""
    return "".join(unescape(text).lower().translate(_QUOTES).split())


class FileParaphraser:
    def __init__(self, path: Path) -> None:
        table = read_table(path)
        sources, paraphrases = table.column("source"), table.column("paraphrase")
        self.name = f"file:{path.name}@{file_hash(path)}"
        self._rows: dict[str, list[str]] = {}
        for source, paraphrase in zip(sources, paraphrases, strict=True):
            # A tool that was given tokens writes tokens. Their spacing is no part of its attack.
            tokenised = any(mark in source for mark in (" ,", " .", " 's", " n't"))
            spelled = detokenise(paraphrase) if tokenised else paraphrase.strip()
            self._rows.setdefault(_key(source), []).append(spelled)

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        return [
            [Candidate(found, None, "file") for found in self._rows.get(_key(text), []) if found]
            for text in texts
        ]

    def unmatched_rows(self, texts: Iterable[str]) -> int:
        keys = set(map(_key, texts))
        return sum(len(rows) for key, rows in self._rows.items() if key not in keys)
