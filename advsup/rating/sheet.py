"""The sheet that raters fill in: its rows and ids, and its CSV file."""

import csv
import hashlib
import io
import json
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from advsup.data.formulas import as_inert
from advsup.text.printable import printable

# The version is the start of every id, where no sorting or saving can lose it.
FORMAT = 1
ROW_ID = re.compile(r"(?P<sheet>r(?P<format>\d+)-[0-9a-f]{8})-\d+")
# The template scale is the quality scale with a second question, for an evaluate run's outputs.
COLUMNS = {
    "label": ("text",),
    "quality": ("source", "paraphrase"),
    "template": ("source", "paraphrase", "template"),
}
ANSWER, FOLLOWS = "answer", "follows_template"
YES, NO = "yes", "no"
UNCLEAR = "unclear"
QUALITY = {
    "2": "same meaning, and grammatical",
    "1": "same meaning, with errors of grammar",
    "0": "not a paraphrase",
}

Texts = tuple[str, ...]


@dataclass(frozen=True)
class Sheet:
    name: str
    scale: str
    choices: Sequence[str]
    rows: dict[str, Texts]

    @classmethod
    def shuffled(cls, scale: str, labels: Iterable[str], rows: Iterable[Texts], seed: int) -> Self:
        """Ids say only which sheet a row is on, and where. A repeat would give a source away."""
        choices = list(dict.fromkeys([*sorted(labels), UNCLEAR]) if scale == "label" else QUALITY)
        distinct = sorted(set(map(as_shown, rows)))
        random.Random(seed).shuffle(distinct)
        digest = hashlib.sha256(json.dumps([choices, distinct]).encode()).hexdigest()[:8]
        name, width = f"r{FORMAT}-{digest}", len(str(len(distinct)))
        numbered = {f"{name}-{at:0{width}}": row for at, row in enumerate(distinct, 1)}
        return cls(name, scale, choices, numbered)

    @property
    def questions(self) -> dict[str, Sequence[str]]:
        """Give the columns to fill in, each with its choices."""
        return {ANSWER: self.choices} | ({FOLLOWS: (YES, NO)} if self.scale == "template" else {})

    @property
    def prompt(self) -> str:
        if self.scale == "label":
            return " / ".join(map(printable, self.choices))
        scores = " / ".join(f"{score} = {meaning}" for score, meaning in QUALITY.items())
        return f"{scores}; under {FOLLOWS}, {YES} / {NO}" if FOLLOWS in self.questions else scores

    def as_csv(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_ALL)
        writer.writerow(["id", *COLUMNS[self.scale], *self.questions, "choices"])
        blanks = [""] * len(self.questions)
        for row_id, texts in self.rows.items():
            writer.writerow([row_id, *map(as_inert, texts), *blanks, as_inert(self.prompt)])
        # Excel reads a file as UTF-8 only if it has a byte-order mark.
        return text.getvalue().encode("utf-8-sig")


def as_shown(texts: Texts) -> Texts:
    """Give the texts single spaces: only sources have line breaks, which would give them away."""
    return tuple(printable(" ".join(text.split())) for text in texts)
