"""Rules that join, split or reorder clauses."""

from collections.abc import Iterator

from advsup.syntax.rules import lexicon
from advsup.syntax.rules.clause import (
    COMMA,
    Clause,
    holds,
    inner_clause,
    is_finite,
    labels,
    lower,
    mentions,
    new_pronoun,
    new_word,
    phrase,
    starts_with,
    text,
    trimmed,
)
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_clitic

_AND = new_word("CC", "and")
_PREDICATIVE = frozenset({"ADJP", "JJ", "JJR", "NP", "VBN", "VP", "PP"})


def _conjuncts(node: Tree) -> tuple[Tree, Tree, Tree] | None:
    """The parts of a phrase that is exactly `X and Y`, with or without a comma."""
    parts = node.children
    if labels(parts[-3:]) in {"CC ADVP VP", "CC RB VP"}:
        parts = (*parts[:-2], phrase("VP", parts[-2], *parts[-1].children))
    if (
        labels(parts[:3]) == "VP , VP"
        and labels(parts[3:]) in {"CC VP", ", CC VP"}
        and text(parts[-2]) == "and"
    ):
        parts = (phrase("VP", parts[0], _AND, parts[2]), *parts[-2:])
    if len(parts) == 4 and parts[1].label in {",", ":"}:
        parts = (parts[0], *parts[2:])
    if len(parts) == 3 and parts[1].is_leaf and text(parts[1]) in {"and", "but", "yet", "so"}:
        return parts[0], parts[1], parts[2]
    return None


def _two_clauses(node: Tree) -> tuple[Clause, Tree, Clause] | None:
    parts = _conjuncts(node) if node.label == "S" else None
    first, second = (Clause.of(parts[0]), Clause.of(parts[2])) if parts else (None, None)
    return (first, parts[1], second) if parts and first and second else None


def subordinate(node: Tree) -> Iterator[Tree]:
    """A, but B -> Although A, B.  A, so B -> Because A, B."""
    if not (found := _two_clauses(node)):
        return
    first, link, second = found
    if (
        text(link) == "and"
        or first.front
        or starts_with(second.tree(), {"then", "also", "rather", "instead"})
    ):
        return
    if mentions(first.tree(), lexicon.CONCESSIVES | {"but", "sorry"}) or "not only" in text(
        first.tree()
    ):
        return
    opener = new_word("IN", "because" if text(link) == "so" else "although")
    yield second.tree(front=(phrase("SBAR", opener, first.tree()), COMMA, *second.front))


def coordinate(node: Tree) -> Iterator[Tree]:
    """Although A, B -> A, but B.  Because A, B -> A, so B."""
    clause = Clause.of(node)
    if (
        not clause
        or labels(clause.front[:2]) != "SBAR ,"
        or not (inner := inner_clause(clause.front[0]))
    ):
        return
    opener = " ".join(map(text, clause.front[0].children[:-1]))
    first, second = inner.tree(), clause.tree(front=clause.front[2:])
    refers_ahead = text(inner.subject) in lexicon.THIRD_PERSON and not inner.has_empty_subject
    if refers_ahead and not clause.has_pronoun_subject:
        # The noun goes first: "Although it drags, the film works" -> "The film drags, but it works".
        if clause.pronoun() != text(inner.subject):
            return
        first = inner.tree(subject=clause.subject)
        second = clause.tree(front=clause.front[2:], subject=inner.subject)
    if opener in lexicon.CONCESSIVES and not (opener == "while" and inner.verb.label == "VBD"):
        yield phrase("S", first, COMMA, new_word("CC", "but"), second)
    elif opener == "because":
        yield phrase("S", first, COMMA, new_word("CC", "so"), second)


def state_cause(node: Tree) -> Iterator[Tree]:
    """It is so dull that we left -> Because it is so dull, we left."""
    clause = Clause.of(node)
    if (
        not clause
        or not clause.is_bare
        or clause.is_negated
        or labels(clause.predicate.children[1:]) != "ADJP"
    ):
        return
    verb, quality = clause.predicate.children
    *degree, result = quality.children
    effect = inner_clause(result)
    if (
        effect
        and lower(quality)[0] == "so"
        and lower(result)[0] == "that"
        and len(lower(quality)) > len(lower(result)) + 1
    ):
        cause = clause.tree(predicate=phrase("VP", verb, phrase("ADJP", *trimmed(degree))))
        yield effect.tree(
            front=(phrase("SBAR", new_word("IN", "because"), cause), COMMA, *effect.front)
        )


