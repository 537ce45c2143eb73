"""Tree rules: rewrites of a parse that keep its meaning and its content words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from advsup.syntax.cohesion import is_cohesive
from advsup.syntax.rules import (
    adverbs,
    complementisers,
    conjuncts,
    coordination,
    deferring,
    empty_subjects,
    focus,
    fragments,
    fronting,
    modifiers,
    objects,
    possessives,
    predicates,
    relatives,
    subordination,
    times,
)
from advsup.syntax.rules.clause import TreeRule, labels, phrase, trimmed
from advsup.syntax.rules.datelines import split_dateline
from advsup.syntax.rules.questions import rewrite_question
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree

_FULL_STOP = Tree(".", word=".")


@dataclass(frozen=True)
class Rule:
    # Users read this as the step that made a paraphrase.
    name: str
    apply: TreeRule
    # Any real sentence that looks like this rule's output can be turned back into its input.
    reversible: bool = False
    # Rules that may go on from this one's output.
    then: tuple["Rule", ...] = ()


_DEFER = Rule("move a clause or phrase to the end", deferring.defer_adjunct, reversible=True)
_FRONT = Rule("move a clause or phrase to the front", fronting.front_adjunct, reversible=True)
_ADVERB = Rule("move an adverb", adverbs.move_adverb, reversible=True)
_SUBORDINATE = Rule("turn but/so into although/because", subordination.subordinate, reversible=True)
_SPLIT = Rule(
    "split into two clauses", predicates.split_predicate, reversible=True, then=(_SUBORDINATE,)
)
_VOICE = (Rule("make active", objects.make_active), Rule("make passive", objects.make_passive))
# These work inside a phrase, so they suit any sentence and keep its template.
_IN_PHRASES = (
    Rule("swap the two sides of and/or", conjuncts.swap_conjuncts),
    Rule("switch between 's and 'of'", possessives.switch_possessive),
    Rule("swap a verb's two objects", objects.shift_dative),
    Rule("move a verb's particle", objects.move_particle),
    Rule("add or drop 'that'", complementisers.add_or_drop_that),
    Rule("drop 'that is' after a noun", complementisers.reduce_relative),
    Rule("add 'that is' after a noun", relatives.expand_relative),
    Rule("open a compound noun with 'of'", modifiers.open_compound),
    Rule("move an adverb across its verb", modifiers.move_manner),
    Rule("add or drop 'on' before a day", times.add_or_drop_on),
    Rule("switch between 'that' and 'which'", complementisers.swap_that_and_which),
    Rule("move an adjective after its noun", modifiers.postpone_adjective),
)

# In order of preference, where two give the same template.
RULES = (
    _DEFER,
    _FRONT,
    _ADVERB,
    Rule("move the opening after the subject", deferring.adjunct_after_subject, reversible=True),
    Rule("turn although/because into but/so", subordination.coordinate, reversible=True),
    replace(_SUBORDINATE, then=(_DEFER,)),
    _SPLIT,
    Rule("merge two clauses", predicates.merge_clauses, reversible=True),
    Rule("turn 'so ... that' into 'because'", subordination.state_cause),
    Rule("turn 'which' into 'and that'", relatives.detach_comment),
    Rule("make a clause of an opening description", predicates.coordinate_modifier),
    Rule("complete a fragment", fragments.complete_fragment, then=(_SPLIT, _FRONT)),
    Rule("drop the subject", fragments.drop_subject, reversible=True),
    Rule("make a relative clause the main one", relatives.promote_relative),
    Rule("move 'I think' or 'she said'", focus.move_report, reversible=True),
    Rule("swap the two sides of 'is'", focus.invert_copula, reversible=True),
    Rule("put the fact before the comment", focus.put_fact_first),
    Rule("make a clause of an opening 'though'", subordination.concede_quality),
    Rule("stress the object with 'what ... is'", focus.stress_object),
    Rule("open with 'as for' the subject", focus.subject_as_topic),
    Rule("open with 'as for' the object", objects.object_as_topic),
    Rule("switch between 'and' and a semicolon", coordination.swap_and_with_semicolon),
    Rule("swap two clauses", coordination.swap_clauses),
    Rule("move the day to the front", times.front_day),
    *_VOICE,
    Rule("add or drop 'it is ... to'", empty_subjects.add_or_drop_it_is),
    Rule("add or drop 'there is'", empty_subjects.add_or_drop_there),
    *_IN_PHRASES,
    Rule("stress the subject with 'it is ... that'", focus.stress_subject),
)

# Blind readers called most of these rules' outputs on training texts stilted or unfaithful.
# They still teach SUP its templates, but a search uses neither their outputs nor SUP's copies.
STILTED = (
    "open with 'as for'",
    "although/because, then move a clause",
    "ask for the way instead of 'how'",
    "add 'is it true that'",
    "turn 'why' into",
    "stress the question word",
    "spell out how/where/when",
    "move the question word to the end",
)


@dataclass(frozen=True)
class Rewrite:
    """`rules` names the rules that made it, in their order."""

    tree: Tree
    reversible: bool
    rules: tuple[str, ...]


def rewrite(tree: Tree) -> dict[Template, Rewrite]:
    """Return the preferred rewrite of a sentence for each template that the rules can reach."""
    found: dict[Template, Rewrite] = {}
    for result in every_rewrite(tree):
        found.setdefault(Template.of(result.tree), result)
    return found


def every_rewrite(tree: Tree) -> Iterator[Rewrite]:
    """Yield all the rules' rewrites of a sentence, in order of preference."""
    body = list(tree.children)
    stops: list[Tree] = []
    while body and body[-1].label == ".":
        stops.insert(0, body.pop())
    if not body or body[-1].leaves()[-1].label in {":", "."}:
        return
    node = Tree(tree.label, trimmed(body) or tuple(body))
    asked = any("?" in stop.word for stop in stops) or tree.label in {"SBARQ", "SQ"}
    if asked or node.leaves()[0].plain == "name":
        results = _question_rewrites(node)
    else:
        results, stops = _after_dateline(node), stops or [_FULL_STOP]
    for result in results:
        whole = phrase(result.tree.label, *result.tree.children, *stops)
        if is_cohesive(tree.leaves(), whole.leaves()):
            yield replace(result, tree=whole)


