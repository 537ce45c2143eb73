"""Rules that ask for the same thing with another wh-phrase."""

from collections.abc import Iterator
from itertools import pairwise

from advsup.english import lexicon
from advsup.syntax.rules.building import build, full_form
from advsup.syntax.rules.clause import labels, new_word, phrase
from advsup.syntax.rules.questions.question import Question
from advsup.syntax.tree import FINITE_TAGS, Tree

_SPELLED_OUT = {
    "how": ("in", "way"),
    "where": ("in", "place"),
    "when": ("at", "point"),
}
_PIED_PIPED = {"in", "on", "at", "for", "from", "with", "to", "of", "by"}


def _with_first_word(node: Tree, word: Tree) -> Tree:
    if node.is_leaf:
        return word
    return phrase(node.label, _with_first_word(node.children[0], word), *node.children[1:])


def swap_what_and_which(node: Tree) -> Iterator[Tree]:
    """What city is largest? -> Which city is largest?; and back."""
    first, *rest = node.children
    preposition = first.children[:1] if first.label == "WHPP" else ()
    wh = first.children[-1] if preposition else first
    words = wh.lower_words()
    if wh.label not in {"WHNP", "NP"} or words[0] not in {"what", "which"} or not _has_noun(wh):
        return
    if not rest or wh.holds({"VBZ", "VBD", "VBP"}) or wh.mentions(lexicon.NOT_CHOICES):
        return
    if words[1] not in {"of", "a", "an", "the", "'s"}:
        wh = _with_first_word(wh, _other_determiner(wh))
        yield phrase(node.label, phrase("WHPP", *preposition, wh) if preposition else wh, *rest)


def _other_determiner(wh: Tree) -> Tree:
    return new_word("WDT", "which" if wh.lower_words()[0] == "what" else "what")


def swap_lone_what_and_which(question: Question) -> Iterator[Tree]:
    """What is the best phone? -> Which is the best phone?; and back."""
    described = question.described
    if question.wh and question.asks in {"what", "which"} and described:
        chosen = any(leaf.label in {"JJS", "RBS"} for leaf in described.leaves()[:3])
        if chosen and not described.mentions({"or", "these", "following"}):
            yield phrase("SBARQ", phrase("WHNP", _other_determiner(question.wh)), question.body)


def _has_noun(node: Tree) -> bool:
    return node.holds({"NN", "NNS", "NNP", "NNPS"})


def spell_out_why(node: Tree) -> Iterator[Tree]:
    """Why don't cats swim? -> For what reason don't cats swim?"""
    if labels(node.children) == "WHADVP SQ" and node.children[0].text == "why":
        words = node.lower_words()
        suggestion = words[1] == "not" or words[1:4] in (["do", "n't", "you"], ["do", "n't", "we"])
        if not suggestion and node.children[1].leaves()[0].label in FINITE_TAGS:
            pattern = "(SBARQ (WHPP (IN for) (WHNP (WDT what) (NN reason))) (# 0))"
            yield build(pattern, node.children[1])


def spell_out_adverb(question: Question) -> Iterator[Tree]:
    """Where do cats sleep? -> In what place do cats sleep?"""
    if question.asks not in _SPELLED_OUT or not question.subject:
        return
    body = question.body
    if question.asks == "where":
        if body.leaves()[-1].label in {"IN", "TO"} or body.mentions(lexicon.MOTION_VERBS):
            return
    elif not any(part.label in {"VP", "ADJP"} for part in question.rest):
        return  # "how is your mother", "when is lunch"
    if question.asks == "how" and body.mentions(lexicon.OPINION_VERBS | {"doing", "going"}):
        return
    preposition, noun = _SPELLED_OUT[question.asks]
    yield build(f"(SBARQ (WHPP (IN {preposition}) (WHNP (WDT what) (NN {noun}))) (# 0))", body)


