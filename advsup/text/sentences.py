"""Splitting a text into sentences."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from advsup.text.boundaries import ends_at_abbreviation, ends_at_line_break, is_tag, without_tags
from advsup.text.language import why_not_english
from advsup.text.layout import LINE_BREAK, LIST_MARKER, odd_gaps, single_spaced, splice
from advsup.text.tokens import Token, is_word, tokenise

LONGEST_SENTENCE = 100
_CLOSERS = frozenset("\"'”’)]") | {"''"}
_QUOTE_PAIRS = {'"': '"', "“": "”", "(": ")", "[": "]", "``": "''"}
_HTML_BREAK = re.compile(r"</?(?:br|p)\b", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_LEAD_INS = frozenset({"...", "…", "-", "--", "—", "*", "•", ">"})


@dataclass(frozen=True)
class Sentence:
    """The tokens of one sentence, with offsets into `text`, the whole text in single spaces."""

    text: str
    tokens: tuple[Token, ...]
    # The whole text with its own white space, if that is known.
    written: str = ""

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]

    def __str__(self) -> str:
        return self.text[self.tokens[0].start : self.tokens[-1].end]


def is_stop(token: str) -> bool:
    return token == "." or not token.strip("!?")


def split_sentences(text: str) -> list[Sentence]:
    """The sentences that hold a word, with the text's white space reduced to single spaces.

    What frames a sentence, such as a leading ellipsis, a list's number, an opening mention or
    a quote after the full stop, is left outside it, so that no rewrite moves it.
    """
    written, text = text, single_spaced(text)
    # Where capitals open the sentences, "Yahoo! is" and "etc. and" do not end one.
    capitalised = next((char.isupper() for char in text if char.isalpha()), False)
    groups: list[list[Token]] = [[]]
    stopped = True
    for token, opens in _tokens_and_openings(text, odd_gaps(written)):
        if opens:
            groups.append([])
        if stopped and _HTML_BREAK.match(token.text):  # as in scraped reviews
            groups.append([])
            continue
        follows_on = bool(groups[-1]) and (
            token.start == groups[-1][-1].end
            or is_stop(token.text)
            or (capitalised and token.text.islower())
        )
        if stopped and not follows_on:
            groups.append([])
        groups[-1].append(token)
        stopped = is_stop(token.text) or (stopped and follows_on and token.text in _CLOSERS)
    unframed = (_unframe(without_tags(group)) for group in groups if group)
    return [
        Sentence(text, tuple(group), written)
        for group in unframed
        if any(is_word(token.text) for token in group)
    ]


def usable_sentences(text: str, english: bool = True) -> list[Sentence]:
    """The sentences to paraphrase: not too long, more than tags, and if asked not foreign."""
    if english and why_not_english(text):
        return []
    found = [
        one
        for one in split_sentences(text)
        if len(one.tokens) <= LONGEST_SENTENCE
        and any(is_word(word) and not is_tag(word) for word in one.words)
    ]
    is_mixed = english and len(found) > 1
    return [one for one in found if not (is_mixed and why_not_english(str(one)))]


def _tokens_and_openings(text: str, gaps: Mapping[int, str]) -> Iterator[tuple[Token, bool]]:
    """The tokens but a list's markers, each with whether a sentence opens there with no stop."""
    line: list[Token] = []
    marker, opens = LIST_MARKER.match(text), False
    for token in tokenise(text):
        gap = gaps.get(token.start - 1, "")
        if line:
            opens = ends_at_abbreviation(line[-1], token)
            opens = opens or ends_at_line_break(line, gap, token, text)
        if LINE_BREAK.search(gap):
            line, marker = [], LIST_MARKER.match(text, token.start)
        if not marker or token.end > marker.end():
            line.append(token)
            yield token, opens


def _unframe(tokens: list[Token]) -> list[Token]:
    first = next((at for at, token in enumerate(tokens) if token.text not in _LEAD_INS), 0)
    tokens = tokens[first:]
    marks = [token.text for token in tokens]
    closer = _QUOTE_PAIRS.get(marks[0])
    if len(marks) > 2 and marks[-1] == closer and closer not in marks[1:-1]:
        return tokens[1:-1]
    last = max((at for at, mark in enumerate(marks) if mark not in _CLOSERS), default=0)
    return tokens[: last + 1] if is_stop(marks[last]) else tokens


def replace_sentences(sentences: Sequence[Sentence], replacements: Mapping[int, str]) -> str:
    """The sentences' text, with those at the given positions replaced and its white space kept."""
    changes = [
        (sentences[at].tokens[0].start, sentences[at].tokens[-1].end, replacements[at])
        for at in sorted(replacements)
    ]
    return splice(sentences[0].written or sentences[0].text, changes)


def why_unusable(text: str) -> str | None:
    """The reason that no sentence of `text` can be paraphrased, if there is one."""
    if broken := _SURROGATE.search(text):
        return f"the text is not valid Unicode at character {broken.start() + 1}"
    lengths = [len(sentence.tokens) for sentence in split_sentences(text)]
    if not lengths:
        return "the text has no words"
    if min(lengths) > LONGEST_SENTENCE:
        return f"a sentence of {min(lengths)} tokens is over the limit of {LONGEST_SENTENCE}"
    return None