def _question_rewrites(node: Tree) -> Iterator[Rewrite]:
    yield from (Rewrite(tree, False, (name,)) for name, tree in rewrite_question(node))
    yield from _apply(_IN_PHRASES, node)


def _after_dateline(node: Tree) -> Iterator[Rewrite]:
    if not (found := split_dateline(node)):
        yield from _rewrites(node)
        return
    dateline, story = found
    for inner in _rewrites(story):
        flat = labels(inner.tree.children) == "NP VP"
        parts = inner.tree.children if flat else (inner.tree,)
        yield replace(inner, tree=phrase("S", *dateline, *parts))


def _rewrites(node: Tree) -> Iterator[Rewrite]:
    yield from _apply(RULES, node)
    if labels(node.children) in {"S , CC S", "S CC S", "S : S", "S : CC S"}:
        for at in (0, len(node.children) - 1):
            for inner in _apply((_DEFER, _FRONT, _ADVERB, *_VOICE), node.children[at]):
                parts = (*node.children[:at], inner.tree, *node.children[at + 1 :])
                yield replace(inner, tree=phrase(node.label, *parts))


def _apply(rules: tuple[Rule, ...], node: Tree) -> Iterator[Rewrite]:
    results = [(rule, result) for rule in rules for result in rule.apply(node)]
    for rule, result in results:
        yield Rewrite(result, rule.reversible, (rule.name,))
    for rule, result in results:
        for further in _apply(rule.then, result):
            reversible = rule.reversible and further.reversible
            yield Rewrite(further.tree, reversible, (rule.name, *further.rules))
