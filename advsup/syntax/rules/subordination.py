"""Rules that make one clause depend on another, or free it."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.clause import (
    COMMA,
    Clause,
    inner_clause,
    labels,
    new_pronoun,
    new_word,
    opening_words,
    phrase,
    trimmed,
)
from advsup.syntax.rules.coordination import two_clauses
from advsup.syntax.tree import FINITE_TAGS, Tree


def subordinate(node: Tree) -> Iterator[Tree]:
    """A, but B -> Although A, B.  A, so B -> Because A, B."""
    if not (found := two_clauses(node)):
        return
    first, link, second = found
    if link.plain == "and" or first.front or "not only" in node.text:
        return
    if second.tree().starts_with({"then", "also", "rather", "instead"}):
        return
    if not first.tree().mentions(lexicon.CONCESSIVES | {"but", "sorry"}):
        opener = new_word("IN", "because" if link.plain == "so" else "although")
        yield second.tree(front=(phrase("SBAR", opener, first.tree()), COMMA, *second.front))


def coordinate(node: Tree) -> Iterator[Tree]:
    """Although A, B -> A, but B.  Because A, B -> A, so B."""
    clause = Clause.of(node)
    inner = inner_clause(clause.front[0]) if clause and labels(clause.front[1:2]) == "," else None
    if not clause or not inner:
        return
    opener = opening_words(clause.front[0])
    first, second = inner.tree(), clause.tree(front=clause.front[2:])
    refers_ahead = inner.subject.text in lexicon.THIRD_PERSON and not inner.has_empty_subject
    if refers_ahead and not clause.has_pronoun_subject:
        # The noun goes first: "Though it drags, the film works" -> "The film drags, but it works".
        if clause.pronoun() != inner.subject.text:
            return
        first = inner.tree(subject=clause.subject)
        second = clause.tree(front=clause.front[2:], subject=inner.subject)
    about_time = opener == "while" and inner.verb.label == "VBD"
    if opener in lexicon.CONCESSIVES and not about_time:
        yield phrase("S", first, COMMA, new_word("CC", "but"), second)
    elif opener == "because":
        so = phrase("ADVP", new_word("RB", "so"))
        yield phrase("S", first, COMMA, phrase("S", so, *second.children))


def state_cause(node: Tree) -> Iterator[Tree]:
    """It is so dull that we left -> Because it is so dull, we left."""
    clause = Clause.of(node)
    if not clause or not clause.is_bare or clause.is_negated:
        return
    verb, *rest = clause.predicate.children
    parts = rest[0].children if labels(rest) == "ADJP" else tuple(rest)
    if len(parts) < 2 or not (effect := inner_clause(parts[-1])):
        return
    quality = phrase("ADJP", *trimmed(parts[:-1]))
    if (
        quality.lower_words()[0] == "so"
        and len(quality.lower_words()) > 1
        and parts[-1].lower_words()[0] == "that"
    ):
        cause = clause.tree(predicate=phrase("VP", verb, quality))
        because = phrase("SBAR", new_word("IN", "because"), cause)
        yield effect.tree(front=(because, COMMA, *effect.front))


def concede_quality(node: Tree) -> Iterator[Tree]:
    """Though long, the film works -> The film is long, but it works."""
    clause = Clause.of(node)
    if not clause or labels(clause.front) != "SBAR ," or clause.verb.label not in {"VBZ", "VBP"}:
        return
    opener, *rest = clause.front[0].children
    if opener.plain not in lexicon.CONCESSIVES or not rest or clause.has_empty_subject:
        return
    parts = rest[0].children if labels(rest) in {"S", "FRAG"} else tuple(rest)
    verbless = not any(leaf.label in FINITE_TAGS for leaf in clause.front[0].leaves())
    describes = parts[-1].label in {"ADJP", "NP"} or parts[-1].leaves()[0].label == "VBN"
    pronoun = clause.pronoun()
    if verbless and describes and pronoun in {"it", "they", "he", "she"}:
        copula = new_word(clause.verb.label, "are" if pronoun == "they" else "is")
        first = phrase("S", clause.subject, phrase("VP", copula, *parts))
        second = clause.tree(front=(), subject=new_pronoun(pronoun))
        yield phrase("S", first, COMMA, new_word("CC", "but"), second)
