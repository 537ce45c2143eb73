"""A change to a stretch of text, and how several are combined."""

from collections.abc import Iterable
from dataclasses import dataclass

DISCOURSE = "discourse"
_ARTICLES = {"a", "an", "the"}


@dataclass(frozen=True)
class Edit:
    """Offsets count the characters of `" ".join(text.split())`, and cover a changed article."""

    start: int
    end: int
    replacement: str
    rule: str


def compatible(a: Edit, b: Edit) -> bool:
    """False if they overlap, bring in one word ("dull and dull") or two discourse words."""
    apart = a.end <= b.start or b.end <= a.start
    return apart and _wording(a) != _wording(b) and not a.rule == b.rule == DISCOURSE


def _wording(edit: Edit) -> list[str]:
    return [word for word in edit.replacement.lower().split() if word not in _ARTICLES]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The text, with single spaces, after the edits. Raises ValueError if two overlap."""
    text = " ".join(text.split())
    parts, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        if not done <= edit.start <= edit.end <= len(text):
            raise ValueError(f"{edit} overlaps another edit or lies outside the text")
        parts += [text[done : edit.start], edit.replacement]
        done = edit.end
    return "".join(parts) + text[done:]
