"""Tree rules: rewrites of a parse that keep its meaning and its content words."""

from collections.abc import Callable, Iterator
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
from advsup.syntax.rules.clause import labels, phrase, trimmed
from advsup.syntax.rules.datelines import split_dateline
from advsup.syntax.rules.questions import rewrite_question
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree

_FULL_STOP = Tree(".", word=".")


@dataclass(frozen=True)
class Rule:
    apply: Callable[[Tree], Iterator[Tree]]
    # Any real sentence that looks like this rule's output can be turned back into its input.
    reversible: bool = True
    # Rules that may go on from this one's output.
    then: tuple["Rule", ...] = ()

    @property
    def name(self) -> str:
        return self.apply.__name__.replace("_", " ")


_DEFER = Rule(deferring.defer_adjunct)
_FRONT = Rule(fronting.front_adjunct)
_ADVERB = Rule(adverbs.move_adverb)
_SUBORDINATE = Rule(subordination.subordinate, then=(_DEFER,))
_SPLIT = Rule(predicates.split_predicate, then=(Rule(subordination.subordinate),))
_VOICE = (Rule(objects.make_active, reversible=False), Rule(objects.make_passive, reversible=False))
# These work inside a phrase, so they suit any sentence and keep its template.
_IN_PHRASES = tuple(
    Rule(apply, reversible=False)
    for apply in (
        conjuncts.swap_conjuncts,
        possessives.trade_genitive,
        objects.shift_dative,
        objects.move_particle,
        complementisers.trade_that,
        complementisers.reduce_relative,
        relatives.expand_relative,
        modifiers.open_compound,
        modifiers.move_manner,
        times.trade_on,
        complementisers.trade_relative_pronoun,
        modifiers.postpone_adjective,
    )
)
_QUESTION_RULES = (Rule(rewrite_question, reversible=False), *_IN_PHRASES)

# In order of preference, where two give the same template.
RULES = (
    _DEFER,
    _FRONT,
    _ADVERB,
    Rule(deferring.adjunct_after_subject),
    Rule(subordination.coordinate),
    _SUBORDINATE,
    _SPLIT,
    Rule(predicates.merge_clauses),
    Rule(subordination.state_cause, reversible=False),
    Rule(relatives.detach_comment, reversible=False),
    Rule(predicates.coordinate_modifier, reversible=False),
    Rule(fragments.complete_fragment, reversible=False, then=(_SPLIT, _FRONT)),
    Rule(fragments.drop_subject),
    Rule(relatives.promote_relative, reversible=False),
    Rule(focus.move_report),
    Rule(focus.invert_copula),
    Rule(focus.state_then_name, reversible=False),
    Rule(subordination.concede_quality, reversible=False),
    Rule(focus.cleave_object, reversible=False),
    Rule(focus.name_topic, reversible=False),
    Rule(objects.name_object, reversible=False),
    Rule(coordination.trade_semicolon, reversible=False),
    Rule(coordination.swap_clauses, reversible=False),
    Rule(times.front_day, reversible=False),
    *_VOICE,
    Rule(empty_subjects.trade_extraposition, reversible=False),
    Rule(empty_subjects.trade_there, reversible=False),
    *_IN_PHRASES,
    Rule(focus.cleave_subject, reversible=False),
)


@dataclass(frozen=True)
class Rewrite:
    """`rules` names the rules that made it, in their order."""

    tree: Tree
    reversible: bool
    rules: tuple[str, ...]


def rewrite(tree: Tree) -> dict[Template, Rewrite]:
    """The preferred rewrite of a sentence for each template that the rules can reach."""
    found: dict[Template, Rewrite] = {}
    for result in every_rewrite(tree):
        found.setdefault(Template.of(result.tree), result)
    return found


def every_rewrite(tree: Tree) -> Iterator[Rewrite]:
    """All the rules' rewrites of a sentence, in order of preference."""
    body = list(tree.children)
    stops: list[Tree] = []
    while body and body[-1].label == ".":
        stops.insert(0, body.pop())
    if not body or body[-1].leaves()[-1].label in {":", "."}:
        return
    node = Tree(tree.label, trimmed(body) or tuple(body))
    asked = any("?" in stop.word for stop in stops) or tree.label in {"SBARQ", "SQ"}
    if asked or node.leaves()[0].plain == "name":
        results = _apply(_QUESTION_RULES, node)
    else:
        results, stops = _after_dateline(node), stops or [_FULL_STOP]
    for result in results:
        whole = phrase(result.tree.label, *result.tree.children, *stops)
        if is_cohesive(tree.leaves(), whole.leaves()):
            yield replace(result, tree=whole)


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
