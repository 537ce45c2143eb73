"""Rules that change which part of a clause stands out, and leave its facts alone."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.building import build
from advsup.syntax.rules.clause import (
    AND,
    COMMA,
    Clause,
    head_noun,
    holds,
    inner_clause,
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
from advsup.syntax.rules.times import is_day
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_clitic

_SPECIFYING = frozenset(
    {"one of the", "the best", "the worst", "the most", "the only", "the first"}
)


def _plain(node: Tree) -> Clause | None:
    clause = Clause.of(node)
    if clause and clause.is_bare and not holds(clause.subject, {",", ":"}):
        return clause
    return None


def name_topic(node: Tree) -> Iterator[Tree]:
    """The script is a mess -> As for the script, it is a mess."""
    clause = Clause.of(node)
    if not clause or clause.front or clause.back or not (pronoun := clause.pronoun()):
        return
    subject = clause.subject
    if clause.has_pronoun_subject or text(subject) in lexicon.DEFINITE or len(lower(subject)) > 18:
        return
    if _specified(clause) or holds(subject, {"JJS", "RBS", ":"}):
        return
    generic = head_noun(subject).label == "NNS" and not holds(subject, {"CC", "CD"})
    if clause.has_definite_subject or generic:
        subject = phrase("NP", *trimmed(subject.children))
        topic = phrase("PP", new_word("IN", "as"), phrase("PP", new_word("IN", "for"), subject))
        middle = () if labels(clause.middle) == "," else clause.middle
        yield clause.tree(front=(topic, COMMA), subject=new_pronoun(pronoun), middle=middle)


def _specified(clause: Clause) -> bool:
    """As in "the idea is to shock"."""
    return clause.verb.plain in lexicon.FINITE_BE and labels(clause.predicate.children[1:2]) in {
        "SBAR",
        "S",
    }


def state_then_name(node: Tree) -> Iterator[Tree]:
    """The trouble is that it drags -> It drags, and that is the trouble."""
    if node.label != "S" or labels(node.children) not in {"NP VP", "SBAR VP"}:
        return
    name, predicate = node.children
    verb, *rest = predicate.children
    if verb.plain not in {"is", "was"} or not starts_with(name, {"the", "what", "its", "my"}):
        return
    if labels(rest) == "NP" and name.label == "SBAR" and not holds(rest[0], {",", ":"}):
        # What emerges is a mess -> A mess is what emerges.
        if not mentions(rest[0], lexicon.NEGATIONS) and not holds(rest[0], {"CC"}):
            yield phrase("S", rest[0], phrase("VP", verb, name))
    elif labels(rest) == "SBAR" and lower(rest[0])[0] == "that" and (fact := inner_clause(rest[0])):
        refers_back = text(fact.subject) in lexicon.THIRD_PERSON and holds(name, {"PP", "POS"})
        whole = len(rest[0].children) == 2
        if whole and not refers_back and not mentions(name, lexicon.UNPROVEN):
            that = phrase("NP", new_word("DT", "that"))
            yield phrase("S", fact.tree(), COMMA, AND, phrase("S", that, phrase("VP", verb, name)))


def invert_copula(node: Tree) -> Iterator[Tree]:
    """Alien is one of the best films -> One of the best films is Alien."""
    clause = _plain(node)
    if not clause or clause.middle or labels(clause.predicate.children) not in {"VBZ NP", "VBD NP"}:
        return
    verb, complement = clause.predicate.children
    if text(verb) not in {"is", "was"} or len(lower(complement)) > 14:
        return
    if holds(complement, {",", ":", "CC"}) or mentions(complement, lexicon.THIRD_PERSON):
        return
    specific = clause.has_definite_subject and text(clause.subject) not in lexicon.DEFINITE
    if specific and starts_with(complement, _SPECIFYING):
        yield phrase("S", complement, phrase("VP", verb, clause.subject))


def cleave_object(node: Tree) -> Iterator[Tree]:
    """The film lacks a plot -> What the film lacks is a plot."""
    clause = _plain(node)
    if not clause or clause.is_negated or clause.has_empty_subject:
        return
    verb, *rest = clause.predicate.children
    if text(verb) not in lexicon.CLEFT_VERBS or labels(rest) != "NP":
        return
    if starts_with(rest[0], {"little", "few", "it", "them", "itself", "more", "much"}):
        return
    what = phrase("WHNP", new_word("WP", "what"))
    copula = new_word("VBD", "was") if verb.label == "VBD" else new_word("VBZ", "is")
    free_relative = phrase("SBAR", what, clause.tree(predicate=phrase("VP", verb)))
    yield phrase("S", free_relative, phrase("VP", copula, rest[0]))


def cleave_subject(node: Tree) -> Iterator[Tree]:
    """Marlowe carries the play -> It is Marlowe that carries the play."""
    clause = _plain(node)
    if not clause or is_clitic(clause.verb.word) or len(lower(clause.subject)) > 8:
        return
    named = head_noun(clause.subject).label == "NNP" or holds(clause.subject, {"``"})
    named = named or bool(
        clause.middle and clause.pronoun() and starts_with(clause.subject, {"the"})
    )
    # With "is", a cleft would claim that nothing else is so.
    if not named or clause.verb.plain in lexicon.FINITE_BE or holds(clause.subject, {"SBAR"}):
        return
    copula = new_word("VBD", "was") if clause.verb.label == "VBD" else new_word("VBZ", "is")
    rest = phrase("S", *clause.middle, clause.predicate)
    relative = phrase("SBAR", phrase("WHNP", new_word("WDT", "that")), rest)
    yield phrase("S", new_pronoun("it"), phrase("VP", copula, clause.subject, relative))


def move_report(node: Tree) -> Iterator[Tree]:
    """I think it works -> It works, I think; and back."""
    clause = Clause.of(node)
    if not clause or clause.middle or clause.back:
        return
    verb, *rest = clause.predicate.children
    hedge = text(clause.subject) == "i" and text(verb) in lexicon.HEDGING_VERBS
    if not hedge and text(verb) not in lexicon.REPORTING_VERBS:
        return
    if not clause.front and rest and (reported := inner_clause(rest[-1])):
        *day, report = rest
        opens = " ".join(map(text, report.children[:-1])) in {"", "that"} and all(map(is_day, day))
        if opens and (hedge or not mentions(report, lexicon.THIRD_PERSON)):
            yield clause.tree(front=(reported.tree(), COMMA), predicate=phrase("VP", verb, *day))
    elif labels(clause.front) == "S ," and all(map(is_day, rest)) and Clause.of(clause.front[0]):
        report = build("(SBAR (IN that) (# 0))" if rest else "(SBAR (# 0))", clause.front[0])
        yield clause.tree(front=(), predicate=phrase("VP", verb, *rest, report))
