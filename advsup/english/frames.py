"""The frames that say the same in other small words, such as "why" and "for what reason".

A frame is a pattern over a sentence's words, in lower case with a space after each. The words in
its groups are the ones that leave or arrive with it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations

from advsup.english import lexicon

_ANYONE = "(?:i|you|we|one)"
_PEOPLE = {"i", "you", "we"}
_IS = "(?:is|'s|are|was|were)"
_WH = f"(?:{'|'.join(sorted(lexicon.WH_WORDS))})"
_GIVES = f"(?:{'|'.join(sorted(lexicon.GIVING_VERBS))})"
_DONE = f"(?:{'|'.join(sorted(lexicon.PASSIVE_VERBS))})"
_DAY = f"(?:{'|'.join(sorted(lexicon.DAYS))})"
_ASKING = "^((?:can|could) (?:you|someone|anyone) tell me|do you know) "
_PREPOSITION = "(?:(?:in|on|at|for|from|with|to|of|by|during|under|through|after|into) )"
_ABSENT = ""

# The frames of one row can replace each other.
_IN_QUESTIONS = (
    (
        f"(how (?:do|does) {_ANYONE}) ",
        f"(how can {_ANYONE}) ",
        "(how to) ",
        f"^((?:what|which) {_IS} (?:the|a|some|some of the)) (?:best )?(ways? to) ",
        f"^(what can {_ANYONE} do to) ",
    ),
    (f"^(how) should {_ANYONE} ", f"^(what) should {_ANYONE} (do to) "),
    (f"^where (do|does) {_ANYONE} ", f"^where (can) {_ANYONE} "),
    (f"^(can {_ANYONE}) ", "^(is it possible to) ", "^(is there (?:a|any) way to) "),
    ("^(can) ", "^(is it possible for) .+? (to) "),
    ("^(why) ", "^(for what reason) ", f"^(what {_IS} the reason) "),
    ("^(how) ", "^(in what way) "),
    ("^(where) ", "^(in what place) "),
    ("^(when) ", "^(at what point) "),
    ("^(how many) ", "^(what number of) "),
    ("^how many .+ (?:are|were) (there) (?:in|on) ", "^how many .+ (?:are|were) (?:in|on) "),
    ("^how long ", "^(for) how long "),
    (f"^{_PREPOSITION}?(what) ", f"^{_PREPOSITION}?(which) "),
    ("^what (does) .+ (mean) ", f"^what ({_IS} the meaning of) "),
    (f"^what {_IS} (the name of) ", f"^what {_IS} .+ (called) $"),
    (f"^(what {_IS} the difference between) ", "^(how are) .+ (different) $"),
    (f"^(what {_IS} the difference between) .+ (and) ", f"^(how {_IS}) .+ (different from) "),
    (f"{_ASKING}(?:\\S+ )?{_WH} ", _ABSENT),
    ("^(is it true that) ", _ABSENT),
    (f"^{_WH} ({_IS} it that) ", _ABSENT),
    (f"^(?:what|which) ({_IS} the) .+ (that) ", _ABSENT),
)
# A clause under one of these has the order of a statement, and so loses its "do".
_EMBEDDING = f"{_ASKING}|^is it true that |^{_WH} {_IS} (?:it|the reason) that "
_ANYWHERE = (
    ("(there) (?:is|are|was|were) (?:an?|some|several|many|two|three) ", _ABSENT),
    (f"(on) {_DAY} ", _ABSENT),
    ("^(give the name of) ", "^(name) "),
)
# These words show what role a phrase has, so they are never mere packaging.
_MARKING_ROLES = (
    (f"(?:(been)|was|were) {_DONE} (by) ", _ABSENT),
    (f"{_GIVES} (?:\\S+ ){{1,3}}(to) ", _ABSENT),
    (r"\S+ (that) ", r"\S+ (which) "),
)

Rows = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class WordChanges:
    lost: Counter[str]
    gained: Counter[str]


def changes_of_frame(before: Sequence[str], after: Sequence[str], question: bool) -> WordChanges:
    """Count the words lost and gained where one frame gave way to an equivalent one."""
    changes = WordChanges(Counter(), Counter())
    for old, new in _swaps(before, after, _rows(question) + _MARKING_ROLES):
        lost, gained = Counter(before[at] for at in old), Counter(after[at] for at in new)
        changes.lost.update(lost - gained)
        changes.gained.update(gained - lost)
    if question and _only_in(_EMBEDDING, _spaced(after), _spaced(before)) is not None:
        changes.lost["do"] += 1
    return changes


def frame_positions(words: Sequence[str], question: bool) -> set[int]:
    """Return the positions of the words that could leave with a frame."""
    spaced = _spaced(words)
    frames = {frame for row in _rows(question) + _MARKING_ROLES for frame in row} - {_ABSENT}
    matches = (match for frame in frames for match in _compiled(frame).finditer(spaced))
    positions = {at for match in matches for at in _positions(match)}
    if question and "do" in words:
        positions.add(words.index("do"))
    return positions


def _swaps(
    before: Sequence[str], after: Sequence[str], rows: Rows
) -> Iterator[tuple[list[int], list[int]]]:
    source, output = _spaced(before), _spaced(after)
    for row in rows:
        leaving = [_only_in(frame, source, output) for frame in row]
        arriving = [_only_in(frame, output, source) for frame in row]
        for one, other in permutations(range(len(row)), 2):
            old, new = leaving[one], arriving[other]
            if old is None or new is None:
                continue
            # "How do I" is not "how can we".
            if len(_PEOPLE & {*(before[at] for at in old), *(after[at] for at in new)}) < 2:
                yield old, new


def _rows(question: bool) -> Rows:
    return (*_IN_QUESTIONS, *_ANYWHERE) if question else _ANYWHERE


def _spaced(words: Sequence[str]) -> str:
    return "".join(f"{word} " for word in words)


@cache
def _compiled(frame: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{frame})")


def _positions(match: re.Match[str]) -> list[int]:
    positions: list[int] = []
    for group, words in enumerate(match.groups(), 1):
        if words:
            first = match.string.count(" ", 0, match.start(group))
            positions += range(first, first + words.count(" ") + 1)
    return positions


def _only_in(frame: str, holder: str, other: str) -> list[int] | None:
    """Locate the frame's words in `holder`, if it has the frame more often than `other` does."""
    if frame == _ABSENT:
        return []
    matches = list(_compiled(frame).finditer(holder))
    if not matches or len(matches) <= len(_compiled(frame).findall(other)):
        return None
    return _positions(matches[0])
