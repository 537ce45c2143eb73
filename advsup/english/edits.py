"""A change to a stretch of text, and how several are combined."""

from collections.abc import Iterable
from dataclasses import dataclass

from advsup.english import lexicon
from advsup.text.layout import single_spaced, splice

DISCOURSE = "discourse"


@dataclass(frozen=True)
class Edit:
    """Offsets count the characters of `" ".join(text.split())`, and cover a changed article."""

    start: int
    end: int
    replacement: str
    rule: str


def compatible(a: Edit, b: Edit) -> bool:
    """Edits clash if they overlap, add one wording ("dull and dull") or two discourse words."""
    apart = a.end <= b.start or b.end <= a.start
    return apart and _wording(a) != _wording(b) and not a.rule == b.rule == DISCOURSE


def _wording(edit: Edit) -> list[str]:
    return [word for word in edit.replacement.lower().split() if word not in lexicon.ARTICLES]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Make the edits, keeping the text's own white space. Raise ValueError if two overlap."""
    changes, done, length = [], 0, len(single_spaced(text))
    for edit in sorted(edits, key=lambda edit: edit.start):
        if not done <= edit.start <= edit.end <= length:
            raise ValueError(f"{edit} overlaps another edit or lies outside the text")
        changes.append((edit.start, edit.end, edit.replacement))
        done = edit.end
    return splice(text, changes)
