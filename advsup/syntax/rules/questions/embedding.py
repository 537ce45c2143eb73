"""Rules that put a question's clause under another, or take it out."""

import re
from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.building import build, copula
from advsup.syntax.rules.clause import Clause, labels, phrase
from advsup.syntax.rules.questions.methods import complete_how_to, method_asked
from advsup.syntax.rules.questions.question import Question
from advsup.syntax.tree import Tree

_ASKING = re.compile(r"(?:can|could) (?:you|someone|anyone) tell me |do you know ")
_ONLY_IN_QUESTIONS = {"any", "anyone", "anybody", "anything", "ever", "or", "yet", "really", "else"}
# The frame would swamp a shorter clause; such a question swaps "what" and "which".
_SHORTEST_RELATIVE = 8
_CLEFT = "(SBARQ (# 0) (SQ (# 1) (NP (PRP it)) (SBAR (# 2) (# 3))))"


def ask_indirectly(question: Question) -> Iterator[Tree]:
    """Where is Lima? -> Can you tell me where Lima is?  Do you know where Lima is?"""
    if not question.wh:
        return
    action = method_asked(question) if question.verb.plain != "should" else None
    if question.asks == "how" and action:
        said: Tree | None = build("(S (VP (TO to) (# 0)))", action)
    else:
        said = question.statement()
    if said:
        asked = phrase("SBAR", question.wh, said)
        yield build("(SQ (MD can) (NP (PRP you)) (VP (VB tell) (NP (PRP me)) (# 0)))", asked)
        if not said.mentions({"you", "your"}):
            yield build("(SQ (VBP do) (NP (PRP you)) (VP (VB know) (# 0)))", asked)


def ask_directly(node: Tree) -> Iterator[Tree]:
    """Can you tell me where Lima is? -> Where is Lima?"""
    if not (frame := _ASKING.match(node.text)):
        return
    length = len(node.leaves()) - len(frame[0].split())
    while node.children and len(node.leaves()) > length:
        node = node.children[-1]
    if len(node.leaves()) != length or len(node.children) != 2:
        return
    wh, said = node.children
    if not wh.label.startswith("WH") or wh.lower_words()[0] not in lexicon.WH_WORDS:
        return
    yield from complete_how_to(node)
    if (clause := Clause.of(said)) and (inverted := _inverted(clause)):
        yield phrase("SBARQ", wh, inverted)


def _inverted(clause: Clause) -> Tree | None:
    verb, *rest = clause.predicate.children
    auxiliary = verb.plain in lexicon.AUXILIARIES - {"has", "have", "had", "'s", "'re", "'m"}
    if not auxiliary or not clause.is_bare or clause.middle or clause.is_negated:
        return None
    return phrase("SQ", verb, clause.subject, *rest)


def ask_if_true(question: Question) -> Iterator[Tree]:
    """Are bats blind? -> Is it true that bats are blind?"""
    subject = question.subject
    if question.wh or not subject or subject.text in {"i", "you", "we", "it", "that", "this"}:
        return
    if question.verb.label == "MD" and question.verb.plain != "will":
        return
    if not question.body.mentions(_ONLY_IN_QUESTIONS) and (said := question.statement()):
        yield build("(SQ (VBZ is) (NP (PRP it)) (ADJP (JJ true)) (SBAR (IN that) (# 0)))", said)


def drop_is_it_true(question: Question) -> Iterator[Tree]:
    """Is it true that bats are blind? -> Are bats blind?"""
    if question.wh or not question.body.text.startswith("is it true that "):
        return
    if labels(question.rest) == "ADJP SBAR":
        clause = Clause.of(question.rest[1].children[-1])
        if clause and (inverted := _inverted(clause)):
            yield inverted


def ask_for_reason(question: Question) -> Iterator[Tree]:
    """Why is the sky blue? -> What is the reason that the sky is blue?"""
    if question.asks == "why" and _is_about_a_fact(question) and (said := question.statement()):
        reason = build("(NP (NP (DT the) (NN reason)) (SBAR (IN that) (# 0)))", said)
        yield build("(SBARQ (WHNP (WP what)) (SQ (VBZ is) (# 0)))", reason)


def _is_about_a_fact(question: Question) -> bool:
    """ "Why would anyone lie" is not about a fact: it doubts that anyone does."""
    doubting = question.verb.plain in {"would", "could", "might", "may"}
    return not doubting and not question.body.mentions({"anyone", "anybody", "ever"})


def ask_why(question: Question) -> Iterator[Tree]:
    """What is the reason that the sky is blue? -> Why is the sky blue?"""
    described = question.described
    if question.asks != "what" or not described or labels(described.children) != "NP SBAR":
        return
    reason, relative = described.children
    clause = Clause.of(relative.children[-1])
    if reason.text == "the reason" and clause and (inverted := _inverted(clause)):
        yield build("(SBARQ (WHADVP (WRB why)) (# 0))", inverted)


def stress_question_word(question: Question) -> Iterator[Tree]:
    """Who wrote it? -> Who was it that wrote it?  Why is it blue? -> Why is it that it is blue?"""
    wh, said = question.wh, question.statement()
    if not wh or not said or question.asks not in {"who", "what", "why", "where", "when"}:
        return
    if question.subject and (
        not question.rest or question.subject.lower_words()[0] in {"it", "there"}
    ):
        return
    copular = question.verb.plain in lexicon.FINITE_BE and labels(question.rest[:1]) != "VP"
    if copular and wh.label == "WHNP":
        return
    if _is_about_a_fact(question):
        that = build("(WHNP (WDT that))" if wh.label == "WHNP" else "(IN that)")
        yield build(_CLEFT, wh, copula(past=question.verb.label == "VBD"), that, said)


def relativise_noun(question: Question) -> Iterator[Tree]:
    """What river flows through Rome? -> What is the river that flows through Rome?"""
    wh = question.wh
    if (
        not wh
        or question.subject
        or wh.lower_words()[0] != "what"
        or wh.holds({"PP", "POS", "WHPP"})
    ):
        return
    nouns = wh.leaves()[1:]
    if not nouns or nouns[-1].label not in {"NN", "NNS"} or wh.mentions(lexicon.NOT_CHOICES):
        return
    if len(question.body.leaves()) < _SHORTEST_RELATIVE:
        return
    plural = nouns[-1].label == "NNS"
    if question.verb.label == ("VBZ" if plural else "VBP") or not (said := question.statement()):
        return
    named = build("(NP (NP (DT the) (# 0)) (SBAR (WHNP (WDT that)) (# 1)))", nouns, said)
    verb = copula(plural=plural, past=question.verb.label == "VBD")
    yield build("(SBARQ (WHNP (WP what)) (SQ (# 0) (# 1)))", verb, named)
