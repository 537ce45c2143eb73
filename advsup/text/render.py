"""Putting reordered words back together with the source's spacing and capitals."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

from advsup.text.sentences import Sentence, is_stop
from advsup.text.spans import is_span
from advsup.text.tokens import is_abbreviation, is_clitic, is_word

_ATTACH_LEFT = frozenset(",.;:!?)]}")
_LONGEST_DATELINE = 9
# Capitalised wherever they stand, though not tagged as names.
_PROPER_WORDS = frozenset(
    """i african american arab asian australian brazilian british canadian chinese christian
    danish dutch english european french german greek indian iranian iraqi irish israeli italian
    japanese jewish korean latin mexican muslim russian scottish spanish swedish swiss thai
    turkish americans oscar hollywood""".split()
)


class Word(Protocol):
    """A token of the source, at `index`, or a new word, whose index is None."""

    @property
    def word(self) -> str: ...
    @property
    def index(self) -> int | None: ...
    @property
    def label(self) -> str: ...


def render(source: Sentence, words: Sequence[Word]) -> str:
    """`words` in their order, as text. The source's own order gives back the source."""
    spellings = _spellings(source, words)
    # A source that writes "good , but" gets its new punctuation spaced in the same way.
    tokenised = any(
        before.end < token.start and (token.text == "," or is_stop(token.text))
        for before, token in pairwise(source.tokens)
    )
    parts = [spellings[0]]
    for (left, right), spelling in zip(pairwise(words), spellings[1:], strict=True):
        if _needs_space(source, left, right, tokenised):
            parts += [" ", spelling]
        elif not _is_second_stop(left, right):
            parts.append(spelling)
    # The full stop of a final "etc." also ended the sentence, which now needs another.
    if is_abbreviation(source.words[-1]) and words[-1].index != len(source.tokens) - 1:
        is_open = is_word(words[-1].word) and not is_abbreviation(words[-1].word)
        parts += ["."] * is_open
    return "".join(parts)


def _is_second_stop(left: Word, right: Word) -> bool:
    """An abbreviation that moves to the end, such as U.S., brings its own full stop."""
    moved = left.index is None or right.index != left.index + 1
    return is_abbreviation(left.word) and moved and right.word == "."


def _needs_space(source: Sentence, left: Word, right: Word, tokenised: bool) -> bool:
    def touches_next(index: int) -> bool:
        tokens = source.tokens
        return 0 <= index < len(tokens) - 1 and tokens[index].end == tokens[index + 1].start

    if left.index is not None and right.index == left.index + 1:
        return not touches_next(left.index)
    if right.index is None:
        if right.word in _ATTACH_LEFT or is_clitic(right.word):
            return tokenised
    elif (is_clitic(right.word) or not is_word(right.word)) and touches_next(right.index - 1):
        return False
    # A mark that touched the word after it, such as ( or $, goes on doing so.
    opens = (
        left.index is not None
        and not is_word(left.word)
        and left.word not in _ATTACH_LEFT
        and touches_next(left.index)
        and is_word(source.tokens[left.index + 1].text)
    )
    return not opens


def _spellings(source: Sentence, words: Sequence[Word]) -> list[str]:
    originals = source.words
    shouting = str(source).isupper()
    curly = "’" in str(source)
    start = _dateline_length(originals, words)
    opening = next(
        index for index, word in enumerate(originals) if index >= start and is_word(word)
    )
    lower_case = str(source).islower()
    opens_with_capital = not lower_case and (
        not originals[opening].islower() or (is_span(originals[opening]) and is_stop(originals[-1]))
    )
    new_opening = next(at for at, word in enumerate(words) if at >= start and is_word(word.word))

    spellings = []
    for at, word in enumerate(words):
        if word.index is None:
            spelling = word.word.replace("'", "’") if curly else word.word
            if shouting or (spelling == "i" and not lower_case and "i" not in originals):
                spelling = spelling.upper()
        else:
            spelling = originals[word.index]
            moved_inside = word.index == opening and at != new_opening
            if moved_inside and not shouting and not _keeps_capital(word, originals, start):
                spelling = spelling[0].lower() + spelling[1:]
        if at == new_opening and word.index != opening and opens_with_capital:
            spelling = _capitalise(spelling)
        spellings.append(spelling)
    return spellings


def _dateline_length(originals: Sequence[str], words: Sequence[Word]) -> int:
    """After an "Oslo (AP) -" that stayed in place, the sentence opens again with a capital."""
    length = 0
    for at, word in enumerate(words[: min(_LONGEST_DATELINE, len(originals) - 1)]):
        if word.index != at or word.word.islower():
            break
        goes_on = any(is_word(later.word) for later in words[at + 1 :])
        if word.word in {"-", "--", "—"} and originals[at + 1][0].isupper() and goes_on:
            length = at + 1
    return length


def _capitalise(spelling: str) -> str:
    head = spelling.split("-")[0]
    is_code = is_span(spelling) or any(mark in head for mark in "@/._")
    return spelling[0].upper() + spelling[1:] if head.islower() and not is_code else spelling


def _keeps_capital(word: Word, originals: Sequence[str], start: int) -> bool:
    """Whether the source's first word has its capital for a reason other than standing first."""
    assert word.index is not None
    head = originals[word.index].split("-")[0]
    following = originals[word.index + 1 :]
    if word.label.startswith("NNP") or is_span(word.word) or head.lower() in _PROPER_WORDS:
        return True
    if not head[1:].islower() and (len(head) > 1 or head != "A"):
        return True
    if word.index > start:
        return True  # after an opening quote or bracket: a title
    starts_a_name = bool(following) and following[0].istitle() and following[0] != "I"
    return word.label.startswith(("NN", "JJ")) and (starts_a_name or head in following)
