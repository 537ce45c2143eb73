"""Where a sentence ends without a stop of its own, and what stands around it unmoved."""

from collections.abc import Sequence

from advsup.text.layout import LINE_BREAK, LIST_MARKER
from advsup.text.spans import EMOTICON, HASHTAG, LINK, MENTION
from advsup.text.tokens import Token, is_abbreviation, is_word

_OPENERS = frozenset(
    """i you u he she it we they there the a an this these those my your our his her their what
    why how who where when if because please thanks thank hi hey hello oh yes no""".split()
)
# A sentence seldom ends on one of these.
_UNFINISHED = frozenset(
    """the a an my your our their of to at on in for from with by via about into as than and or
    but because although if when while that is are was were am be 's have has had will would
    very so see visit check use try open read click visited checked used tried
    opened clicked""".split()
)
_TITLES = frozenset("mr. mrs. ms. dr. prof. vs. e.g. i.e. cf. approx.".split())
_LONGEST_GREETING = 4
_SHORTEST_WRAPPED_LINE = 40


def ends_at_line_break(line: Sequence[Token], gap: str, token: Token, text: str) -> bool:
    """Whether the gap after `line` parts two sentences, and does not just wrap a long one."""
    breaks = len(LINE_BREAK.findall(gap))
    if not breaks:
        return False
    last, opens = line[-1].text, token.text.lower() in _OPENERS
    if breaks > 1 or last == ":" or LIST_MARKER.match(text, token.start):
        return True
    if last.lower() in _UNFINISHED:
        return False
    if token.text[0].isupper() and token.text != "I":
        return opens or line[-1].end - line[0].start < _SHORTEST_WRAPPED_LINE
    if last == ",":
        return (
            opens and len(line) <= _LONGEST_GREETING and line[0].text.lower() not in {"if", "when"}
        )
    # Between lines in lower case, as in a chat, only the words can tell.
    return not is_word(token.text) or (opens and (token.text == "I" or line[0].text.islower()))


def ends_at_abbreviation(last: Token, token: Token) -> bool:
    """As in "I wrote to Acme Inc. They never replied."."""
    if not is_abbreviation(last.text) or last.text.lower() in _TITLES:
        return False
    opens = token.text.lower() in _OPENERS and token.text != "I"
    return token.text.istitle() and (opens or last.text == "etc.")


def without_tags(tokens: list[Token]) -> list[Token]:
    """Less the mentions that address it, and the links, hashtags and emoticons that follow it.

    One that the sentence needs, as in "@ann is late" or "go to www.example.org", stays.
    """
    is_retweet = len(tokens) > 1 and tokens[0].text == "RT" and tokens[1].text[0] == "@"
    start, end = int(is_retweet), len(tokens)
    while start < end and (is_tag(tokens[start].text) or (start and tokens[start].text in ",:")):
        start += 1
    if 0 < start < end and _is_needed(tokens[start - 1].text, tokens[start].text):
        start -= 1
    while start < end and is_tag(tokens[end - 1].text) and _stands_apart(tokens, end - 1):
        end -= 1
    if start < end < len(tokens) and _is_awaited(tokens[end - 1].text, tokens[end].text):
        end += 1
    return tokens[start:end] or tokens


def _stands_apart(tokens: Sequence[Token], at: int) -> bool:
    return tokens[at].text[0] != "@" or not at or tokens[at - 1].end < tokens[at].start


def is_tag(token: str) -> bool:
    is_code_block = token.startswith("```")
    return is_code_block or any(one.fullmatch(token) for one in (MENTION, HASHTAG, LINK, EMOTICON))


def _is_needed(tag: str, following: str) -> bool:
    opens = following[0].isupper() or (following.lower() in _OPENERS and tag[0] != "#")
    return is_word(tag) and not EMOTICON.fullmatch(tag) and not opens


def _is_awaited(last: str, tag: str) -> bool:
    """A mention or a hashtag straight after a word is often a word itself: "I feel #sad"."""
    if tag[0] in "@#":
        return is_word(last)
    return bool(LINK.fullmatch(tag)) and last.lower() in _UNFINISHED
