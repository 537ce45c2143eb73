"""Rules between one subject with two predicates and two whole clauses."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.english.contractions import FULL_FORMS_OF_BE
from advsup.syntax.rules.clause import (
    AND,
    COMMA,
    Clause,
    is_finite,
    labels,
    new_pronoun,
    new_word,
    phrase,
)
from advsup.syntax.rules.coordination import two_clauses, two_conjuncts
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_clitic

_PREDICATIVE = frozenset({"ADJP", "JJ", "JJR", "NP", "VBN", "VP", "PP"})


def split_predicate(node: Tree) -> Iterator[Tree]:
    """The plot starts well but drags -> The plot starts well, but it drags."""
    clause = Clause.of(node)
    if not clause or not clause.is_bare or clause.has_empty_subject:
        return
    if clause.predicate.mentions({"both", "only", "neither", "either"}):
        return
    pronoun, halves = clause.pronoun(), _two_verbs(clause) or _two_qualities(clause)
    if pronoun and halves:
        first, link, second = halves
        adverbs = second.children[:1] if second.children[0].label == "ADVP" else ()
        predicate = phrase("VP", *second.children[len(adverbs) :])
        repeated = phrase("S", new_pronoun(pronoun), *adverbs, predicate)
        yield phrase("S", clause.tree(predicate=first), COMMA, link, repeated)


def _two_verbs(clause: Clause) -> tuple[Tree, Tree, Tree] | None:
    parts = two_conjuncts(clause.predicate)
    are_verbs = parts and parts[0].label == parts[2].label == "VP" and is_finite(parts[2])
    return parts if are_verbs else None


def _two_qualities(clause: Clause) -> tuple[Tree, Tree, Tree] | None:
    """Split "is smart but dull" into "is smart", "but" and "is dull"."""
    verb, *rest = clause.predicate.children
    parts = two_conjuncts(rest[0]) if verb.plain in lexicon.FINITE_BE and len(rest) == 1 else None
    if not parts or clause.middle:
        return None
    first, link, second = parts
    covers_both = first.starts_with(lexicon.NEGATIONS | lexicon.DEGREE_WORDS)
    shares_article = second.label == "NP" and not second.starts_with({"a", "an", "one"})
    means_has = verb.plain == "'s" and first.label in {"VP", "VBN"}
    if (
        covers_both
        or means_has
        or shares_article
        or not {first.label, second.label} <= _PREDICATIVE
    ):
        return None
    first, second = (phrase("ADJP", part) if part.is_leaf else part for part in (first, second))
    return phrase("VP", verb, first), link, phrase("VP", new_word(verb.label, verb.plain), second)


def merge_clauses(node: Tree) -> Iterator[Tree]:
    """The plot starts well, but it drags -> The plot starts well but drags."""
    if not (found := two_clauses(node)):
        return
    first, link, second = found
    if link.plain == "so" or first.pronoun() != second.subject.text:
        return
    if not all(part.is_bare and not part.has_empty_subject for part in (first, second)):
        return
    verb, *rest = second.predicate.children
    if is_clitic(second.verb.word):
        if verb.plain not in FULL_FORMS_OF_BE or not rest or rest[-1].starts_with({"got", "been"}):
            return
        verb = new_word(verb.label, FULL_FORMS_OF_BE[verb.plain])
    long = first.predicate.holds({"S", "SBAR", "CC", ","})
    comma = node.children[1:2] if long and node.children[1].label == "," else ()
    parts = (
        *first.middle,
        first.predicate,
        *comma,
        link,
        *second.middle,
        phrase("VP", verb, *rest),
    )
    yield first.tree(middle=(), predicate=phrase("VP", *parts))


def coordinate_modifier(node: Tree) -> Iterator[Tree]:
    """Full of music, the film charms us -> The film is full of music, and it charms us."""
    clause = Clause.of(node)
    if not clause or clause.back or labels(clause.front[1:]) != ",":
        return
    modifier, tense = clause.front[0], clause.verb.label
    if modifier.label == "S" and len(modifier.children) == 1:
        modifier = modifier.children[0]
    if not _describes_subject(modifier) or tense not in {"VBZ", "VBP"} or clause.has_empty_subject:
        return
    if not clause.has_definite_subject and clause.subject.text not in lexicon.THIRD_PERSON:
        return
    described = phrase("VP", new_word(tense, "is" if tense == "VBZ" else "are"), modifier)
    rest = (*clause.middle, clause.predicate)
    yield phrase("S", clause.subject, phrase("VP", described, AND, *rest))
    if pronoun := clause.pronoun():
        second = phrase("S", new_pronoun(pronoun), *rest)
        yield phrase("S", phrase("S", clause.subject, described), COMMA, AND, second)


def _describes_subject(modifier: Tree) -> bool:
    match modifier.label:
        case "ADJP":
            return len(modifier.lower_words()) > 2
        case "VP":
            participle = modifier.leaves()[0].label == "VBN"
            return participle and not modifier.starts_with(lexicon.NOT_DESCRIPTIONS)
        case "NP":
            about_time = modifier.mentions({"ago", "later", "few", "times"})
            return modifier.starts_with({"a", "an"}) and not about_time
    return False
