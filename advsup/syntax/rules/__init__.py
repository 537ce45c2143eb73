"""Tree rules: rewrites of a parse that keep its meaning and its content words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from advsup.syntax.cohesion import is_cohesive
from advsup.syntax.rules import (
    adverbs,
    conjuncts,
    coordination,
    deferring,
    focus,
    fragments,
    fronting,
    possessives,
    predicates,
    relatives,
    subordination,
)
from advsup.syntax.rules.clause import labels, phrase, trimmed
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


_DEFER = Rule(deferring.defer_adjunct)
_FRONT = Rule(fronting.front_adjunct)
_ADVERB = Rule(adverbs.move_adverb)
_SUBORDINATE = Rule(subordination.subordinate, then=(_DEFER,))
_SPLIT = Rule(predicates.split_predicate, then=(Rule(subordination.subordinate),))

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
    Rule(coordination.trade_semicolon, reversible=False),
    Rule(coordination.swap_clauses, reversible=False),
    Rule(conjuncts.swap_conjuncts, reversible=False),
    Rule(possessives.trade_genitive, reversible=False),
    Rule(focus.cleave_subject, reversible=False),
    Rule(relatives.expand_relative, reversible=False),
)


@dataclass(frozen=True)
class Rewrite:
    tree: Tree
    reversible: bool


def rewrite(tree: Tree) -> dict[Template, Rewrite]:
    """The preferred rewrite of a sentence for each template that the rules can reach."""
    *body, stop = tree.children
    if stop.label != ".":
        body, stop = [*body, stop], _FULL_STOP
    if not body or "?" in stop.word or body[-1].leaves()[-1].label in {":", "."}:
        return {}
    found: dict[Template, Rewrite] = {}
    for result in _rewrites(Tree(tree.label, trimmed(body) or tuple(body))):
        whole = phrase(result.tree.label, *result.tree.children, stop)
        if is_cohesive(tree.leaves(), whole.leaves()):
            found.setdefault(Template.of(whole), Rewrite(whole, result.reversible))
    return found


def _rewrites(node: Tree) -> Iterator[Rewrite]:
    yield from _apply(RULES, node)
    if labels(node.children) in {"S , CC S", "S CC S", "S : S", "S : CC S"}:
        for at in (0, len(node.children) - 1):
            for inner in _apply((_DEFER, _FRONT, _ADVERB), node.children[at]):
                parts = (*node.children[:at], inner.tree, *node.children[at + 1 :])
                yield Rewrite(phrase(node.label, *parts), inner.reversible)


def _apply(rules: tuple[Rule, ...], node: Tree) -> Iterator[Rewrite]:
    results = [(rule, result) for rule in rules for result in rule.apply(node)]
    for rule, result in results:
        yield Rewrite(result, rule.reversible)
    for rule, result in results:
        for further in _apply(rule.then, result):
            yield Rewrite(further.tree, rule.reversible and further.reversible)
