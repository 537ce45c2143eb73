"""The user's own word on failures and causes, from the file of `--verdicts`."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from advsup.data.grid import ReadOptions, Table
from advsup.data.tables import read_table
from advsup.errors import AdvsupError
from advsup.files import file_hash, write_text
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.descriptions import Detail, describe_change, description_key
from advsup.paraphrase.from_file import source_key
from advsup.paraphrase.steps import aligned_step
from advsup.validity.protocol import Verdict

MARKS_FILE = "verdicts.jsonl"
REAL = Verdict(True, "marked as real", 1.0)
NOT_REAL = Verdict(False, "marked as not a real failure", 0.0)
_COLUMNS = ("source", "paraphrase", "cause", "verdict")
_SPELLINGS = {"real": True, "not real": False, "not a real failure": False}


@dataclass(frozen=True)
class Marks:
    """`rows` are as they were written. The other two say whether a key was marked as real."""

    path: Path | None = None
    name: str = ""
    rows: tuple[dict[str, str], ...] = ()
    pairs: Mapping[tuple[str, str], bool] = field(default_factory=dict)
    causes: Mapping[str, bool] = field(default_factory=dict)

    @classmethod
    def read(cls, given: "str | Path | Self | None") -> "Marks":
        """A later row overrules an earlier one, so files can be joined."""
        if not isinstance(given, str | Path | Marks | None):
            raise AdvsupError(f"verdicts is {given!r}. Give the path of a file of marks.")
        if given is None or isinstance(given, Marks):
            return given or cls()
        path = Path(given).expanduser()
        rows, pairs, causes = tuple(_rows(read_table(path, ReadOptions(_COLUMNS)))), {}, {}
        for row in rows:
            if "cause" in row:
                causes[description_key(row["cause"])] = row["verdict"] == "real"
            else:
                pairs[_key(row["source"], row["paraphrase"])] = row["verdict"] == "real"
        return cls(path, f"{path.name}@{file_hash(path)}", rows, pairs, causes)

    @classmethod
    def of_run(cls, folder: Path) -> "Marks":
        return cls.read(folder / MARKS_FILE) if (folder / MARKS_FILE).exists() else cls()

    def save_in(self, folder: Path) -> None:
        """A run keeps the marks that it had, so that its page can hand them on with new ones."""
        if self.rows:
            write_text(folder / MARKS_FILE, "".join(f"{json.dumps(row)}\n" for row in self.rows))

    def verdict(self, source: str, candidate: Candidate) -> Verdict | None:
        """A mark on the pair overrules one on a cause.

        A cause that is not real rules out every candidate that has it. A real one vouches only for
        a candidate that makes just that replacement, since any other may be wrong elsewhere.
        """
        if self.pairs and (is_real := self.pairs.get(_key(source, candidate.text))) is not None:
            return REAL if is_real else NOT_REAL
        if not self.causes:
            return None
        found = describe_change(source, candidate.text, candidate.steps)
        marked = [(one, self.causes[one.key]) for one in found if one.key in self.causes]
        if not all(is_real for _, is_real in marked):
            return NOT_REAL
        is_vouched = any(one.detail == Detail.REPLACED for one, _ in marked)
        return (
            REAL
            if is_vouched and len(aligned_step("", source, candidate.text).spans) == 1
            else None
        )


def _key(source: str, paraphrase: str) -> tuple[str, str]:
    return source_key(source), source_key(paraphrase)


def _rows(table: Table) -> Iterator[dict[str, str]]:
    """A row without a verdict is one that the user has not judged."""
    places = [table.find(name) for name in _COLUMNS[:3]]
    for number, (row, word) in enumerate(zip(table.rows, table.column("verdict"), strict=True), 1):
        source, paraphrase, cause = ("" if at is None else table.text(row, at) for at in places)
        if not word.strip():
            continue
        if (is_real := _SPELLINGS.get(description_key(word))) is None:
            raise AdvsupError(
                f"{table.path}, row {number} has the verdict {word[:40]!r}. "
                "Write 'real' or 'not real'."
            )
        verdict = {"verdict": "real" if is_real else "not real"}
        if source.strip() and paraphrase.strip():
            yield {"source": source, "paraphrase": paraphrase} | verdict
        elif cause.strip() and not (source + paraphrase).strip():
            yield {"cause": cause} | verdict
        else:
            raise AdvsupError(
                f"{table.path}, row {number} does not say what it judges. "
                "Give a source and a paraphrase, or else a cause alone."
            )
