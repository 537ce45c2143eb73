"""Rules on the optional words that open a clause."""

from advsup.english import lexicon
from advsup.syntax.rules.building import build
from advsup.syntax.rules.clause import (
    Clause,
    at_first_phrase,
    head_noun,
    labels,
    opening_words,
    phrase,
)
from advsup.syntax.tree import Tree


@at_first_phrase
def add_or_drop_that(node: Tree, parent: Tree) -> Tree | None:
    """She said it works -> She said that it works.  a phone I like -> a phone that I like."""
    clause = Clause.of(node.children[-1]) if node.label == "SBAR" else None
    if not clause or clause.front or clause.subject.lower_words()[0] == "that":
        return None
    opener, first = opening_words(node), parent.children[0]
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
            or first.lower_words()[-1] in lexicon.EMPTY_NOUNS
        ):
            return None
        if not opener and first.lower_words()[0] in {
            "the",
            "a",
            "an",
            "all",
            "everything",
            "anything",
        }:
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


@at_first_phrase
def swap_that_and_which(node: Tree, parent: Tree) -> Tree | None:
    """a phone that works -> a phone which works; and back."""
    if not _has_subject_relative(node):
        return None
    noun, relative = node.children
    head = head_noun(noun)
    if head.label not in {"NN", "NNS"} or {head.plain, head.plain[:-1]} & lexicon.PEOPLE:
        return None
    other = {"that": "which", "which": "that"}.get(relative.children[0].text)
    if not other or head.plain.endswith(("thing", "one", "body", "men")):
        return None
    return build(f"(NP (# 0) (SBAR (WHNP (WDT {other})) (# 1)))", noun, relative.children[1])


@at_first_phrase
def reduce_relative(node: Tree, parent: Tree) -> Tree | None:
    """a story that is told with care -> a story told with care."""
    if not _has_subject_relative(node):
        return None
    noun, relative = node.children
    verb, *rest = relative.children[1].children[0].children
    opens = relative.children[0].text in lexicon.RELATIVE_PRONOUNS
    if not opens or verb.plain not in {"is", "are", "was", "were"} or labels(rest) != "VP":
        return None
    participle = rest[0].leaves()[0].label in {"VBN", "VBG"} and rest[0].lower_words()[0] != "going"
    return phrase("NP", noun, rest[0]) if participle and len(rest[0].lower_words()) > 2 else None


def _has_subject_relative(node: Tree) -> bool:
    if node.label != "NP" or labels(node.children) != "NP SBAR":
        return False
    parts = node.children[1].children
    return labels(parts) == "WHNP S" and labels(parts[1].children) == "VP"
