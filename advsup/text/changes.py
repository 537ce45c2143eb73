"""Which words a paraphrase moved, added and dropped."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, NamedTuple

from advsup.text.tokens import Token, is_clitic, is_word, tokenise

Kind = Literal["same", "moved", "added", "dropped"]
# Matching takes quadratic time, so a long text is matched a stretch at a time.
_WORDS_AT_ONCE = 300


class Piece(NamedTuple):
    text: str
    kind: Kind


def mark_changes(source: str, paraphrase: str) -> tuple[list[Piece], list[Piece]]:
    """Cut both texts into marked pieces. Capitals and punctuation count as no change."""
    old, new = _words(source), _words(paraphrase)
    kept = list(_matches([*map(_key, old)], [*map(_key, new)]))
    old_kept, new_kept = {at for at, _ in kept}, {to for _, to in kept}
    old_changed = [word for at, word in enumerate(old) if at not in old_kept]
    new_changed = [word for at, word in enumerate(new) if at not in new_kept]
    return (
        _pieces(source, old, _kinds(old_changed, new_changed, "dropped")),
        _pieces(paraphrase, new, _kinds(new_changed, old_changed, "added")),
    )


def _matches(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Give the positions, in each text, of the words that stayed in order."""
    at = to = 0
    while at < len(old) and to < len(new):
        stretches = old[at : at + _WORDS_AT_ONCE], new[to : to + _WORDS_AT_ONCE]
        blocks = SequenceMatcher(None, *stretches, autojunk=False).get_matching_blocks()
        pairs = [(at + a + step, to + b + step) for a, b, size in blocks for step in range(size)]
        if max(len(old) - at, len(new) - to) <= _WORDS_AT_ONCE:
            yield from pairs
            return
        # Near its end, a stretch cuts through a sentence, so that part is matched again.
        sure = 3 * _WORDS_AT_ONCE // 4
        pairs = [pair for pair in pairs if max(pair[0] - at, pair[1] - to) < sure]
        yield from pairs
        last = pairs[-1] if pairs else (at + sure, to + sure)
        at, to = last[0] + 1, last[1] + 1


def _words(text: str) -> list[Token]:
    """A contraction is one word here, as it is to a reader."""
    words: list[Token] = []
    for token in (one for one in tokenise(text) if is_word(one.text)):
        if words and words[-1].end == token.start and is_clitic(token.text):
            start = words.pop().start
            token = Token(text[start : token.end], start, token.end)
        words.append(token)
    return words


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
