"""Paraphrases that another tool made, read from a table."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from advsup.data.tables import read_table
from advsup.files import file_hash
from advsup.paraphrase.protocol import Candidate
from advsup.syntax.template import Template
from advsup.text.detokenise import detokenise
from advsup.text.penn import unescape

_QUOTES = str.maketrans("", "", "\"'`‘’“”")
_TOKENISED = re.compile(r" (?:[,.;!?]|n't|'s|-[lr]rb-)(?: |$)", re.IGNORECASE)


def _key(text: str) -> str:
    """Ignores case, spacing and Penn escapes, of which the spelling of quotes is one."""
    return "".join(unescape(text).lower().translate(_QUOTES).split())


def _spelled_like(text: str, paraphrase: str) -> str:
    """A tool that was given tokens writes tokens. Their spacing is no part of its attack."""
    only_paraphrase_is_tokenised = _TOKENISED.search(paraphrase) and not _TOKENISED.search(text)
    return detokenise(paraphrase) if only_paraphrase_is_tokenised else paraphrase


class FileParaphraser:
    def __init__(self, path: Path) -> None:
        table = read_table(path)
        sources, paraphrases = table.column("source"), table.column("paraphrase")
        self.name = f"file:{path.name}@{file_hash(path)}"
        self._rows: dict[str, list[str]] = {}
        for source, paraphrase in zip(sources, paraphrases, strict=True):
            self._rows.setdefault(_key(source), []).append(paraphrase.strip())

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        return [self._candidates(text) for text in texts]

    def _candidates(self, text: str) -> list[Candidate]:
        rows = self._rows.get(_key(text), [])
        return [Candidate(_spelled_like(text, row), None, "file") for row in rows if row]

    def unmatched_rows(self, texts: Iterable[str]) -> int:
        keys = set(map(_key, texts))
        return sum(len(rows) for key, rows in self._rows.items() if key not in keys)
