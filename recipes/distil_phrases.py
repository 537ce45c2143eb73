"""Rebuilds the table of the `phrases` paraphraser from the wordings. It needs ADVSUP_DATA.

python recipes/distil_phrases.py
"""

from pathlib import Path

from advsup.files import write_text
from advsup.paraphrase.phrases import TABLE
from advsup.training.natural.phrases import distil
from advsup.training.natural.wordings import read_wordings

WORDINGS = Path(__file__).parent / "natural" / "wordings.jsonl.gz"


def table_text() -> str:
    table = distil(read_wordings(WORDINGS))
    return "".join(f"{old}\t{new}\t{chance}\n" for (old, new), chance in table.items())


if __name__ == "__main__":
    write_text(TABLE, table_text())
