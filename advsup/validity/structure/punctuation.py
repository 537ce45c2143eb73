"""Checks on the marks that a rewrite leaves behind when it moves the words around them."""

from itertools import pairwise

from advsup.english import lexicon
from advsup.validity.structure.reading import Comparison, Reading, quoted

_PAUSES = frozenset({",", ";", ":", "--", "—", "–"})
_LIGHT_SUBJECTS = lexicon.SUBJECT_PRONOUNS | {"this", "that"}
_STOPS = frozenset(".!?")


def stray_marks(pair: Comparison) -> str | None:
    """A candidate may not gain a mark in a place where English does not allow it."""
    return min(_strays(pair.candidate) - _strays(pair.source), default=None)


def _strays(reading: Reading) -> set[str]:
    tokens = reading.tree.lower_words()
    found = {f"it opens with '{mark}'" for mark in tokens[:1] if mark in _PAUSES | _STOPS}
    for at, (left, right) in enumerate(pairwise(tokens)):
        if left in _PAUSES and right in _PAUSES | _STOPS:
            found.add(f"'{left}' is followed by '{right}'")
        # "but, alas, it drags" has a second comma.
        if at and left in {"and", "but", "or"} and right == "," and _opens_clause(tokens[at + 2 :]):
            found.add(f"a stray comma follows '{left}'")
        # A pronoun is too light to carry an aside: "It, although short, drags".
        if left in _LIGHT_SUBJECTS and right == "," and (not at or tokens[at - 1] in _PAUSES):
            found.add(f"an aside parts '{left}' from its verb")
    return found


def _opens_clause(tokens: list[str]) -> bool:
    starters = lexicon.SUBJECT_PRONOUNS | lexicon.ARTICLES | {"this", "there"}
    return "," not in tokens or tokens[0] in starters


def half_set_off(pair: Comparison) -> str | None:
    """A phrase that moves to the end of a clause, after a comma, needs one before the next."""
    for link in pair.candidate.words[2:]:
        last = pair.candidate.words[link.at - 1]
        if link.text != "but" or link.after_mark or not last.twin:
            continue
        was_next = pair.source.after(last.twin)
        if last.after_mark and last.tag == "RB" and was_next and was_next.text != "but":
            return f"a comma is missing after {quoted([last])}"
    return None
