"""Rules that put "it" or "there" in the subject's place, or take it out."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.building import build, copula, full_form
from advsup.syntax.rules.clause import Clause, labels, phrase
from advsup.syntax.tree import Tree


def add_or_drop_it_is(node: Tree) -> Iterator[Tree]:
    """To park is hard -> It is hard to park.  Ice is easy to cut -> It is easy to cut ice."""
    if node.label != "S" or labels(node.children) not in {"S VP", "NP VP"}:
        return
    subject, predicate = node.children
    verb, *rest = predicate.children
    if verb.plain not in {"is", "'s", "was", "are", "were"}:
        return
    it_is = "(S (NP (PRP it)) (VP (# 0) (# 1) (# 2)))"
    if subject.label == "S":
        if subject.lower_words()[0] == "to" and labels(rest) in {"ADJP", "NP"}:
            yield build(it_is, verb, rest, subject)
        return
    parts = rest[0].children if labels(rest) == "ADJP" else tuple(rest)
    if len(parts) < 2 or parts[-1].label not in {"S", "SBAR"} or parts[-1].lower_words()[0] != "to":
        return
    quality, task = phrase("ADJP", *parts[:-1]), parts[-1]
    if quality.lower_words()[-1] not in lexicon.TOUGH_ADJECTIVES or quality.mentions(
        {"too", "and"}
    ):
        return
    done = [leaf.label for leaf in task.leaves()[1:]]
    if subject.text == "it":
        if (
            done[:1] == ["VB"]
            and done[1:2] in (["DT"], ["PRP$"])
            and not task.holds({"SBAR", "CC", ","})
        ):
            yield phrase("S", task, phrase("VP", full_form(verb), quality))
    elif (
        done == ["VB"]
        and not subject.holds({"PRP"})
        and verb.label != "VBP"
        and verb.plain != "were"
    ):
        whole = build("(S (VP (# 0) (VP (# 1) (# 2))))", *task.leaves(), subject)
        yield build(it_is, full_form(verb), quality, whole)


def add_or_drop_there(node: Tree) -> Iterator[Tree]:
    """A light is on the case -> There is a light on the case; and back."""
    clause = Clause.of(node)
    if not clause or clause.middle or clause.is_negated:
        return
    verb, *rest = clause.predicate.children
    if verb.plain not in {"is", "are", "was", "were"}:
        return
    if clause.subject.text == "there":
        parts = rest[0].children if labels(rest) == "NP" else tuple(rest)
        if labels(parts) == "NP VP" and _is_new(parts[0]) and _is_situation(parts[1]):
            # "There" binds its verb, so the verb is written afresh.
            fresh = copula(plural=verb.plain in {"are", "were"}, past=verb.label == "VBD")
            yield clause.tree(subject=parts[0], predicate=phrase("VP", fresh, parts[1]))
    elif len(rest) == 1 and _is_new(clause.subject) and _is_situation(rest[0]):
        predicate = phrase("VP", verb, phrase("NP", clause.subject, rest[0]))
        yield clause.tree(subject=build("(NP (EX there))"), predicate=predicate)


def _is_new(node: Tree) -> bool:
    opening = node.lower_words()[0] in {"a", "an", "some", "several", "many", "two", "three"}
    return opening and node.lower_words()[1:2] != ["of"] and not node.holds({"SBAR", "VP", ","})


def _is_situation(node: Tree) -> bool:
    first = node.leaves()[0]
    if node.label == "PP":
        return first.plain in {"in", "on", "at", "under", "behind", "inside"}
    return node.label == "VP" and first.label == "VBG" and first.plain not in {"going", "being"}
