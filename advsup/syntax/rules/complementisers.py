"""Rules on the optional words that open a clause."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.building import build
from advsup.syntax.rules.clause import Clause, head_noun, labels, lower, phrase, rewrite_first, text
from advsup.syntax.tree import Tree


def trade_that(node: Tree) -> Iterator[Tree]:
    """She said it works -> She said that it works.  a phone I like -> a phone that I like."""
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
        if (
            not _may_lack_object(clause)
            or not clause.has_pronoun_subject
            or lower(first)[-1] in lexicon.EMPTY_NOUNS
        ):
            return None
        if not opener and lower(first)[0] in {"the", "a", "an", "all", "everything", "anything"}:
            return build("(SBAR (WHNP (WDT that)) (# 0))", node.children)
        if opener == "that" and node.children[0].label == "WHNP":
            return phrase("SBAR", node.children[-1])
    return None


def _may_lack_object(clause: Clause) -> bool:
    """Parsers take the second of two run-on clauses for a relative; a relative has a gap."""
    predicate = clause.predicate
    while predicate.children[-1].label == "VP":
        predicate = predicate.children[-1]
    return not any(part.label in {"NP", "ADJP", "SBAR"} for part in predicate.children)


def trade_relative_pronoun(node: Tree) -> Iterator[Tree]:
    """a phone that works -> a phone which works; and back."""
    if traded := rewrite_first(node, _trade_pronoun):
        yield traded


def _trade_pronoun(node: Tree, parent: Tree) -> Tree | None:
    if node.label != "NP" or labels(node.children) != "NP SBAR":
        return None
    noun, relative = node.children
    head = head_noun(noun)
    if labels(relative.children) != "WHNP S" or labels(relative.children[1].children) != "VP":
        return None
    if head.label not in {"NN", "NNS"} or {head.plain, head.plain[:-1]} & lexicon.PEOPLE:
        return None
    other = {"that": "which", "which": "that"}.get(text(relative.children[0]))
    if not other or head.plain.endswith(("thing", "one", "body", "men")):
        return None
    return build(f"(NP (# 0) (SBAR (WHNP (WDT {other})) (# 1)))", noun, relative.children[1])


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
    opens = text(relative.children[0]) in lexicon.RELATIVE_PRONOUNS
    if not opens or verb.plain not in {"is", "are", "was", "were"} or labels(rest) != "VP":
        return None
    participle = rest[0].leaves()[0].label in {"VBN", "VBG"} and lower(rest[0])[0] != "going"
    return phrase("NP", noun, rest[0]) if participle and len(lower(rest[0])) > 2 else None
