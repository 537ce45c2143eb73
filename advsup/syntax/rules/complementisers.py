"""Rules on the optional words that open a clause."""

from collections.abc import Iterator

from advsup.syntax.rules import lexicon
from advsup.syntax.rules.building import build
from advsup.syntax.rules.clause import Clause, labels, lower, phrase, rewrite_first, text
from advsup.syntax.tree import Tree


def trade_that(node: Tree) -> Iterator[Tree]:
    """She said it works -> She said that it works.  the phone I bought -> the phone that I bought."""
    if traded := rewrite_first(node, _trade_that):
        yield traded


def _trade_that(node: Tree, parent: Tree) -> Tree | None:
    clause = Clause.of(node.children[-1]) if node.label == "SBAR" else None
    if not clause or clause.front or lower(clause.subject)[0] == "that":
        return None
    opener, first = " ".join(map(text, node.children[:-1])), parent.children[0]
    if parent.label == "VP" and first.plain in lexicon.TAKE_THAT:
        between = parent.children[1 : parent.children.index(node)]
        if not opener and not any(part.is_leaf for part in between):
            return build("(SBAR (IN that) (# 0))", node.children)
        if opener == "that" and not between:
            return phrase("SBAR", node.children[-1])
    elif parent.label == "NP" and labels(parent.children) == "NP SBAR":
        if not clause.has_pronoun_subject or lower(first)[-1] in lexicon.EMPTY_NOUNS:
            return None
        if not opener and lower(first)[0] in {"the", "a", "an", "all", "everything", "anything"}:
            return build("(SBAR (WHNP (WDT that)) (# 0))", node.children)
        if opener == "that" and node.children[0].label == "WHNP":
            return phrase("SBAR", node.children[-1])
    return None


def reduce_relative(node: Tree) -> Iterator[Tree]:
    """a story that is told with care -> a story told with care."""
    if reduced := rewrite_first(node, _reduce):
        yield reduced


def _reduce(node: Tree, parent: Tree) -> Tree | None:
    if node.label != "NP" or labels(node.children) != "NP SBAR":
        return None
    noun, relative = node.children
    if labels(relative.children) != "WHNP S" or labels(relative.children[1].children) != "VP":
        return None
    verb, *rest = relative.children[1].children[0].children
    opens = text(relative.children[0]) in {"that", "which", "who"}
    if opens and verb.plain in {"is", "are", "was", "were"} and labels(rest) == "VP":
        if rest[0].leaves()[0].label in {"VBN", "VBG"} and len(lower(rest[0])) > 2:
            return phrase("NP", noun, rest[0])
    return None
