"""Keeping a spreadsheet from running the cells of a CSV file."""

import re

# Some spreadsheets skip spaces, and take the full-width signs for the plain ones.
_FORMULA = re.compile(r"[\s\ufeff\0]*[-=+@－＝＋＠]\s*\S")
_NUMBER = re.compile(r"\s*[-+](?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?%?\s*")


class OwnCell(str):
    """A cell that the user's own CSV file held, which is written as it was."""


def is_formula(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def as_inert(cell: str) -> str:
    """The cell, after an apostrophe if a spreadsheet would otherwise run it."""
    return f"'{cell}" if is_formula(cell) else cell
