"""Rules between full sentences and the fragments that reviews are fond of."""

from collections.abc import Iterator

from advsup.syntax.rules import lexicon
from advsup.syntax.rules.clause import (
    Clause,
    head_noun,
    holds,
    labels,
    lower,
    mentions,
    new_pronoun,
    new_word,
    phrase,
    starts_with,
    text,
)
from advsup.syntax.tree import Tree

_INDEFINITE = frozenset(
    {"a", "an", "another", "one of", "just a", "just an", "just another", "yet another", "not a",
     "not an", "quite a", "such a", "the kind", "the sort", "the type", "the best", "the worst",
     "the most", "nothing", "little more", "more of", "simply a"}
)  # fmt: skip


def complete_fragment(node: Tree) -> Iterator[Tree]:
    """A charming book -> It's a charming book.  Delivers laughs -> It delivers laughs."""
    parts = node.children if node.label in {"S", "FRAG"} else (node,)
    it = new_pronoun("it")
    if labels(parts) in {"VP", "ADVP VP"}:
        verb = next((leaf for leaf in parts[-1].leaves() if leaf.label != "RB"), node)
        if verb.label in {"VBZ", "MD"} and not _is_inverted(parts[-1]):
            yield phrase("S", it, *parts)
        if verb.label != "VBN":
            return
    elif not _describes(parts):
        return
    yield phrase("S", it, phrase("VP", new_word("VBZ", "'s"), *parts))


def _is_inverted(predicate: Tree) -> bool:
    words = lower(predicate)
    return len(words) < 2 or (
        words[0] in lexicon.AUXILIARIES and words[1] in {"it", "i", "you", "this", "there"}
    )


def _describes(parts: tuple[Tree, ...]) -> bool:
    """Whether the phrases could follow "it is"."""
    if any(
        Clause.of(part) or part.label == "VP" for part in parts[1:] if part.label != "SBAR"
    ) and not any(part.label == "CC" for part in parts):
        return False
    first = next((part for part in parts if part.label not in {"ADVP", "RB"}), parts[0])
    if first.label in {"UCP", "FRAG"}:
        return _describes(first.children)
    if first.label in {"ADJP", "JJ"}:
        return not starts_with(
            first, {"how", "too bad", "sorry", "glad", "happy", "sure", "hard to say"}
        )
    if first.label != "NP":
        return False
    mass = text(head_noun(first)) in lexicon.MASS_NOUNS and first.leaves()[0].label != "DT"
    defined = lower(first)[0] == "the" and head_noun(first).label == "NN" and holds(first, {"PP"})
    return mass or (defined and len(parts) == 1) or starts_with(first, _INDEFINITE)


def drop_subject(node: Tree) -> Iterator[Tree]:
    """It's a charming book -> A charming book.  It delivers laughs -> Delivers laughs."""
    clause = Clause.of(node)
    if not clause or not clause.is_bare or clause.has_empty_subject:
        return
    verb, *rest = clause.predicate.children
    if text(verb) in {"is", "'s"} and text(clause.subject) in {"it", "this"}:
        if len(rest) == 1 and not clause.middle and not rest[0].is_leaf and _describes(tuple(rest)):
            yield rest[0]
    elif text(clause.subject) == "it" and clause.verb.label == "VBZ" and rest:
        if not mentions(clause.verb, lexicon.BE):
            yield phrase("S", *clause.middle, clause.predicate)
