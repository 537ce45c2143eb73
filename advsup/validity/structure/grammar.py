"""Checks on the small words that a rewrite adds or drops: pronouns and forms of "be"."""

from advsup.validity.structure import lexicon
from advsup.validity.structure.reading import Comparison, Reading


def persons(pair: Comparison) -> str | None:
    """A pronoun may stand for a noun, but "I" and "you" cannot come or go."""
    before, after = _persons(pair.source), _persons(pair.candidate)
    for extra, verb in ((before - after, "lost"), (after - before, "added")):
        if extra:
            return f"the pronoun '{min(extra)}' was {verb}"
    return None


def _persons(reading: Reading) -> set[str]:
    return {kind for kind, _ in reading.find(lexicon.PERSONS)}