def ask_for_number(question: Question) -> Iterator[Tree]:
    """How many sides has a cube? -> What number of sides has a cube?"""
    if not question.wh or not question.wh.starts_with({"how many"}):
        return
    counted = question.wh.leaves()[2:]
    if not counted or counted[-1].label != "NNS" or counted[0].plain in {"of", "more", "times"}:
        return
    of_things = build("(PP (IN of) (NP (# 0)))", counted)
    wh = build("(WHNP (WHNP (WDT what) (NN number)) (# 0))", of_things)
    yield phrase("SBARQ", wh, question.body)


def add_or_drop_there(question: Question) -> Iterator[Tree]:
    """How many lakes are there in Peru? -> How many lakes are in Peru?; and back."""
    wh, verb, place = question.wh, question.verb, question.rest
    if not wh or not wh.starts_with({"how many"}) or verb.plain not in {"are", "were"}:
        return
    if labels(place) != "PP" or place[0].lower_words()[0] not in {"in", "on"}:
        return
    if not question.subject:
        yield phrase("SBARQ", wh, build("(SQ (# 0) (NP (EX there)) (# 1))", verb, place))
    elif question.subject.text == "there":
        yield phrase("SBARQ", wh, phrase("SQ", phrase("VP", verb, *place)))


def ask_for_duration(question: Question) -> Iterator[Tree]:
    """How long do cats sleep? -> For how long do cats sleep?"""
    action = question.action
    if question.asks != "how long" or not question.wh or not action:
        return
    if not action.mentions({"take", "be", "for", "have", "need", "grow", "get"}):
        yield build("(SBARQ (WHPP (IN for) (# 0)) (# 1))", question.wh, question.body)


def strand_preposition(question: Question) -> Iterator[Tree]:
    """In which city do you live? -> Which city do you live in?"""
    wh = question.wh
    if not wh or labels(wh.children) not in {"IN WHNP", "TO WHNP"} or not question.subject:
        return
    preposition, asked = wh.children
    if preposition.plain not in _PIED_PIPED - {"of"} or wh.mentions({"extent", "whom", "point"}):
        return
    if labels(question.rest) == "VP" and not question.rest[0].holds({"S", "SBAR", ",", "CC"}):
        action = phrase("VP", *question.rest[0].children, phrase("PP", preposition))
        yield phrase("SBARQ", asked, phrase("SQ", question.verb, question.subject, action))


def front_preposition(question: Question) -> Iterator[Tree]:
    """Which city do you live in? -> In which city do you live?"""
    wh, last = question.wh, question.body.leaves()[-1]
    if not wh or not question.subject or not question.rest or wh.label != "WHNP":
        return
    if last.plain not in _PIED_PIPED or last.label == "RP" or not _has_noun(wh):
        return
    if not question.body.holds({"SBAR"}) and (body := _without_last_word(question.body)):
        yield phrase("SBARQ", phrase("WHPP", last, wh), body)


def _without_last_word(node: Tree) -> Tree | None:
    if node.is_leaf:
        return None
    parts = (*node.children[:-1], *filter(None, [_without_last_word(node.children[-1])]))
    return phrase(node.label, *parts) if parts else None


def leave_in_place(question: Question) -> Iterator[Tree]:
    """What is the capital of Peru? -> The capital of Peru is what?"""
    wh, described = question.wh, question.described
    if not wh or not question.subject or question.asks not in {"what", "who"}:
        return
    if _has_aside(question.body) or question.verb.plain not in lexicon.FINITE_BE:
        return
    asked, verb = phrase("NP", *wh.children), full_form(question.verb)
    if described and len(described.lower_words()) > 2:
        yield phrase("S", described, phrase("VP", verb, asked))
    elif labels(question.rest) == "VP":
        open_ended = question.rest[0].lower_words()[-1] in {"called", "for", "of", "from", "as"}
        if open_ended and not question.rest[0].holds({"S", "SBAR"}):
            done = phrase("VP", *question.rest[0].children, asked)
            yield phrase("S", question.subject, phrase("VP", verb, done))


def _has_aside(node: Tree) -> bool:
    """The comma of "Lima, Peru" does not set off an aside."""
    pairs = pairwise(node.leaves())
    return node.holds({":"}) or any(a.label == "," and b.label != "NNP" for a, b in pairs)
