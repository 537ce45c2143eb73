"""What no paraphrase may do to its source, whichever paraphraser wrote it."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from advsup.text.layout import LINE_BREAK, LIST_MARKER, single_spaced
from advsup.text.spans import LINK, MENTION, find_spans
from advsup.text.tokens import ABBREVIATIONS, FINAL_ABBREVIATIONS

_GAP = re.compile(r"^\s+|\s{2,}|[^\S ]|\s\Z")
_OPENING_MENTIONS = re.compile(rf"(?:RT)?(?:[. ]?{MENTION.pattern})*")
_ABBREVIATED = re.compile(
    rf"(?<![\w.])({ABBREVIATIONS}|{FINAL_ABBREVIATIONS}|(?:[a-z]\.){{1,9}}[a-z])\b( ?\.)?", re.I
)
_I = re.compile(r"(?<![\w.'’-])[iI](?![\w-]|\.\w)")
_IS_FOR_HAS = re.compile(
    r"\b(?:is|am|are|was|were)(?:n['’]t)? "
    r"(?:(?:it|he|she|there|not|never|always|also|just|already|long|ever|all|\w+ly) ){0,2}"
    r"(?:been|got)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Features:
    spans: Counter[str]
    gaps: Counter[str]
    opening_mentions: list[str]
    marks_after_links: Counter[str]
    stopped: set[str]
    unstopped: Counter[str]
    pronouns: Counter[str]
    is_for_has: list[str]


def damage(source: str, candidate: str) -> str | None:
    """What `candidate` broke in `source`, in plain words, or None. The words quote no span."""
    old, new = _features(source), _features(candidate)
    if old.gaps != new.gaps:
        gaps = "".join((old.gaps - new.gaps) + (new.gaps - old.gaps))
        what = "a line break" if LINE_BREAK.search(gaps) else "a tab or an extra space"
        return f"{what} was lost, added or changed"
    if fault := span_damage(source, candidate):
        return fault
    if old.opening_mentions and old.opening_mentions != new.opening_mentions:
        return "an opening mention no longer comes first"
    if not old.stopped.isdisjoint(new.unstopped - old.unstopped):
        return "an abbreviation lost its full stop"
    if old.pronouns["I"] and new.pronouns["i"] > old.pronouns["i"] and not _is_in_tokens(candidate):
        return "'I' lost its capital"
    if len(new.is_for_has) > len(old.is_for_has):
        return f"'{new.is_for_has[-1]}' is not English"
    return None


def span_damage(source: str, candidate: str) -> str | None:
    """The part of `damage` that is no matter of spelling or layout."""
    old, new = _features(source), _features(candidate)
    if new.marks_after_links - old.marks_after_links:
        return "a mark was joined to a link"
    if old.spans != new.spans:
        return "a link, slot, mention, tag or emoticon was lost, added or changed"
    return None


@lru_cache(maxsize=64)  # a source is compared with its candidates one after another
def _features(text: str) -> _Features:
    plain, spans = single_spaced(text), find_spans(text)
    links = [match for match in spans if LINK.fullmatch(match[0])]
    abbreviations = [(word.lower(), stop) for word, stop in _ABBREVIATED.findall(plain)]
    opening = _OPENING_MENTIONS.match(plain)
    return _Features(
        Counter(match[0] for match in spans),
        Counter(_with_marker(match) for match in _GAP.finditer(text)),
        MENTION.findall(opening[0] if opening else ""),
        Counter(
            one[0] + mark for one in links if (mark := text[one.end() : one.end() + 1].strip())
        ),
        {word for word, stop in abbreviations if stop and _is_abbreviation(word)},
        Counter(word for word, stop in abbreviations if not stop),
        Counter(_I.findall(plain)),
        _IS_FOR_HAS.findall(plain),
    )


def _is_in_tokens(text: str) -> bool:
    """The published paraphrasers write spaced tokens, with no capital at all."""
    return text.islower() and text.endswith((" .", " ?", " !"))


def _is_abbreviation(word: str) -> bool:
    """Not so for "rep" or "Jan", whose full stop may be the sentence's own."""
    return "." in word or bool(re.fullmatch(FINAL_ABBREVIATIONS, word))


def _with_marker(gap: re.Match[str]) -> str:
    """The bullet or number of a list's item must stay at the start of its line."""
    marker = LIST_MARKER.match(gap.string, gap.end()) if LINE_BREAK.search(gap[0]) else None
    return gap[0] + (marker[0] if marker else "")
