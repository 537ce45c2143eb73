"""Keeping a text's line breaks, tabs and double spaces through a change of its words.

The paraphrasers work on the text with single spaces, and all offsets here count its characters.
"""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import accumulate

from advsup.text.spans import span_characters

Change = tuple[int, int, str]
LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
LIST_MARKER = re.compile(r"(?:[-–*+•>]|#{1,6}|\d{1,2}[.)]|[a-z]\))(?=\s)")
_ODD_GAP = re.compile(r"\s{2,}|[^\S ]")
# How far outside a changed stretch its gap may land, when the new words have no room for it.
_REACH = 40
_MOST_WORDS_ALIGNED = 2000


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def odd_gaps(text: str) -> dict[int, str]:
    """The white space between two words that is no single space, by the offset of that space."""
    gaps, surplus = {}, 0
    for match in _ODD_GAP.finditer(text.strip()):
        gaps[match.start() - surplus] = match[0]
        surplus += len(match[0]) - 1
    return gaps


def splice(text: str, changes: Iterable[Change]) -> str:
    """`text` after the changes, which are in order and apart, with its own white space.

    A gap inside a changed stretch stays between its two words, or else near where it was.
    """
    old, waiting = single_spaced(text), list(odd_gaps(text).items())[::-1]
    parts, done, shift = [], 0, 0
    placed: dict[int, str] = {}
    loose: list[tuple[range, int, str]] = []
    for start, end, replacement in [*changes, (len(old), len(old), "")]:
        while waiting and waiting[-1][0] < end:
            at, gap = waiting.pop()
            if at < start:
                placed[at + shift] = gap
            else:
                stretch = range(start + shift, start + shift + len(replacement))
                wanted = _counterpart(old[start:end], at - start, replacement)
                loose.append((stretch, stretch.start + wanted, gap))
        parts += [old[done:start], replacement]
        done, shift = end, shift + len(replacement) - (end - start)
    new = list("".join(parts))
    inside = span_characters("".join(parts)) if loose else set()
    for stretch, wanted, gap in loose:
        near = range(max(0, stretch.start - _REACH), min(len(new), stretch.stop + _REACH))
        free = [at for at in near if new[at] == " " and at not in placed]
        if free:
            ranked = [(at not in stretch, at in inside, abs(at - wanted), at) for at in free]
            placed[min(ranked)[-1]] = gap
    for at, gap in placed.items():
        new[at] = gap
    opening = text[: len(text) - len(text.lstrip())]
    return opening + "".join(new) + text[len(opening) + len(text.strip()) :]


def _counterpart(old: str, gap: int, new: str) -> int:
    left, right = old[:gap].rpartition(" ")[2], old[gap + 1 :].partition(" ")[0]
    found = new.lower().find(f"{left} {right.rstrip('.,')}".lower())
    return found + len(left) if found >= 0 else gap * len(new) // len(old)


def laid_out_like(source: str, candidate: str) -> str:
    """The candidate of a tool that writes only single spaces, with the source's white space."""
    old, new = source.split(), candidate.split()
    is_lost = source != " ".join(old) and candidate == " ".join(new)
    if not is_lost or not old or not new or len(old) + len(new) > _MOST_WORDS_ALIGNED:
        return candidate
    # Only the gaps between words that both texts have are fixed points.
    starts = [0, *accumulate(len(word) + 1 for word in old)]
    changes, at, to = [], 0, 0
    for here, there, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        for step in range(size):
            if here + step > at and there + step > to:
                changes.append((starts[at], starts[here + step] - 1, new[to : there + step]))
                at, to = here + step, there + step
    changes.append((starts[at], starts[-1] - 1, new[to:]))
    return splice(source, [(start, end, " ".join(words)) for start, end, words in changes])
