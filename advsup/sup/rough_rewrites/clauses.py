"""Steps from other kinds of sentence to the plain subject and predicate, and away from it."""

import re
from collections.abc import Iterator, Sequence

from advsup.english import lexicon
from advsup.english.contractions import FULL_FORMS
from advsup.syntax.rules.clause import (
    COMMA,
    Clause,
    inner_clause,
    is_finite,
    labels,
    new_pronoun,
    new_word,
    phrase,
    without_commas,
)
from advsup.syntax.tree import Tree

WORDS = tuple("? do does did should let us think guess there when while because to have".split())
_ADJUNCTS = {"PP", "SBAR", "ADVP", "RB", "NP", "S", "ADJP", "INTJ", "PRN"}
_INVERTED = re.compile(r"(?:VB[ZPD]|MD)( RB)? NP( .+)")
_CLAUSE_PAIR = re.compile(r"S(?: [,:.])?(?: CC| RB| ADVP)? S")
_LINKS = {"but": "although", "yet": "although", "and": "while", "": "as"}
_EMPTY_SUBJECTS = {"it", "that", "this", "there"}
_HEDGES = {"i think", "i guess", "i mean", "you know", "you mean", "you see"}


def _clause(subject: Tree, *predicate: Tree) -> Tree:
    if labels(predicate) == "VP":
        return phrase("S", subject, *predicate)
    return phrase("S", subject, phrase("VP", *predicate))


def _sunk(predicate: Tree, adjunct: Tree) -> Tree:
    verb, *rest = predicate.children
    if adjunct.label in {"ADVP", "RB"} and rest and rest[-1].label in {"VP", "ADJP"}:
        return phrase(predicate.label, verb, adjunct, *rest)
    return phrase(predicate.label, verb, *rest, adjunct)


def sink_adjunct(node: Tree) -> Iterator[Tree]:
    """Tonight, he returns -> He returns tonight. Any phrase beside the clause goes into it."""
    parts = without_commas(node.children)
    kinds = [part.label for part in parts]
    heads = [at for at, kind in enumerate(kinds) if kind in {"VP", "SQ"} and parts[at].children]
    if len(heads) != 1:
        return
    [head] = heads
    nouns = [at for at in range(head) if kinds[at] == "NP"]
    # With no noun before it, a finite verb's subject is the clause there.
    subject = nouns[-1] if nouns else head - 1 if is_finite(parts[head]) else None
    for at, part in enumerate(parts):
        if at not in {head, subject} and part.label in _ADJUNCTS:
            rest = [
                _sunk(one, part) if to == head else one for to, one in enumerate(parts) if to != at
            ]
            yield phrase(node.label, *rest)


def uninvert(node: Tree) -> Iterator[Tree]:
    """Are you coming? -> You are coming? And: Here is the gym -> The gym is here."""
    parts = node.children
    front = parts[:1] if parts[0].label == "CC" else ()
    parts = parts[len(front) :]
    if node.label == "SINV" and labels(parts[1:]) == "VP NP":
        yield phrase("S", *front, parts[2], phrase("VP", *parts[1].children, parts[0]))
    elif node.label == "SQ" and (match := _INVERTED.fullmatch(labels(parts))):
        at = 2 if match[1] else 1
        verbs = () if at == 1 and parts[0].plain == "do" else parts[:at]
        yield phrase("S", *front, *_clause(parts[at], *verbs, *parts[at + 1 :]).children)


def invert(node: Tree) -> Iterator[Tree]:
    """You are coming? -> Are you coming?"""
    clause = Clause.of(node)
    if not clause or clause.back or labels(clause.front) not in {"", "CC"}:
        return
    verb, *rest = clause.predicate.children
    if not verb.is_leaf or not rest:
        return
    if verb.plain in FULL_FORMS:
        verb = new_word(verb.label, FULL_FORMS[verb.plain])
    if verb.plain in lexicon.FINITE_BE or rest[-1].label == "VP":
        negation = [new_word("RB", "n't")] if rest[0].plain == "not" else rest[:1]
        negation = negation if negation[0].plain == "n't" else []
        rest = rest[len(negation) :]
        yield phrase("SQ", *clause.front, verb, *negation, clause.subject, *clause.middle, *rest)
    elif verb.label == "VBP":
        do = new_word("VBP", "do")
        yield phrase("SQ", *clause.front, do, clause.subject, *clause.middle, clause.predicate)


