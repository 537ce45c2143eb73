"""Reading a sheet back, however a spreadsheet saved it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from advsup.data.tables import Table, read_table
from advsup.errors import AdvsupError, check_format
from advsup.progress import notify
from advsup.rating.sheet import ANSWER, COLUMNS, FORMAT, ROW_ID, Sheet, Texts

# 2 as a spreadsheet may format it: 2.0, 2,00 or 2.00E+00.
_WHOLE_NUMBER = re.compile(r"^(-?\d+)(?:[.,]0*)?(?:e\+0+)?$")


@dataclass(frozen=True)
class FilledSheet:
    """It holds one rater's file. `name` says which sheet that is a copy of."""

    name: str
    table: Table

    @classmethod
    def read(cls, path: Path) -> Self:
        table = read_table(path)
        ids = [found for cell in table.column("id") if (found := ROW_ID.fullmatch(_plain(cell)))]
        if not ids:
            raise AdvsupError(
                f"{path} has none of the ids that `advsup rate` writes. "
                "Give a filled copy of its sheet, with the id column as it was."
            )
        check_format(path, max(int(found["format"]) for found in ids), FORMAT)
        return cls(ids[0]["sheet"], table)

    def answers(self, sheet: Sheet, question: str = ANSWER) -> dict[str, str]:
        """Map each row's id to one of the question's choices. Blank rows are left out."""
        path, allowed = self.table.path, sheet.questions[question]
        choices = {_plain(choice): choice for choice in allowed}
        ids = [_plain(cell) for cell in self.table.column("id")]
        answers: dict[str, str] = {}
        for row_id, cell in zip(ids, self.table.column(question), strict=True):
            if not _plain(cell):
                continue
            if row_id not in sheet.rows:
                raise AdvsupError(
                    f"{path} has the answer {cell[:30]!r} in a row whose id, {row_id[:30]!r}, is "
                    "not on the sheet. Restore the id, or delete the row."
                )
            if _plain(cell) not in choices:
                raise AdvsupError(
                    f"{path}, row {row_id}: {cell[:30]!r} is not an answer. "
                    f"Write one of {', '.join(allowed)}, or leave it blank."
                )
            if answers.setdefault(row_id, choices[_plain(cell)]) != choices[_plain(cell)]:
                raise AdvsupError(
                    f"{path} has two different answers for row {row_id}. "
                    "Keep one, and give each rater's answers in a file of their own."
                )
        if not answers:
            raise AdvsupError(f"{path} has no answers. Fill in its {question} column, and save it.")
        self._check_order(ids, sheet)
        if blank := len(sheet.rows) - len(answers):
            where = "" if question == ANSWER else f" under {question}"
            notify(f"{path}: {blank} of {len(sheet.rows)} rows have no answer{where}.")
        return answers

    def _check_order(self, ids: list[str], sheet: Sheet) -> None:
        """Sorting some of the columns without the rest puts answers under the wrong ids."""
        if not set(COLUMNS[sheet.scale]) <= set(map(_plain, self.table.names)):
            return
        written = {row_id: _outline(texts) for row_id, texts in sheet.rows.items()}
        known = set(written.values())
        found = zip(*(self.table.column(name) for name in COLUMNS[sheet.scale]), strict=True)
        for row_id, outline in zip(ids, map(_outline, found), strict=True):
            if outline in known and outline != written.get(row_id, outline):
                raise AdvsupError(
                    f"{self.table.path}, row {row_id} holds the text of another row. "
                    "Undo the sorting, and sort all the columns together."
                )


def _plain(cell: str) -> str:
    """Drop what typing and saving add: case, spaces, a full stop, Excel's mark for text."""
    text = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return _WHOLE_NUMBER.sub(r"\1", text.removeprefix("'").removesuffix("."))


def _outline(texts: Texts) -> str:
    """Keep only the letters and digits of a row that survive any encoding."""
    return re.sub("[^a-z0-9]", "", "".join(texts).lower())
