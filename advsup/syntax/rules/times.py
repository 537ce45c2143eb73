"""Rules that move the day on which a thing happened."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.building import build
from advsup.syntax.rules.clause import COMMA, Clause, at_first_phrase, labels, phrase
from advsup.syntax.tree import Tree

_PERIODS = {"week", "month", "year", "night", "morning", "weekend"}


def is_day(node: Tree) -> bool:
    words = node.lower_words()
    if len(words) == 2 and words[0] in {"last", "this", "next"}:
        return words[1] in _PERIODS
    return words[-1] in lexicon.DAYS and words[:-1] in ([], ["on"], ["late"], ["early"])


def front_day(node: Tree) -> Iterator[Tree]:
    """The firm said on Monday that it will close -> On Monday, the firm said that it will close."""
    clause = Clause.of(node)
    if not clause or clause.front or clause.is_negated:
        return
    if len(clause.middle) == 1 and is_day(clause.middle[0]):
        yield clause.tree(front=(_as_opening(clause.middle[0]), COMMA), middle=())
        return
    parts = clause.predicate.children
    if parts[0].label != "VBD" or parts[0].plain in lexicon.FINITE_BE:
        return
    for at, part in enumerate(parts[1:], 1):
        if part.label in {"S", "SBAR", "VP", "CC", ","}:
            return
        is_object = part.label == "NP" and len(parts) == 2
        stranding = parts[at - 1].lower_words()[-1] == "on"
        if not part.is_leaf and is_day(part) and not is_object and not stranding:
            predicate = phrase("VP", *parts[:at], *parts[at + 1 :])
            yield clause.tree(front=(_as_opening(part), COMMA), predicate=predicate)
            return


def _as_opening(day: Tree) -> Tree:
    return build("(PP (IN on) (# 0))", day) if day.text in lexicon.WEEKDAYS else day


@at_first_phrase
def add_or_drop_on(node: Tree, parent: Tree) -> Tree | None:
    """The firm said Monday that it will close -> The firm said on Monday that it will; and back."""
    if parent.label != "VP" or node.lower_words()[-1] not in lexicon.WEEKDAYS:
        return None
    verb = parent.children[0]
    if verb.label not in {"VBD", "VBN"} or verb.plain in lexicon.FINITE_BE:
        return None
    if len(node.lower_words()) == 1 and node.label == "NP":
        before = parent.children[parent.children.index(node) - 1]
        return None if before.leaves()[-1].label in {"IN", "TO", "RP"} else _as_opening(node)
    if labels(node.children) == "IN NP" and node.lower_words()[:-1] == ["on"]:
        return node.children[1] if verb.plain in lexicon.TAKE_THAT else None
    return None