def add_tag(node: Tree) -> Iterator[Tree]:
    """You heard it? -> You heard it, right?"""
    if node.label == "S":
        yield phrase("SQ", node, COMMA, phrase("SQ", new_word("JJ", "right")))


def drop_tag(node: Tree) -> Iterator[Tree]:
    """You heard it, did you? -> You heard it?"""
    first, *rest = node.children
    has_tag = labels(rest) in {", SQ", ", ADJP", ", INTJ"} and len(rest[-1].lower_words()) <= 3
    if node.label == "SQ" and has_tag and first.label in {"S", "VP"}:
        yield first if first.label == "S" else phrase("S", first)


def drop_subject(node: Tree) -> Iterator[Tree]:
    """You should wait -> Wait. It is a mess -> A mess."""
    clause = Clause.of(node)
    if not clause or clause.middle or len(clause.subject.lower_words()) > 1:
        return
    subject, (verb, *rest) = clause.subject.text, clause.predicate.children

    def without_subject(*predicate: Tree) -> Tree:
        return phrase("S", *clause.front, *predicate, *clause.back)

    if subject in _EMPTY_SUBJECTS and verb.plain in {"is", "'s", "was", "are"}:
        if labels(rest) in {"NP", "ADJP"} and clause.is_bare:
            yield rest[0]
            yield phrase("FRAG", rest[0])
    elif labels(rest) == "VP" and subject == "we" and verb.label == "MD":
        us = phrase("S", phrase("NP", new_word("PRP", "'s")), rest[0])
        yield without_subject(phrase("VP", new_word("VB", "let"), us))
    elif subject in lexicon.SUBJECT_PRONOUNS:
        if labels(rest) == "VP" and (verb.label == "MD" or verb.plain.startswith("'")):
            yield without_subject(rest[0])
        elif not verb.plain.startswith("'"):
            yield without_subject(clause.predicate)


def add_subject(node: Tree) -> Iterator[Tree]:
    """Wait -> You should wait. A mess -> It is a mess."""
    parts = node.children
    if node.label in {"NP", "ADJP", "PP", "FRAG", "SBAR", "ADVP"}:
        inside = parts if node.label == "FRAG" else (node,)
        yield _clause(new_pronoun("it"), new_word("VBZ", "is"), *inside)
    elif parts[-1].label == "VP" and {"NP", "S", "SBAR"}.isdisjoint(labels(parts).split()):
        yield phrase("S", *parts[:-1], *_with_subject(parts[-1]).children)


def _with_subject(predicate: Tree) -> Tree:
    should, verb = new_word("MD", "should"), predicate.leaves()[0]
    inner = predicate.children[-1]
    if predicate.lower_words()[:2] in (["let", "'s"], ["let", "us"]) and inner.label == "S":
        return _clause(new_pronoun("we"), should, inner.children[-1])
    if predicate.lower_words()[:2] == ["do", "n't"]:
        return _clause(new_pronoun("you"), should, *predicate.children[1:])
    if verb.label == "VB":
        return _clause(new_pronoun("you"), should, predicate)
    if verb.label == "VBG":
        return _clause(new_pronoun("i"), new_word("VBP", "am"), predicate)
    return _clause(new_pronoun("it" if verb.label == "VBZ" else "i"), predicate)


def join_clauses(node: Tree) -> Iterator[Tree]:
    """It drags, but it works -> It drags although it works."""
    first, *between, second = node.children if len(node.children) > 1 else (node, node)
    if not _CLAUSE_PAIR.fullmatch(labels(node.children)) or first.children[-1].label != "VP":
        return
    if link := _LINKS.get(_conjunction(between)):
        adjunct = phrase("SBAR", new_word("IN", link), second)
        yield phrase("S", *first.children[:-1], _sunk(first.children[-1], adjunct))


def _conjunction(nodes: Sequence[Tree]) -> str:
    return " ".join(node.text for node in nodes if node.label not in {",", ":", "."})


def drop_i_think(node: Tree) -> Iterator[Tree]:
    """I think it works -> It works."""
    clause = Clause.of(node)
    if clause and clause.is_bare and labels(clause.predicate.children[1:]) == "SBAR":
        verb, complement = clause.predicate.children
        is_plain = complement.lower_words()[0] == "that" or len(complement.children) == 1
        inner = inner_clause(complement)
        if inner and is_plain and f"{clause.subject.text} {verb.plain}" in _HEDGES:
            yield inner.tree()