def split_predicate(node: Tree) -> Iterator[Tree]:
    """The plot starts well but drags -> The plot starts well, but it drags."""
    clause = Clause.of(node)
    if not clause or not clause.is_bare or not (pronoun := clause.pronoun()):
        return
    if clause.has_empty_subject or mentions(
        clause.predicate, {"both", "only", "neither", "either"}
    ):
        return
    verb, *rest = clause.predicate.children
    if (parts := _conjuncts(clause.predicate)) and parts[0].label == parts[2].label == "VP":
        first, link, second = parts
        if not is_finite(second) or second.leaves()[0].label == "VBN":
            return
    elif text(verb) in lexicon.BE and len(rest) == 1 and (parts := _conjuncts(rest[0])):
        if clause.middle or not {parts[0].label, parts[2].label} <= _PREDICATIVE:
            return
        if starts_with(parts[0], lexicon.NEGATIONS | lexicon.DEGREE_WORDS):
            return
        if (
            "NP" in labels(parts)
            and not starts_with(parts[2], {"a", "an", "one"})
            and parts[2].label == "NP"
        ):
            return
        first, link = phrase("VP", verb, _as_phrase(parts[0])), parts[1]
        second = phrase("VP", new_word(verb.label, text(verb)), _as_phrase(parts[2]))
    else:
        return
    adverbs = second.children[:1] if second.children[0].label == "ADVP" else ()
    repeated = phrase(
        "S", new_pronoun(pronoun), *adverbs, phrase("VP", *second.children[len(adverbs) :])
    )
    yield phrase("S", clause.tree(predicate=first), COMMA, link, repeated)


def _as_phrase(node: Tree) -> Tree:
    return phrase("ADJP", node) if node.is_leaf else node


def merge_clauses(node: Tree) -> Iterator[Tree]:
    """The plot starts well, but it drags -> The plot starts well but drags."""
    if not (found := _two_clauses(node)):
        return
    first, link, second = found
    if not (first.is_bare and second.is_bare) or text(link) == "so":
        return
    if (
        first.pronoun() != text(second.subject)
        or first.has_empty_subject
        or second.has_empty_subject
    ):
        return
    verb, *rest = second.predicate.children
    if is_clitic(second.verb.word):
        full = {"'s": "is", "'re": "are", "'m": "am"}.get(text(verb))
        if not full or not rest or starts_with(rest[-1], {"got", "been"}):
            return
        verb = new_word(verb.label, full)
    long = holds(first.predicate, {"S", "SBAR", "CC", ","})
    comma = node.children[1:2] if long and node.children[1].label == "," else ()
    joined = phrase(
        "VP",
        *first.middle,
        first.predicate,
        *comma,
        link,
        *second.middle,
        phrase("VP", verb, *rest),
    )
    yield first.tree(middle=(), predicate=joined)


def trade_semicolon(node: Tree) -> Iterator[Tree]:
    """A, and B -> A; B, and back."""
    if (found := _two_clauses(node)) and text(found[1]) == "and":
        yield phrase("S", found[0].tree(), new_word(":", ";"), found[2].tree())
    elif labels(node.children) == "S : S" and text(node.children[1]) == ";":
        first, second = Clause.of(node.children[0]), Clause.of(node.children[2])
        # After a denial, a semicolon means "rather".
        if first and second and not first.is_negated and not second.front:
            yield phrase("S", first.tree(), COMMA, _AND, second.tree())


def coordinate_modifier(node: Tree) -> Iterator[Tree]:
    """Full of music, the film charms us -> The film is full of music, and it charms us."""
    clause = Clause.of(node)
    if (
        not clause
        or clause.back
        or labels(clause.middle) not in {"", "ADVP"}
        or labels(clause.front[1:]) != ","
    ):
        return
    modifier, first_tag = clause.front[0], clause.front[0].leaves()[0].label
    if modifier.label == "S" and len(modifier.children) == 1:
        modifier = modifier.children[0]
    describes = (
        (modifier.label == "ADJP" and len(lower(modifier)) > 2)
        or (
            modifier.label == "VP"
            and first_tag == "VBN"
            and not starts_with(modifier, lexicon.NOT_DESCRIPTIONS)
        )
        or (
            modifier.label == "NP"
            and starts_with(modifier, {"a", "an"})
            and not mentions(modifier, {"ago", "later", "few", "times"})
        )
    )
    tense = clause.verb.label
    if (
        not describes
        or tense not in {"VBZ", "VBP"}
        or text(clause.subject) in {"i", "you", "there"}
    ):
        return
    if clause.has_empty_subject or not (clause.has_definite_subject or clause.has_pronoun_subject):
        return
    described = phrase("VP", new_word(tense, "is" if tense == "VBZ" else "are"), modifier)
    yield phrase(
        "S", clause.subject, phrase("VP", described, _AND, *clause.middle, clause.predicate)
    )
    if pronoun := clause.pronoun():
        second = phrase("S", new_pronoun(pronoun), *clause.middle, clause.predicate)
        yield phrase("S", phrase("S", clause.subject, described), COMMA, _AND, second)


def swap_clauses(node: Tree) -> Iterator[Tree]:
    """The story is simple and the music soars: two standing facts hold in either order."""
    if not (found := _two_clauses(node)):
        return
    first, link, second = found
    standing = all(
        part.is_bare and (part.verb.plain in lexicon.BE or part.verb.label in {"VBZ", "VBP"})
        for part in (first, second)
    )
    if text(link) == "and" and standing and not mentions(second.tree(), lexicon.LEANS_BACK):
        yield phrase("S", second.tree(), COMMA, link, first.tree())
