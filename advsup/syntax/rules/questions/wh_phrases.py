"""Rules that ask for the same thing with another wh-phrase."""

from collections.abc import Iterator

from advsup.syntax.rules import lexicon
from advsup.syntax.rules.building import build
from advsup.syntax.rules.clause import (
    holds,
    labels,
    lower,
    mentions,
    new_word,
    phrase,
    starts_with,
    text,
)
from advsup.syntax.rules.questions.question import Question
from advsup.syntax.tree import Tree

_SPELLED_OUT = {
    "why": ("for", "reason"),
    "how": ("in", "way"),
    "where": ("in", "place"),
    "when": ("at", "point"),
}
_PIED_PIPED = {"in", "on", "at", "for", "from", "with", "to", "of", "by"}


def _with_first_word(node: Tree, word: Tree) -> Tree:
    if node.is_leaf:
        return word
    return phrase(node.label, _with_first_word(node.children[0], word), *node.children[1:])


def trade_determiner(question: Question) -> Iterator[Tree]:
    """What city is largest? -> Which city is largest?  What is the best X? -> Which is the best X?"""
    wh = question.wh
    if not wh or wh.label != "WHNP" or lower(wh)[0] not in {"what", "which"}:
        return
    if len(lower(wh)) == 1:
        described = question.described
        chosen = described and any(leaf.label in {"JJS", "RBS"} for leaf in described.leaves()[:3])
        if not chosen or mentions(question.body, {"or", "these", "following"}):
            return
    elif mentions(wh, lexicon.NOT_CHOICES) or lower(wh)[1] == "of" or not _has_noun(wh):
        return
    other = new_word("WDT", "which") if lower(wh)[0] == "what" else new_word("WP", "what")
    yield phrase("SBARQ", _with_first_word(wh, other), question.body)


def _has_noun(node: Tree) -> bool:
    return holds(node, {"NN", "NNS", "NNP", "NNPS"})


def spell_out_adverb(question: Question) -> Iterator[Tree]:
    """Why do cats purr? -> For what reason do cats purr?"""
    if question.asks not in _SPELLED_OUT or not question.subject:
        return
    body = question.body
    if question.asks == "where":
        if body.leaves()[-1].label in {"IN", "TO"} or mentions(body, lexicon.MOTION_VERBS):
            return
    elif question.asks != "why" and not any(part.label in {"VP", "ADJP"} for part in question.rest):
        return  # "how is your mother", "when is lunch"
    if question.asks == "how" and mentions(body, lexicon.OPINION_VERBS | {"doing", "going"}):
        return
    preposition, noun = _SPELLED_OUT[question.asks]
    yield build(f"(SBARQ (WHPP (IN {preposition}) (WHNP (WDT what) (NN {noun}))) (# 0))", body)


def ask_for_number(question: Question) -> Iterator[Tree]:
    """How many lakes are there in Peru? -> What is the number of lakes in Peru?"""
    if not question.wh or not starts_with(question.wh, {"how many"}):
        return
    counted = question.wh.leaves()[2:]
    if not counted or counted[-1].label != "NNS" or counted[0].plain in {"of", "more", "times"}:
        return
    things, places = phrase("NP", *counted), question.rest
    there = question.subject is None or text(question.subject) == "there"
    if question.verb.plain == "are" and there and labels(places) == "PP":
        number = build(
            "(NP (NP (DT the) (NN number)) (PP (IN of) (NP (# 0) (# 1))))", things, places
        )
        yield build("(SBARQ (WHNP (WP what)) (SQ (VBZ is) (# 0)))", number)
    else:
        wh = build("(WHNP (WHNP (WDT what) (NN number)) (PP (IN of) (# 0)))", things)
        yield phrase("SBARQ", wh, question.body)


def strand_preposition(question: Question) -> Iterator[Tree]:
    """In which city do you live? -> Which city do you live in?"""
    wh = question.wh
    if not wh or labels(wh.children) not in {"IN WHNP", "TO WHNP"} or not question.subject:
        return
    preposition, asked = wh.children
    if preposition.plain not in _PIED_PIPED - {"of"} or mentions(wh, {"extent", "whom", "point"}):
        return
    if labels(question.rest) == "VP" and not holds(question.rest[0], {"S", "SBAR", ",", "CC"}):
        action = phrase("VP", *question.rest[0].children, phrase("PP", preposition))
        yield phrase("SBARQ", asked, phrase("SQ", question.verb, question.subject, action))


def front_preposition(question: Question) -> Iterator[Tree]:
    """Which city do you live in? -> In which city do you live?"""
    wh, last = question.wh, question.body.leaves()[-1]
    if not wh or not question.subject or not question.rest or wh.label != "WHNP":
        return
    if last.plain not in _PIED_PIPED or last.label == "RP" or not _has_noun(wh):
        return
    if not holds(question.body, {"SBAR"}) and (body := _without_last_word(question.body)):
        yield phrase("SBARQ", phrase("WHPP", last, wh), body)


def _without_last_word(node: Tree) -> Tree | None:
    if node.is_leaf:
        return None
    parts = (*node.children[:-1], *filter(None, [_without_last_word(node.children[-1])]))
    return phrase(node.label, *parts) if parts else None


def leave_in_place(question: Question) -> Iterator[Tree]:
    """What is the capital of Peru? -> The capital of Peru is what?"""
    described = question.described
    if not described or not question.wh or question.asks not in {"what", "who"}:
        return
    definite = lower(described)[0] == "the" or holds(described, {"POS"})
    if definite and not holds(described, {",", ":"}) and (said := question.statement()):
        verb = said.children[-1].children
        yield phrase("S", described, phrase("VP", *verb, phrase("NP", *question.wh.children)))
