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

from advsup.syntax.rules import lexicon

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
    (
        f"^(what {_IS} the difference between) (?:.+ (and) )?",
        f"^(how {_IS}) .+ (different(?: from)?) ",
    ),
    (f"{_ASKING}(?:\\S+ )?{_WH} ", _ABSENT),
    ("^(is it true that) ", _ABSENT),
    (f"^{_WH} ({_IS} it that) ", _ABSENT),
    (f"^what ({_IS} the) .+ (that) ", _ABSENT),
)
# A clause under one of these has the order of a statement, and so loses its "do".
_EMBEDDING = f"{_ASKING}|^is it true that |^{_WH} {_IS} (?:it|the reason) that "
_ANYWHERE = (
    (f"(?:(been)|was|were) {_DONE} (by) ", _ABSENT),
    (f"{_GIVES} (?:\\S+ ){{1,3}}(to) ", _ABSENT),
    ("(there) (?:is|are|was|were) (?:an?|some|several|many|two|three) ", _ABSENT),
    (f"(on) {_DAY} ", _ABSENT),
    (r"\S+ (that) ", r"\S+ (which) "),
    ("^(give the) name (of) ", "^name "),
)


@dataclass(frozen=True)
class Trade:
    """The words that may be lost and gained."""

    lost: Counter[str]
    gained: Counter[str]


def licensed_trade(before: Sequence[str], after: Sequence[str], question: bool) -> Trade:
    """What the frames account for, where one of them gave way to another of its row."""
    source, output = _spaced(before), _spaced(after)
    trade = Trade(Counter(), Counter())
    for row in _rows(question):
        for old, new in permutations(row, 2):
            lost, gained = _only_in(old, source, output), _only_in(new, output, source)
            if lost is None or gained is None:
                continue
            if len(_PEOPLE & {*lost, *gained}) < 2:
                trade.lost.update(lost - gained)
                trade.gained.update(gained - lost)
    if question and _only_in(_EMBEDDING, output, source) is not None:
        trade.lost["do"] += 1
    return trade


def tradable_positions(words: Sequence[str], question: bool) -> set[int]:
    """The positions of the words that could leave with a frame."""
    spaced = _spaced(words)
    positions: set[int] = set()
    for frame in {frame for row in _rows(question) for frame in row} - {_ABSENT}:
        for match in _compiled(frame).finditer(spaced):
            for start, end in _spans(match):
                positions.update(range(spaced.count(" ", 0, start), spaced.count(" ", 0, end) + 1))
    if question and "do" in words:
        positions.add(words.index("do"))
    return positions


def _rows(question: bool) -> tuple[tuple[str, ...], ...]:
    return (*_IN_QUESTIONS, *_ANYWHERE) if question else _ANYWHERE


def _spaced(words: Sequence[str]) -> str:
    return "".join(f"{word} " for word in words)


@cache
def _compiled(frame: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{frame})")


def _spans(match: re.Match[str]) -> Iterator[tuple[int, int]]:
    return (match.span(group) for group, words in enumerate(match.groups(), 1) if words)


def _only_in(frame: str, holder: str, other: str) -> Counter[str] | None:
    """The frame's words, if `holder` has the frame more often than `other`."""
    if frame == _ABSENT:
        return Counter()
    matches = list(_compiled(frame).finditer(holder))
    if not matches or len(matches) <= len(_compiled(frame).findall(other)):
        return None
    return Counter(word for start, end in _spans(matches[0]) for word in holder[start:end].split())
