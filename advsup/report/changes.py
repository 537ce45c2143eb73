"""Which words a paraphrase moved, added and dropped."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, NamedTuple

from advsup.text.tokens import Token, is_word, tokenise

Kind = Literal["same", "moved", "added", "dropped"]


class Piece(NamedTuple):
    text: str
    kind: Kind


def mark_changes(source: str, paraphrase: str) -> tuple[list[Piece], list[Piece]]:
    """Each text in pieces that join to give it back. Capitals and punctuation are no change."""
    old, new = _words(source), _words(paraphrase)
    matcher = SequenceMatcher(None, [*map(_key, old)], [*map(_key, new)], autojunk=False)
    old_changed: list[Token] = []
    new_changed: list[Token] = []
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if operation != "equal":
            old_changed += old[old_start:old_end]
            new_changed += new[new_start:new_end]
    return (
        _pieces(source, old, _kinds(old_changed, new_changed, "dropped")),
        _pieces(paraphrase, new, _kinds(new_changed, old_changed, "added")),
    )


def _words(text: str) -> list[Token]:
    return [token for token in tokenise(text) if is_word(token.text)]


def _key(word: Token) -> str:
    return word.text.lower().replace("’", "'")


def _kinds(changed: Sequence[Token], others: Sequence[Token], alone: Kind) -> dict[Token, Kind]:
    """A word has moved if the other text has one like it that is also out of place."""
    unclaimed = Counter(map(_key, others))
    kinds: dict[Token, Kind] = {}
    for word in changed:
        kinds[word] = "moved" if unclaimed[_key(word)] > 0 else alone
        unclaimed[_key(word)] -= 1
    return kinds


def _pieces(text: str, words: Sequence[Token], kinds: dict[Token, Kind]) -> list[Piece]:
    pieces, done = [], 0
    for kind, neighbours in groupby(words, kinds.get):
        if kind:
            phrase = list(neighbours)
            start, end = phrase[0].start, phrase[-1].end
            pieces += [Piece(text[done:start], "same"), Piece(text[start:end], kind)]
            done = end
    return [piece for piece in (*pieces, Piece(text[done:], "same")) if piece.text]
