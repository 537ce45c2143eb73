"""Rules that move an adjunct away from the front of its clause."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.clause import (
    COMMA,
    Clause,
    inner_clause,
    labels,
    new_word,
    phrase,
    trimmed,
)
from advsup.syntax.tree import Tree


def _fronted(clause: Clause | None) -> Tree | None:
    """Return the one phrase before the subject."""
    if not clause or clause.back or labels(clause.middle) not in {"", "ADVP"}:
        return None
    front = trimmed(clause.front)
    return front[0] if len(front) == 1 and not front[0].is_leaf else None


def defer_adjunct(node: Tree) -> Iterator[Tree]:
    """In the second act, he loses us -> He loses us in the second act."""
    clause = Clause.of(node)
    adjunct = _fronted(clause)
    if not clause or not adjunct or not _can_defer(adjunct, clause):
        return
    subject, inner = clause.subject, inner_clause(adjunct)
    if inner:
        opener = adjunct.children[:-1]
        if adjunct.lower_words()[0] == "while" and inner.verb.label != "VBD":
            opener = (new_word("IN", "although"),)  # a final "while" is about time
        body = inner.tree()
        # A pronoun must not come before the noun that it stands for.
        if _points_back(clause) and not inner.has_pronoun_subject and not inner.has_empty_subject:
            if inner.pronoun() != subject.text:
                return
            subject, body = inner.subject, inner.tree(subject=subject)
        elif _may_point_into(clause, inner):
            return
        adjunct = phrase("SBAR", *opener, body)
    comma = (
        adjunct.label in {"ADVP", "S"}
        or adjunct.starts_with(lexicon.SET_OFF)
        or clause.predicate.holds({"S", "SBAR", "CC", ","})
        or (clause.is_negated and adjunct.starts_with(lexicon.SCOPE_SENSITIVE))
    )
    predicate = _append(clause.predicate, (COMMA, adjunct) if comma else (adjunct,))
    yield clause.tree(front=(), subject=subject, predicate=predicate)


def _points_back(clause: Clause) -> bool:
    return clause.subject.text in lexicon.THIRD_PERSON and not clause.has_empty_subject


def _may_point_into(clause: Clause, inner: Clause) -> bool:
    """Tell whether a pronoun later in the clause may stand for the adjunct's subject."""
    if inner.has_pronoun_subject or clause.has_empty_subject or _points_back(clause):
        return False
    return clause.tree(front=()).mentions(lexicon.THIRD_PERSON)


def _can_defer(adjunct: Tree, clause: Clause) -> bool:
    if clause.predicate.mentions(lexicon.CONCESSIVES | {"but", ":", ";"}):
        return False
    if adjunct.label == "ADVP":
        return adjunct.text in lexicon.FINAL_ADVERBS
    if adjunct.label == "S":
        return adjunct.lower_words()[0] == "to" and len(adjunct.lower_words()) < 6
    if adjunct.label == "SBAR":
        owned = clause.subject.starts_with({"its", "his", "her", "their"})
        # Without its own subject, the clause needs the one that follows it.
        has_subject = inner_clause(adjunct) or adjunct.lower_words()[0] == "if"
        return (
            bool(has_subject)
            and not owned
            and clause.subject.text not in {"that", "these", "those"}
        )
    if adjunct.label != "PP" or adjunct.starts_with({"as for", "as to", "based"}):
        return False
    if adjunct.text in lexicon.FREE_PHRASES or not adjunct.starts_with(lexicon.ATTACH_NEARBY):
        return True
    return not clause.predicate.holds({"SBAR", ","}) and clause.subject.text != "they"


def _append(predicate: Tree, nodes: tuple[Tree, ...]) -> Tree:
    """Attach the nodes under the main verb, below any auxiliaries, as the treebanks do."""
    *before, last = predicate.children
    if last.label == "VP" and not any(node.label in {"CC", "VP"} for node in before):
        return phrase("VP", *before, _append(last, nodes))
    return phrase("VP", *predicate.children, *nodes)


def adjunct_after_subject(node: Tree) -> Iterator[Tree]:
    """Despite its length, the film works -> The film, despite its length, works."""
    clause = Clause.of(node)
    adjunct = _fronted(clause)
    if not clause or not adjunct or clause.middle or adjunct.label == "NP":
        return
    movable = adjunct.label != "ADVP" or adjunct.text in lexicon.SENTENCE_ADVERBS
    if movable and not clause.has_pronoun_subject and not clause.has_empty_subject:
        yield clause.tree(front=(), middle=(COMMA, adjunct, COMMA))
