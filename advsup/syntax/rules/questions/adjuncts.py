"""Rules that move an adjunct across a question."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.clause import COMMA, inner_clause, phrase
from advsup.syntax.rules.questions.question import Question
from advsup.syntax.tree import Tree

_CONDITIONS = {"if", "when", "after", "before", "once"}


def defer_condition(node: Tree) -> Iterator[Tree]:
    """If it rains, what do we do? -> What do we do if it rains?"""
    adjunct, *rest = node.children
    conditional = adjunct.label == "SBAR" and adjunct.starts_with(_CONDITIONS)
    if not conditional and not (adjunct.label == "PP" and adjunct.starts_with({"in", "after"})):
        return
    rest = rest[1:] if rest and rest[0].label == "," else rest
    if not rest:
        return
    label = "SBARQ" if rest[0].label.startswith("WH") else "SQ"
    main = rest[0] if len(rest) == 1 else phrase(label, *rest)
    question = None if main.is_leaf else Question.of(main)
    # A pronoun must not come before the noun that it stands for.
    if not question or main.mentions(lexicon.THIRD_PERSON | {"that", "this", "then"}):
        return
    last = question.rest[-1:]
    if last and last[0].label == "VP":
        parts = (*question.rest[:-1], phrase("VP", *last[0].children, adjunct))
    else:
        parts = (*question.rest, adjunct)
    body = Question(question.wh, question.verb, question.subject, parts).body
    yield phrase("SBARQ", question.wh, body) if question.wh else body


def front_condition(question: Question) -> Iterator[Tree]:
    """What do we do if it rains? -> If it rains, what do we do?"""
    if not question.rest:
        return
    *before, last = question.rest
    if last.label == "VP" and len(last.children) > 1:
        *kept, last = last.children
        before.append(phrase("VP", *(part for part in kept if part.label != ",")))
    body = Question(question.wh, question.verb, question.subject, tuple(before)).body
    if not inner_clause(last) or not last.starts_with(_CONDITIONS):
        return
    if body.mentions(lexicon.TAKE_QUESTIONS | {"find", "mean", "it"}) or body.holds({"S", "SBAR"}):
        return
    if not last.mentions(lexicon.THIRD_PERSON):
        parts = (question.wh, body) if question.wh else body.children
        yield phrase("SBARQ" if question.wh else "SQ", last, COMMA, *parts)
