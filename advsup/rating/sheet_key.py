"""What a sheet hides from its raters. It stays in the run's folder."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from advsup.access import Access
from advsup.errors import AdvsupError, check_format, stored
from advsup.files import write_text
from advsup.rating.sheet import Sheet

FORMAT = 1
_KEYS_FOLDER = "rating_keys"


@dataclass(frozen=True)
class RatedText:
    """It ties a paraphrase to its rows' ids. Only a label sheet has a row for the source."""

    example: int
    label: str | None
    verified: bool
    row: str
    source_row: str


@dataclass(frozen=True)
class SheetKey:
    """A key holds a whole sheet, and those of its paraphrases that come from one run."""

    sheet: Sheet
    items: list[RatedText]

    def save(self, folder: Path, access: Access) -> None:
        """`access` is that of all the sheet's runs, since the key holds the texts of each."""
        path = _path(folder, self.sheet.name)
        path.parent.mkdir(exist_ok=True)
        access.restrict(path.parent)
        write_text(path, json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n")
        access.restrict(path)

    @classmethod
    def read(cls, folder: Path, sheet_name: str) -> Self:
        path = _path(folder, sheet_name)
        if not path.is_file():
            raise AdvsupError(
                f"The sheet with ids {sheet_name}-... was not made from {folder}, or {path} is "
                "lost. Give the run folders that it was made from."
            )
        with stored(path, "Repeat the command that wrote the sheet, with a new --out."):
            record = json.loads(path.read_text(encoding="utf-8"))
            check_format(path, record["format"], FORMAT)
            rows = {row_id: tuple(texts) for row_id, texts in record["sheet"]["rows"].items()}
            sheet = Sheet(**record["sheet"] | {"rows": rows})
            return cls(sheet, [RatedText(**item) for item in record["items"]])


def _path(folder: Path, sheet_name: str) -> Path:
    return folder / _KEYS_FOLDER / f"{sheet_name}.json"
