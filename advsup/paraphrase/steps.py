"""The named steps that lead from a source to a paraphrase."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, permutations
from typing import Any, Literal, Self

from advsup.english.edits import Edit
from advsup.text.tokens import plain_words

Scope = Literal["word", "phrase", "sentence"]
# How SUP names a step, before its template.
BY_TEMPLATE = "follow the template "
_MOST_WORDS_ALIGNED = 2000
_MOST_SPANS_NAMED = 3


@dataclass(frozen=True)
class Step:
    """One change, with a `name` that a user can read, such as "but -> although".

    A step of `scope` "word" holds wherever its words are moved to, and one of scope "phrase" only
    between the same neighbours. Such steps can be combined if their spans do not overlap. A step
    of scope "sentence" makes a new text, in which the spans of the later steps are counted.
    """

    paraphraser: str
    name: str
    spans: tuple[Edit, ...]
    scope: Scope = "word"
    # A learned paraphraser's estimate of the chance that a reader accepts this step.
    confidence: float = 1.0

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        spans = tuple(Edit(**span) for span in record["spans"])
        confidence = record.get("confidence", 1.0)
        return cls(record["paraphraser"], record["name"], spans, record["scope"], confidence)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"spans": [vars(span) for span in self.spans]}


def replacement_name(spaced: str, spans: Sequence[Edit]) -> str:
    """Name some spans of the single-spaced text `spaced`, as in "but -> although"."""
    return "; ".join(f"{spaced[one.start : one.end]} -> {one.replacement}" for one in spans)


def changed_span(old: str, new: str, offset: int = 0) -> Edit:
    """One span from the first word that differs to the last. `old` starts at `offset`."""
    start = os.path.commonprefix([old, new]).rfind(" ") + 1
    ending = os.path.commonprefix([old[start:][::-1], new[start:][::-1]]).rfind(" ") + 1
    return Edit(offset + start, offset + len(old) - ending, new[start : len(new) - ending], "")


def aligned_step(paraphraser: str, source: str, text: str) -> Step:
    """The step of a paraphraser that gives only its text, found by aligning the two texts."""
    old, new = source.split(), text.split()
    spaced = " ".join(old)
    if not old or not new or len(old) + len(new) > _MOST_WORDS_ALIGNED:
        return Step(paraphraser, "reworded", (changed_span(spaced, " ".join(new)),), "sentence")
    starts = [0, *accumulate(len(word) + 1 for word in old)]
    spans = tuple(
        Edit(starts[first], starts[last] - 1, " ".join(new[new_first:new_last]), "")
        for first, last, new_first, new_last in _changed_stretches(old, new)
    )
    if not 0 < len(spans) <= _MOST_SPANS_NAMED or _is_rebuilt(spaced, spans):
        return Step(paraphraser, "reworded", spans, "sentence")
    return Step(paraphraser, replacement_name(spaced, spans), spans, "phrase")


def _changed_stretches(old: list[str], new: list[str]) -> list[list[int]]:
    """An insertion or a deletion takes in a neighbour, so that both of its sides have a word."""
    stretches: list[list[int]] = []
    for kind, *ends in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind in {"insert", "delete"}:
            wider = (-1, 0, -1, 0) if ends[0] and ends[2] else (0, 1, 0, 1)
            ends = [end + more for end, more in zip(ends, wider, strict=True)]
        if kind != "equal" and stretches and ends[0] < stretches[-1][1]:
            stretches[-1][1::2] = ends[1::2]
        elif kind != "equal":
            stretches.append(ends)
    return stretches


def _is_rebuilt(spaced: str, spans: Sequence[Edit]) -> bool:
    """Whether words moved from one span to another, or most of the text changed."""
    sides = [
        (set(plain_words(spaced[one.start : one.end])), set(plain_words(one.replacement)))
        for one in spans
    ]
    moved = any((lost - kept) & gained for (lost, kept), (_, gained) in permutations(sides, 2))
    return moved or 2 * sum(one.end - one.start for one in spans) > len(spaced)
