"""Rules that change which part of a clause stands out, and leave its facts alone."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.building import build, copula
from advsup.syntax.rules.clause import (
    AND,
    COMMA,
    Clause,
    head_noun,
    inner_clause,
    labels,
    new_pronoun,
    new_word,
    opening_words,
    phrase,
    trimmed,
)
from advsup.syntax.rules.times import is_day
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_clitic

_SPECIFYING = frozenset(
    {"one of the", "the best", "the worst", "the most", "the only", "the first"}
)


def _bare_clause(node: Tree) -> Clause | None:
    clause = Clause.of(node)
    if clause and clause.is_bare and not clause.subject.holds({",", ":"}):
        return clause
    return None


def subject_as_topic(node: Tree) -> Iterator[Tree]:
    """The script is a mess -> As for the script, it is a mess."""
    clause = Clause.of(node)
    if not clause or clause.front or clause.back or not (pronoun := clause.pronoun()):
        return
    subject = clause.subject
    if (
        clause.has_pronoun_subject
        or subject.text in lexicon.DEFINITE
        or len(subject.lower_words()) > 18
    ):
        return
    if _is_defined_by_clause(clause) or subject.holds({"JJS", "RBS", ":"}):
        return
    generic = head_noun(subject).label == "NNS" and not subject.holds({"CC", "CD"})
    if clause.has_definite_subject or generic:
        subject = phrase("NP", *trimmed(subject.children))
        topic = phrase("PP", new_word("IN", "as"), phrase("PP", new_word("IN", "for"), subject))
        middle = () if labels(clause.middle) == "," else clause.middle
        yield clause.tree(front=(topic, COMMA), subject=new_pronoun(pronoun), middle=middle)


def _is_defined_by_clause(clause: Clause) -> bool:
    """A clause after "is" may define the subject, as in "the idea is to shock"."""
    complement = labels(clause.predicate.children[1:2])
    return clause.verb.plain in lexicon.FINITE_BE and complement in {"SBAR", "S"}


def put_fact_first(node: Tree) -> Iterator[Tree]:
    """The trouble is that it drags -> It drags, and that is the trouble."""
    if node.label != "S" or labels(node.children) not in {"NP VP", "SBAR VP"}:
        return
    name, predicate = node.children
    verb, *rest = predicate.children
    if verb.plain not in {"is", "was"} or not name.starts_with({"the", "what", "its", "my"}):
        return
    if labels(rest) == "NP" and name.label == "SBAR" and not rest[0].holds({",", ":"}):
        # What emerges is a mess -> A mess is what emerges.
        if not rest[0].mentions(lexicon.NEGATIONS) and not rest[0].holds({"CC"}):
            yield phrase("S", rest[0], phrase("VP", verb, name))
    elif (
        labels(rest) == "SBAR"
        and rest[0].lower_words()[0] == "that"
        and (fact := inner_clause(rest[0]))
    ):
        refers_back = fact.subject.text in lexicon.THIRD_PERSON and name.holds({"PP", "POS"})
        whole = len(rest[0].children) == 2
        if whole and not refers_back and not name.mentions(lexicon.UNPROVEN):
            that = phrase("NP", new_word("DT", "that"))
            yield phrase("S", fact.tree(), COMMA, AND, phrase("S", that, phrase("VP", verb, name)))


def invert_copula(node: Tree) -> Iterator[Tree]:
    """Alien is one of the best films -> One of the best films is Alien."""
    clause = _bare_clause(node)
    if not clause or clause.middle or labels(clause.predicate.children) not in {"VBZ NP", "VBD NP"}:
        return
    verb, complement = clause.predicate.children
    if verb.text not in {"is", "was"} or len(complement.lower_words()) > 14:
        return
    if complement.holds({",", ":", "CC"}) or complement.mentions(lexicon.THIRD_PERSON):
        return
    specific = clause.has_definite_subject and clause.subject.text not in lexicon.DEFINITE
    if specific and complement.starts_with(_SPECIFYING):
        yield phrase("S", complement, phrase("VP", verb, clause.subject))


def stress_object(node: Tree) -> Iterator[Tree]:
    """The film lacks a plot -> What the film lacks is a plot."""
    clause = _bare_clause(node)
    if not clause or clause.is_negated or clause.has_empty_subject:
        return
    verb, *rest = clause.predicate.children
    if verb.text not in lexicon.CLEFT_VERBS or labels(rest) != "NP":
        return
    if rest[0].starts_with({"little", "few", "it", "them", "itself", "more", "much"}):
        return
    what = phrase("WHNP", new_word("WP", "what"))
    free_relative = phrase("SBAR", what, clause.tree(predicate=phrase("VP", verb)))
    yield phrase("S", free_relative, phrase("VP", copula(past=verb.label == "VBD"), rest[0]))


def stress_subject(node: Tree) -> Iterator[Tree]:
    """Marlowe carries the play -> It is Marlowe that carries the play."""
    clause = _bare_clause(node)
    if not clause or is_clitic(clause.verb.word) or len(clause.subject.lower_words()) > 8:
        return
    named = head_noun(clause.subject).label == "NNP" or clause.subject.holds({"``"})
    named = named or bool(
        clause.middle and clause.pronoun() and clause.subject.starts_with({"the"})
    )
    # With "is", a cleft would claim that nothing else is so.
    if not named or clause.verb.plain in lexicon.FINITE_BE or clause.subject.holds({"SBAR"}):
        return
    be = copula(past=clause.verb.label == "VBD")
    rest = phrase("S", *clause.middle, clause.predicate)
    relative = phrase("SBAR", phrase("WHNP", new_word("WDT", "that")), rest)
    yield phrase("S", new_pronoun("it"), phrase("VP", be, clause.subject, relative))


def move_report(node: Tree) -> Iterator[Tree]:
    """I think it works -> It works, I think; and back."""
    clause = Clause.of(node)
    if not clause or clause.middle or clause.back:
        return
    verb, *rest = clause.predicate.children
    hedge = clause.subject.text == "i" and verb.text in lexicon.HEDGING_VERBS
    if not hedge and verb.text not in lexicon.REPORTING_VERBS:
        return
    if not clause.front and rest and (reported := inner_clause(rest[-1])):
        *day, report = rest
        opens = opening_words(report) in {"", "that"} and all(map(is_day, day))
        if opens and (hedge or not report.mentions(lexicon.THIRD_PERSON)):
            yield clause.tree(front=(reported.tree(), COMMA), predicate=phrase("VP", verb, *day))
    elif labels(clause.front) == "S ," and all(map(is_day, rest)) and Clause.of(clause.front[0]):
        report = build("(SBAR (IN that) (# 0))" if rest else "(SBAR (# 0))", clause.front[0])
        yield clause.tree(front=(), predicate=phrase("VP", verb, *rest, report))
