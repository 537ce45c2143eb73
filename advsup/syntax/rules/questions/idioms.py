"""Rules between the set ways of asking for a meaning, a name or a difference."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.building import build, full_form
from advsup.syntax.rules.clause import labels, phrase
from advsup.syntax.rules.questions.question import Question
from advsup.syntax.tree import Tree

_WHAT = "(SBARQ (WHNP (WP what)) (SQ (# 0) (# 1) (# 2)))"


def _after(question: Question, opening: str) -> Tree | None:
    """Return the noun phrase that ends "what is <opening> ..."."""
    node = question.described
    if question.asks != "what" or not node or not node.text.startswith(f"{opening} "):
        return None
    length = len(node.leaves()) - len(opening.split())
    while len(node.leaves()) > length:
        node = node.children[-1]
    return node if len(node.leaves()) == length and node.label == "NP" else None


def reword_meaning(question: Question) -> Iterator[Tree]:
    """What does "ibid" mean? -> What is the meaning of "ibid"?; and back."""
    action, term = question.action, question.subject
    if question.asks == "what" and question.verb.plain == "does" and action and term:
        verb, *rest = action.children
        if verb.plain == "mean" and labels(rest) in {"", "PP"} and term.text != "it":
            meaning = build("(NP (NP (DT the) (NN meaning)) (PP (IN of) (# 0)))", term)
            if not rest or rest[0].lower_words()[0] in {"in", "on"}:
                yield build(_WHAT, build("(VBZ is)"), meaning, rest)
    elif (term := _after(question, "the meaning of")) and question.verb.label == "VBZ":
        singular = not term.holds({"SBAR", "NNS", "CC"})
        if singular and not term.mentions({"life"}):
            yield build(_WHAT, build("(VBZ does)"), term, build("(VP (VB mean))"))


def ask_what_called(question: Question) -> Iterator[Tree]:
    """What is the name of Ann's dog? -> What is Ann's dog called?"""
    named = _after(question, "the name of")
    if named and not named.holds({"SBAR", "VP", ",", "NNS"}):
        yield build(_WHAT, full_form(question.verb), named, build("(VP (VBN called))"))


def reword_difference(question: Question) -> Iterator[Tree]:
    """What is the difference between A and B? -> How are A and B different?; and back."""
    pair = _after(question, "the difference between")
    if pair and pair.lower_words().count("and") == 1 and not pair.holds({","}):
        how = "(SBARQ (WHADVP (WRB how)) (SQ (VBP are) (# 0) (ADJP (JJ different))))"
        yield build(how, pair)
        if labels(pair.children) in {"NP CC NP", "NN CC NN", "NNP CC NNP", "NNS CC NNS"}:
            first, link, second = pair.children
            if (
                link.plain == "and"
                and question.verb.label == "VBZ"
                and not pair.holds({"PP", "PRP", "PRP$", "SBAR"})
            ):
                yield _difference_between(second, first)
    elif question.asks == "how" and question.subject and labels(question.rest) == "ADJP":
        parts = question.rest[0].children
        compares = question.rest[0].text.startswith("different from ") and len(parts) == 2
        if compares and question.verb.plain in {"is", "are"}:
            yield _difference_between(question.subject, parts[1].children[-1])


def _difference_between(first: Tree, second: Tree) -> Tree:
    between = build("(PP (IN between) (NP (# 0) (CC and) (# 1)))", first, second)
    difference = build("(NP (NP (DT the) (NN difference)) (# 0))", between)
    return build(_WHAT, build("(VBZ is)"), difference, ())


def ask_for_name(node: Tree) -> Iterator[Tree]:
    """Name a river in Peru -> Give the name of a river in Peru."""
    parts = node.children[0].children if labels(node.children) == "VP" else node.children
    if len(parts) != 2 or parts[0].text != "name" or parts[1].label != "NP":
        return
    if parts[1].lower_words()[0] in lexicon.ARTICLES and not parts[1].holds({"CD"}):
        name = build("(NP (NP (DT the) (NN name)) (PP (IN of) (# 0)))", parts[1])
        yield phrase("S", build("(VP (VB give) (# 0))", name))
