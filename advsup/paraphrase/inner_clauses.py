"""Clauses below the top level, taken out as sentences and put back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from advsup.syntax.template import Template
from advsup.syntax.tree import Tree

_FEWEST_WORDS = 3
_MOST_CLAUSES = 4
_FINITE_TAGS = frozenset({"VBZ", "VBP", "VBD", "MD"})


@dataclass(frozen=True)
class Clause:
    """`tree` is a sentence of its own, made of the whole one's leaves from `start` to `end`."""

    tree: Tree
    start: int
    end: int

    def put_back(self, whole: Tree, rewritten: Sequence[Tree]) -> list[Tree]:
        """The whole sentence's leaves, with a rewrite of `tree` in the clause's place."""
        inside = [
            leaf if leaf.index is None else replace(leaf, index=leaf.index + self.start)
            for leaf in rewritten
            if leaf.index != self.end - self.start and (leaf.index is not None or leaf.word != ".")
        ]
        leaves = whole.leaves()
        return [*leaves[: self.start], *inside, *leaves[self.end :]]


def fits_inside(template: Template) -> bool:
    """Only a single full clause: a fragment or two joined ones would change the scope."""
    return template.top == "S" and "NP" in template.children and "VP" in template.children


def can_go_back(template: Template, rewritten: Sequence[Tree]) -> bool:
    """A new opening, such as "as for" or a cleft's "it is", belongs at the top of a sentence."""
    return fits_inside(template) and rewritten[0].index is not None


def inner_clauses(whole: Tree) -> list[Clause]:
    clauses = []
    for node, start in _full_clauses(whole, 0):
        sentence = Tree("S", (*node.children, Tree(".", word="."))).numbered()
        clauses.append(Clause(sentence, start, start + len(node.leaves())))
    return clauses[:_MOST_CLAUSES]


def _full_clauses(parent: Tree, start: int) -> Iterator[tuple[Tree, int]]:
    # A relative clause or an indirect question has a gap, and is no sentence without its filler.
    if any(child.label.startswith("WH") for child in parent.children):
        return
    for child in parent.children:
        if _is_full_clause(child):
            yield child, start
        yield from _full_clauses(child, start)
        start += len(child.leaves())


def _is_full_clause(node: Tree) -> bool:
    leaves = node.leaves()
    return (
        fits_inside(Template.of(node))
        and len(leaves) >= _FEWEST_WORDS
        and all(leaf.label != "." for leaf in leaves)
        and any(
            verb.label in _FINITE_TAGS or verb.label == "VP"
            for phrase in node.children
            if phrase.label == "VP"
            for verb in phrase.children[:1]
        )
    )
