"""Rough rewrites, which teach SUP what to write when it may not decline a template.

They keep a sentence's content words, but not always its tone or its grammar. So they are no tree
rules: they never teach that a template fits, and an attack never asks for what they teach.
"""

import random

from advsup.sup.rough_rewrites import clauses, contractions, markers
from advsup.syntax.tree import Tree

NEGATION_SPELLINGS = frozenset({"not", "n't"})
ROUGH_WORDS = (*markers.WORDS, *contractions.WORDS, *clauses.WORDS)
# With how often each is tried first. Adding a marker always works, so it is tried least.
_STEPS = {
    markers.drop_marker: 6.0,
    markers.add_marker: 0.7,
    contractions.contract_or_expand: 1.5,
    clauses.sink_adjunct: 3.0,
    clauses.uninvert: 4.0,
    clauses.drop_tag: 8.0,
    clauses.drop_subject: 1.5,
    clauses.add_subject: 4.0,
    clauses.join_clauses: 3.0,
    clauses.drop_i_think: 3.0,
}
_STEPS_FOR_QUESTIONS = _STEPS | {clauses.invert: 20.0, clauses.add_tag: 4.0}


def rough_rewrite(tree: Tree, rng: random.Random) -> Tree | None:
    """Take one step, drawn from those that apply. Leaves keep their indices."""
    *body, stop = tree.children
    stops: tuple[Tree, ...] = (stop,)
    if stop.label != ".":
        body, stops = [*body, stop], ()
    if not body:
        return None
    steps = _STEPS_FOR_QUESTIONS if "?" in stop.word else _STEPS
    for step in sorted(steps, key=lambda one: rng.expovariate(steps[one])):
        if results := list(step(Tree(tree.label, tuple(body)))):
            result = rng.choice(results)
            return Tree(result.label, (*result.children, *stops))
    return None
