"""Edits that say the same with the arguments in another order: voice, dative and possessive."""

from collections.abc import Iterator

from advsup.english.edits import Edit
from advsup.english.inflection import inflect, lemma
from advsup.english.lexicon import OBJECT_CASE, QUANTIFIERS, THIRD_PERSON
from advsup.english.thesaurus import word_groups
from advsup.syntax.rules.objects import shift_dative
from advsup.syntax.rules.possessives import switch_possessive
from advsup.syntax.tree import Tree
from advsup.syntax.word_edits.passage import Passage
from advsup.syntax.word_edits.site import head_leaf, span_of
from advsup.text.render import render
from advsup.text.tokens import tokenise

_SUBJECT_CASE = {form: subject for subject, form in OBJECT_CASE.items()} | {"me": "I"}
_LONGEST_ARGUMENT = 8


def alternations(passage: Passage) -> Iterator[Edit]:
    for rule, rewrite in (("dative", shift_dative), ("possessive", switch_possessive)):
        for tree in rewrite(passage.tree):
            yield from _difference(passage, render(passage.sentence, tree.leaves()), rule)
    clauses = {id(node): node for path in passage.paths for node in path if node.label == "S"}
    for clause in clauses.values():
        parts = [part for part in clause.children if part.label != "."][-2:]
        if [part.label for part in parts] == ["NP", "VP"]:
            start, stop = span_of(parts[0])[0], span_of(parts[1])[1]
            wording = _passive(passage, *parts) or _active(passage, *parts)
            if wording and _is_unquoted(passage, start, stop):
                edit = passage.replace(start, stop, wording, "voice")
                if start and not wording.startswith("I "):  # a name's capital does not stay behind
                    edit = Edit(edit.start, edit.end, wording, edit.rule)
                yield edit


def _is_unquoted(passage: Passage, start: int, stop: int) -> bool:
    """Names move whole, so they are the one protected thing that may lie inside."""
    held = passage.protected.intersection(range(start, stop))
    return all(passage.tag(at).startswith("NNP") for at in held)


def _difference(passage: Passage, rewritten: str, rule: str) -> Iterator[Edit]:
    old, new = passage.sentence.tokens, tokenise(rewritten)
    shortest = min(len(old), len(new))
    same = next((n for n in range(shortest) if old[n].text != new[n].text), shortest)
    tail = next((n for n in range(shortest - same) if old[~n].text != new[~n].text), 0)
    stop = len(old) - tail
    if same < shortest and _is_unquoted(passage, same, stop):
        wording = rewritten[new[same].start : new[~tail].end]
        if not wording.endswith(" to it"):  # "gives it a boost" has no receiver
            yield Edit(old[same].start, old[stop - 1].end, wording, rule)


def _passive(passage: Passage, subject: Tree, predicate: Tree) -> str | None:
    """The plot bored me -> I was bored by the plot."""
    verb, *rest = predicate.children
    if verb.label not in {"VBD", "VBZ", "VBP"} or [part.label for part in rest] != ["NP"]:
        return None
    base, (patient,) = lemma(verb.plain, verb.label), rest
    # "by me" and "by it" are grammatical, but nobody writes them.
    if not _can_swap(base, subject, patient) or subject.text in {"i", "we", "you", "it"}:
        return None
    first, plural = patient.text == "me", _is_plural(patient)
    if verb.label == "VBD":
        be = "were" if plural else "was"
    else:
        be = "am" if first else "are" if plural else "is"
    agent = _moved(passage, subject, OBJECT_CASE)
    return f"{_moved(passage, patient, _SUBJECT_CASE)} {be} {inflect(base, 'VBN')} by {agent}"


def _active(passage: Passage, subject: Tree, predicate: Tree) -> str | None:
    """I was bored by the plot -> The plot bored me."""
    be, *rest = predicate.children
    if be.plain not in {"is", "are", "am", "was", "were"} or len(rest) != 1:
        return None
    if [part.label for part in rest[0].children] not in (["VBN", "PP"], ["JJ", "PP"]):
        return None
    verb, phrase = rest[0].children
    if [part.plain or part.label for part in phrase.children] != ["by", "NP"]:
        return None
    base, agent = lemma(verb.plain, "VBN"), phrase.children[1]
    # "is directed by" tells of a past event, which "directs" does not.
    past = be.label == "VBD"
    if not _can_swap(base, subject, agent) or (not past and base in word_groups()["@creating"]):
        return None
    tag = "VBD" if past else "VBP" if _is_plural(agent) or agent.text == "me" else "VBZ"
    patient = _moved(passage, subject, OBJECT_CASE)
    return f"{_moved(passage, agent, _SUBJECT_CASE)} {inflect(base, tag)} {patient}"


def _can_swap(verb: str, first: Tree, second: Tree) -> bool:
    groups = word_groups()
    if verb not in groups["@passivisable"] and verb not in groups["@creating"]:
        return False
    leaves = [*first.leaves(), *second.leaves()]
    looks_back = len(second.leaves()) > 1 and not THIRD_PERSON.isdisjoint(second.text.split())
    return (
        all(len(one.leaves()) <= _LONGEST_ARGUMENT for one in (first, second))
        and all(head_leaf(one).label.startswith(("NN", "PRP")) for one in (first, second))
        and head_leaf(second).plain not in groups["@time"]
        and not looks_back
        and not any(
            leaf.plain in QUANTIFIERS
            or leaf.plain.endswith(("self", "selves"))
            or leaf.label.startswith(("W", "VB", ",", ":", "-", "RB"))
            for leaf in leaves
        )
    )


def _is_plural(node: Tree) -> bool:
    joined = any(part.plain == "and" for part in node.children)
    return joined or head_leaf(node).label in {"NNS", "NNPS"} or node.text in {"us", "them", "you"}


def _moved(passage: Passage, node: Tree, cases: dict[str, str]) -> str:
    start, stop = span_of(node)
    text = cases.get(node.text) or passage.written(start, stop)
    if passage.sentence.text.islower():
        return text.lower()
    opened = not start and not passage.tag(0).startswith("NNP") and not text[:2].isupper()
    return text[0].lower() + text[1:] if opened else text
