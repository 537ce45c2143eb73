"""Treebank-style tokens that remember where they stood."""

import re
from dataclasses import dataclass

from advsup.text.spans import FLAGS, WHOLE

# The first are also words or names, so at the end of a text their full stop is the sentence's.
ABBREVIATIONS = "ms|co|gov|sen|rep|gen|lt|mt|ft|jan|dec|prof"
FINAL_ABBREVIATIONS = (
    r"mr|mrs|dr|st|jr|sr|vs|inc|ltd|corp|bros|sgt|capt|approx|dept|feb|aug|sept|oct|nov|etc|ave|"
    r"blvd|rd|esq|ph\.d|assn|univ|misc|lbs|oz|cf|(?<=et\s)al"
)
_LETTER = r"[\w\u0300-\u036f]"
_PICTURE = r"[^\w\s\x00-\u25ff]"
_CLITIC = r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b"
_TOKEN = re.compile(
    rf"""
      {WHOLE}
    | \d{{0,2}}(?:[a-z]\.){{2,20}}(?!\w)                   # U.S.
    | (?:{FINAL_ABBREVIATIONS})\.(?!\.\.)
    | (?-i:Co|Dec|Ft|Mt)\.(?!\.\.)
    | (?!(?-i:[a-z]+\.\s[A-Z]))(?:{ABBREVIATIONS})\.(?=\s*\S)  # not in "a rep. He"
    | no\.(?=\s\d)
    | (?-i:[A-HJ-Z]\.(?=\s[A-Z]))                          # an initial
    | {_CLITIC}
    | ['’](?:\d\ds?|em)\b
    | [@\#]?{_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|[-/&'’]{_LETTER}|(?<=\d)[.,:]\d|\.(?-i:[a-z])))*
    | \.{{2,}} | -{{2,}} | [!?]+ | `` | '' | \*+
    | {_PICTURE}(?:\u200d?{_PICTURE})*                     # a run of emoji, joined or not
    | \S
    """,
    FLAGS,
)
_CLITIC_WORD = re.compile(_CLITIC, re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    start: int
    end: int


def tokenise(text: str) -> list[Token]:
    """Every character but white space lands in exactly one token."""
    return [Token(match[0], match.start(), match.end()) for match in _TOKEN.finditer(text)]


def split_words(text: str) -> list[str]:
    return _TOKEN.findall(text)


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def is_abbreviation(token: str) -> bool:
    return token.endswith(".") and is_word(token)


def is_clitic(token: str) -> bool:
    return bool(_CLITIC_WORD.fullmatch(token))


def plain_words(text: str) -> list[str]:
    """The words in lower case, without punctuation: two texts with the same ones are copies."""
    return [word.lower().replace("’", "'") for word in split_words(text) if is_word(word)]


def letters_key(text: str) -> str:
    """A key that is the same however the text was tokenised, spaced or capitalised."""
    return "".join(filter(str.isalnum, text.lower()))
