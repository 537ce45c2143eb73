"""The check on misspellings, which the two models read straight through."""

from difflib import SequenceMatcher

from advsup.english.inflection import is_known
from advsup.validity.structure.reading import Comparison, quoted

_LEAST_LIKENESS = 0.6


def misspellings(pair: Comparison) -> str | None:
    """A new word is a misspelling if no dictionary has it and it looks like a word that went."""
    gone = [word for word in pair.source.words if not word.twin]
    kept = {word.text for word in pair.source.words}
    for word in pair.added:
        if word.text in kept or word.text.isdigit() or all(map(is_known, word.text.split("-"))):
            continue
        for old in gone:
            alike = SequenceMatcher(None, old.text, word.text).ratio() >= _LEAST_LIKENESS
            if alike and old.text.replace("-", "") != word.text.replace("-", ""):
                return f"{quoted([word])} is a misspelling of {quoted([old])}"
    return None
