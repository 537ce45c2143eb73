"""Checks on the small things that a rewrite changes: pronouns and inflections."""

from advsup.validity.structure import lexicon
from advsup.validity.structure.reading import Comparison, Reading, Word, quoted


def persons(pair: Comparison) -> str | None:
    """A pronoun may stand for a noun, but "I" and "you" cannot come or go."""
    before, after = _persons(pair.source), _persons(pair.candidate)
    for extra, verb in ((before - after, "lost"), (after - before, "added")):
        if extra:
            return f"the pronoun '{min(extra)}' was {verb}"
    return None


def _persons(reading: Reading) -> set[str]:
    return {kind for kind, _ in reading.find(lexicon.PERSONS)}


def inflections(pair: Comparison) -> str | None:
    """A tense or a number that changed although nothing before the word did."""
    for word in pair.source.words:
        if not word.twin or _form(word) == _form(word.twin) or "'" in word.text + word.twin.text:
            continue
        earlier = pair.source.words[max(0, word.at - 2) : word.at]
        if earlier and all(_is_in_step(other, word) for other in earlier):
            return f"{quoted([word])} became {quoted([word.twin])}"
    return None


def _form(word: Word) -> str:
    return lexicon.NUMBERS.get(word.text, word.text)


def _is_in_step(one: Word, other: Word) -> bool:
    """Whether the two words are as far apart as they were, and the first is as it was."""
    if not one.twin or not other.twin or one.text != one.twin.text:
        return False
    return one.twin.at - other.twin.at == one.at - other.at
