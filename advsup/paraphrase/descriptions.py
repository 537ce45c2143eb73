"""The ways to say what a paraphrase changed, from `"fare" -> "price"` to `adds "price"`.

A cause is one of these that many failures share.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from advsup.english import lexicon
from advsup.paraphrase.steps import BY_TEMPLATE, Step
from advsup.syntax.glosses import in_words
from advsup.text.changes import Piece, mark_changes
from advsup.text.tokens import plain_words

_MOST_WORDS_QUOTED, _MOST_RUNS = 6, 8
_ARTICLE = re.compile(r"an? (?=\S)", re.IGNORECASE)
_BETWEEN_RULES = re.compile(r"; |, then |, in an inner clause")
_COMMON_OPENINGS = lexicon.ARTICLES | lexicon.SUBJECT_PRONOUNS | lexicon.DEMONSTRATIVES


class Detail(IntEnum):
    """How much a description says."""

    VAGUE = 0
    SMALL_WORD = 1
    STRUCTURE = 2
    OPENING = 3
    DROPPED = 4
    ADDED = 5
    REPLACED = 6


class Description(NamedTuple):
    name: str
    detail: Detail

    @property
    def key(self) -> str:
        return description_key(self.name)


def description_key(name: str) -> str:
    return " ".join(name.casefold().translate(str.maketrans("’“”", '\'""')).split())


def is_structural(step: Step) -> bool:
    return step.paraphraser in ("sup", "rules")


def plain_name(step_name: str) -> str:
    """Put a template in words. Any other step's name is plain already."""
    return "; ".join(
        f"recast as {in_words(one.removeprefix(BY_TEMPLATE))}" if BY_TEMPLATE in one else one
        for one in step_name.split("; ")
    )


def describe_change(source: str, text: str, steps: Sequence[Step] = ()) -> list[Description]:
    """Give at least one description. `steps` add the names of the structures that changed."""
    old, new = mark_changes(source, text)
    dropped, added = _runs(old, "dropped"), _runs(new, "added")
    found = [
        Description(name, Detail.STRUCTURE)
        for step in filter(is_structural, steps)
        for name in _BETWEEN_RULES.split(plain_name(step.name))
        if name
    ]
    keeps_its_words = lexicon.FUNCTION_WORDS.issuperset(plain_words(" ".join(dropped + added)))
    if not found and keeps_its_words and any(piece.kind == "moved" for piece in new):
        found.append(Description("change the order of the words", Detail.STRUCTURE))
    if len(dropped) == len(added) and (len(added) == 1 or all(it.kind != "moved" for it in new)):
        found += [
            Description(f'"{one}" -> "{other}"', Detail.REPLACED)
            for one, other in zip(dropped, added, strict=True)
            if max(len(one.split()), len(other.split())) <= _MOST_WORDS_QUOTED
        ]
    found += [*_quoting("adds", added, Detail.ADDED), *_quoting("drops", dropped, Detail.DROPPED)]
    found += [*_openings(source, text), *_with_next_word(new)]
    is_respelt = plain_words(source) == plain_words(text)
    vague = "change the punctuation or capitals" if is_respelt else "reword it freely"
    return list({one.key: one for one in found}.values()) or [Description(vague, Detail.VAGUE)]


def _runs(pieces: Sequence[Piece], kind: str) -> list[str]:
    """An article that only agrees with a new word is no part of the change."""
    runs = [" ".join(piece.text.split()) for piece in pieces if piece.kind == kind]
    return [_ARTICLE.sub("", one, 1) if _ARTICLE.match(one) else one for one in runs[:_MOST_RUNS]]


def _quoting(verb: str, runs: Sequence[str], detail: Detail) -> Iterator[Description]:
    """Nearly every change adds or drops a function word, so one counts only if it is alone."""
    for run in runs:
        words = run.split()[: 2 * _MOST_WORDS_QUOTED]
        for start in range(len(words)):
            for end in range(start + 1, min(start + _MOST_WORDS_QUOTED, len(words)) + 1):
                phrase = " ".join(words[start:end]).rstrip(",.;:!?")
                if not lexicon.FUNCTION_WORDS.issuperset(plain_words(phrase)):
                    yield Description(f'{verb} "{phrase}"', detail)
                elif phrase == run and (end > 1 or len(runs) == 1):
                    yield Description(f'{verb} "{run}"', detail if end > 1 else Detail.SMALL_WORD)


def _with_next_word(pieces: Sequence[Piece]) -> Iterator[Description]:
    """One added word can complete a phrase, as where "I'd like" becomes "I would like"."""
    for piece, after in pairwise(pieces[: 4 * _MOST_RUNS]):
        following = re.match(r" (\w+)\b(?!['’])", after.text)
        if piece.kind == "added" and following:
            yield Description(f'adds "{piece.text.split()[-1]} {following[1]}"', Detail.ADDED)


def _openings(source: str, text: str) -> Iterator[Description]:
    words = [word.rstrip(",.;:!?") for word in text.split(maxsplit=4)[:4]]
    before = plain_words(source[:200])
    for count in range(1, len(words) + 1):
        opening = " ".join(words[:count])
        own = plain_words(opening)
        if opening.lower() not in _COMMON_OPENINGS and own != before[: len(own)]:
            yield Description(f'opens with "{opening}"', Detail.OPENING)
