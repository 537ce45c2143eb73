"""The rule that moves an adverb."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.clause import COMMA, Clause, labels, phrase, without_commas
from advsup.syntax.tree import Tree


def move_adverb(node: Tree) -> Iterator[Tree]:
    """Move an adverb between the front, before the verb and after an auxiliary."""
    clause = Clause.of(node)
    if not clause or clause.back:
        return
    verb, *rest = clause.predicate.children
    auxiliary = verb.is_leaf and verb.text in lexicon.AUXILIARIES and bool(rest)
    if auxiliary and verb.text in {"has", "have", "had"}:
        auxiliary = rest[-1].label == "VP"
    negated = bool(rest) and rest[0].text in lexicon.NEGATIONS
    adverb, bare = _take_adverb(clause, auxiliary)
    if not adverb or not bare or clause.subject.mentions(lexicon.NEGATIONS | {"few"}):
        return
    word, from_front = adverb.text, bool(clause.front)
    if not from_front and adverb.words()[0].istitle():
        return  # part of a title
    # An adverb on the first of two verb phrases would spread to both.
    if not from_front and any(child.label == "CC" for child in clause.predicate.children):
        return
    if word in lexicon.SENTENCE_ADVERBS and not from_front:
        yield bare.tree(front=(adverb, COMMA))
    medial = (
        lexicon.SENTENCE_ADVERBS - lexicon.COMMENT_ADVERBS
        if from_front
        else lexicon.BEFORE_AUXILIARY
    )
    if word not in medial | ({"still", "also", "unfortunately"} if from_front else set()):
        return
    before_verb = not auxiliary or negated or word in lexicon.BEFORE_AUXILIARY
    if before_verb and not clause.middle:
        yield bare.tree(middle=(adverb,))
    if auxiliary and not negated and (from_front or clause.middle):
        yield bare.tree(predicate=phrase("VP", verb, adverb, *rest))


def _take_adverb(clause: Clause, auxiliary: bool) -> tuple[Tree | None, Clause | None]:
    """Return the clause's one movable adverb, and the clause without it."""
    verb, *rest = clause.predicate.children
    if labels(without_commas(clause.front)) == "ADVP" and not clause.middle:
        return clause.front[0], Clause.of(clause.tree(front=()))
    if labels(clause.middle) == "ADVP" and not clause.front:
        return clause.middle[0], Clause.of(clause.tree(middle=()))
    if auxiliary and len(rest) > 1 and rest[0].label == "ADVP" and clause.is_bare:
        return rest[0], Clause.of(clause.tree(predicate=phrase("VP", verb, *rest[1:])))
    return None, None
