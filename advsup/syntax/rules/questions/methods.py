"""Rules between the ways of asking how, or whether, a thing can be done."""

import re
from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.building import build
from advsup.syntax.rules.clause import labels, new_pronoun, new_word, phrase
from advsup.syntax.rules.questions.question import Question
from advsup.syntax.tree import Tree

_ANYONE = {"i", "you", "we", "one"}
_HOW = "(SBARQ (WHADVP (WRB how)) (SQ (# 0) (# 1) (# 2)))"
_TO = "(S (VP (TO to) (# 0)))"
_CAN = new_word("MD", "can")
_A_WAY = re.compile(r"(?:the|a|some|some of the)(?P<best> best)? ways? to ")


def method_asked(question: Question) -> Tree | None:
    """Find the "learn Greek" of "how do I learn Greek", if anyone's way would be an answer."""
    action, subject = question.action, question.subject
    if not action or not subject or subject.text not in _ANYONE:
        return None
    if question.verb.plain not in {"do", "does", "can", "should"}:
        return None
    about_the_hearer = subject.text == "you" and action.lower_words()[0] in lexicon.OPINION_VERBS
    return None if about_the_hearer else action


def infinitive_in(node: Tree, words_before: int) -> Tree | None:
    """Find the verb phrase that ends `node`, after a "to" that follows so many words."""
    length = len(node.leaves()) - words_before
    while node.children:
        if labels(node.children) == "TO VP" and len(node.leaves()) == length:
            return node.children[1]
        node = node.children[-1]
    return None


def _doer(action: Tree) -> Tree | None:
    """Guess who an infinitive is about from the pronouns in it."""
    for pronoun, clues in (
        ("i", {"i", "my", "me", "myself"}),
        ("you", {"you", "your", "yourself"}),
        ("we", {"we", "our", "ourselves"}),
    ):
        if action.mentions(clues):
            return new_pronoun(pronoun)
    return None


def swap_do_and_can(question: Question) -> Iterator[Tree]:
    """How do I learn Greek? -> How can I learn Greek?; and back."""
    action, subject = method_asked(question), question.subject
    if question.asks not in {"how", "where"} or not action or not subject:
        return
    if question.asks == "where" and action.lower_words()[0] not in lexicon.OBTAINING_VERBS:
        return
    if question.verb.plain in {"do", "does"}:
        verb = _CAN
    elif question.verb.plain == "can" and action.lower_words()[0] != "be":
        verb = new_word("VBZ", "does") if subject.text == "one" else new_word("VBP", "do")
    else:
        return
    assert question.wh
    yield phrase("SBARQ", question.wh, phrase("SQ", verb, subject, action))


def ask_for_way(question: Question) -> Iterator[Tree]:
    """How do I relax? -> What is the way to relax?  How can I relax? -> What can I do to relax?"""
    action = method_asked(question)
    if question.asks != "how" or not action or not question.subject:
        return
    purpose = build(_TO, action)
    if question.verb.label == "MD" and action.lower_words()[0] not in lexicon.NOT_GOALS:
        if question.verb.plain == "can":
            pattern = "(SBARQ (WHNP (WP what)) (SQ (# 0) (# 1) (VP (VB do) (# 2))))"
            yield build(pattern, question.verb, question.subject, purpose)
    elif question.verb.plain != "should":
        way = build("(NP (NP (DT the) (NN way)) (SBAR (# 0)))", purpose)
        yield build("(SBARQ (WHNP (WP what)) (SQ (VBZ is) (# 0)))", way)


def ask_how(question: Question) -> Iterator[Tree]:
    """What is the best way to relax? -> How can I best relax?  Likewise "what can I do to"."""
    if question.asks not in {"what", "which"} or not question.subject:
        return
    tail = phrase("", question.subject, *question.rest)
    if question.verb.plain in lexicon.FINITE_BE and (way := _A_WAY.match(tail.text)):
        if action := infinitive_in(tail, len(way[0].split()) - 1):
            doer = _doer(action) or new_pronoun("i")
            if way["best"]:
                action = build("(VP (ADVP (RBS best)) (# 0))", action.children)
            yield build(_HOW, _CAN, doer, action)
    elif question.verb.plain in {"can", "should"} and question.subject.text in _ANYONE:
        action = infinitive_in(tail, 2)
        if action and tail.lower_words()[1] == "do":
            yield build(_HOW, question.verb, question.subject, action)


def complete_how_to(node: Tree) -> Iterator[Tree]:
    """How to learn Greek? -> How do I learn Greek?"""
    if node.lower_words()[:2] == ["how", "to"] and (action := infinitive_in(node, 1)):
        yield build(_HOW, new_word("VBP", "do"), _doer(action) or new_pronoun("i"), action)


def ask_if_possible(question: Question) -> Iterator[Tree]:
    """Can bats see? -> Is it possible for bats to see?  Can I X? -> Is there a way to X?"""
    action, subject = question.action, question.subject
    if question.wh or question.verb.plain != "can" or not action or not subject:
        return
    if action.mentions({"please"}) or subject.text in {"he", "she", "they", "there"}:
        return
    request = action.lower_words()[0] in lexicon.REQUEST_VERBS or action.mentions({"me", "us"})
    if request and subject.text in {"you", "i", "we", "someone", "anyone", "somebody", "anybody"}:
        return
    possible = "(SQ (VBZ is) (NP (PRP it)) (ADJP (JJ possible)) (# 0))"
    if subject.text in _ANYONE:
        yield build(possible, build(_TO, action))
        if action.lower_words()[0] not in {"be", "have", "die"}:
            way = "(NP (NP (DT a) (NN way)) (SBAR (# 0)))"
            yield build("(SQ (VBZ is) (NP (EX there)) (# 0))", build(way, build(_TO, action)))
    else:
        clause = build("(SBAR (IN for) (S (# 0) (VP (TO to) (# 1))))", subject, action)
        yield build(possible, clause)


def ask_if_able(question: Question) -> Iterator[Tree]:
    """Is it possible to X? -> Can one X?  Is there a way to X? -> Can one X?"""
    if question.wh or question.verb.plain != "is" or not question.subject:
        return
    tail = phrase("", question.subject, *question.rest)
    frame = re.match(r"(it possible|there (a|any) way) to ", tail.text)
    if frame and (action := infinitive_in(tail, len(frame[1].split()))):
        yield phrase("SQ", _CAN, _doer(action) or new_pronoun("one"), action)
    elif tail.text.startswith("it possible for ") and labels(question.rest) == "ADJP SBAR":
        parts = question.rest[1].children[-1].children
        infinitive = labels(parts) == "NP VP" and labels(parts[1].children) == "TO VP"
        if infinitive and parts[0].text not in lexicon.OBJECT_PRONOUNS:
            yield phrase("SQ", _CAN, parts[0], parts[1].children[1])
