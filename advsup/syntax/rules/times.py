"""Rules that move the day on which a thing happened."""

from collections.abc import Iterator

from advsup.syntax.rules import lexicon
from advsup.syntax.rules.building import build
from advsup.syntax.rules.clause import COMMA, Clause, lower, phrase
from advsup.syntax.tree import Tree

_PERIODS = {"week", "month", "year", "night", "morning", "weekend"}


def _is_day(node: Tree) -> bool:
    words = lower(node)
    if len(words) == 2 and words[0] in {"last", "this", "next"}:
        return words[1] in _PERIODS
    return words[-1] in lexicon.DAYS and words[:-1] in ([], ["on"], ["late"], ["early"])


def front_day(node: Tree) -> Iterator[Tree]:
    """The firm said on Monday that it will close -> On Monday, the firm said that it will close."""
    clause = Clause.of(node)
    if not clause or clause.front or clause.is_negated:
        return
    if len(clause.middle) == 1 and _is_day(clause.middle[0]):
        yield clause.tree(front=(_as_opening(clause.middle[0]), COMMA), middle=())
        return
    parts = clause.predicate.children
    if parts[0].label != "VBD" or parts[0].plain in lexicon.BE:
        return
    for at, part in enumerate(parts[1:], 1):
        if part.label in {"S", "SBAR", "VP", "CC", ","}:
            return
        is_object = part.label == "NP" and len(parts) == 2
        if not part.is_leaf and _is_day(part) and not is_object:
            predicate = phrase("VP", *parts[:at], *parts[at + 1 :])
            yield clause.tree(front=(_as_opening(part), COMMA), predicate=predicate)
            return


def _as_opening(day: Tree) -> Tree:
    words = lower(day)
    weekday = len(words) == 1 and words[0] not in {"today", "yesterday", "tonight", "tomorrow"}
    return build("(PP (IN on) (# 0))", day) if weekday else day
