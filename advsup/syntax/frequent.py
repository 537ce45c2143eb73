"""Stored lists of frequent templates."""

import json
from collections.abc import Sequence
from pathlib import Path

from advsup.errors import AdvsupError, stored
from advsup.files import write_text
from advsup.syntax.template import Template

FILE = "templates.json"
STORED = 100
_SHIPPED = Path(__file__).parent.parent / "weights" / "sup"


def check_top_k(top_k: int) -> None:
    if not 1 <= top_k <= STORED:
        raise AdvsupError(f"--top-k is {top_k}. Give a number from 1 to {STORED}.")


def shipped_templates(top_k: int) -> list[Template]:
    """Read the templates that the built-in parser finds most often in SST's training set."""
    return stored_templates(_SHIPPED, top_k)


def stored_templates(folder: Path, top_k: int) -> list[Template]:
    """Read the most frequent templates of the text that a SUP model was last trained on."""
    check_top_k(top_k)
    with stored(folder / FILE, "Restore it, or give a --template."):
        spellings = list(json.loads((folder / FILE).read_text(encoding="utf-8")))
    return [Template.read(spelling) for spelling in spellings[:top_k]]


def save_templates(counts: Sequence[tuple[Template, int]], folder: Path) -> None:
    spelled = {str(template): count for template, count in counts}
    write_text(folder / FILE, json.dumps(spelled, indent=1) + "\n")
