"""Rules on two clauses of equal rank."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.clause import AND, COMMA, Clause, labels, new_word, phrase
from advsup.syntax.tree import Tree


def two_conjuncts(node: Tree) -> tuple[Tree, Tree, Tree] | None:
    """Split a phrase into `X`, its link and `Y`. In `A, B and C`, X is `A and B`."""
    parts = tuple(part for part in node.children if part.label not in {",", ":"})
    if labels(parts) == "S S" and parts[1].children[0].text == "so":
        so, *rest = parts[1].children  # the treebanks put it inside the second clause
        parts = (parts[0], *so.leaves(), phrase("S", *rest))
    if labels(parts[-3:]) in {"CC ADVP VP", "CC RB VP"}:
        parts = (*parts[:-2], phrase("VP", parts[-2], *parts[-1].children))
    if len(parts) == 4 and node.children[1].label == "," and parts[2].plain == "and":
        kind = "VP" if labels(parts) == "VP VP CC VP" else node.label
        if kind in {"VP", "ADJP"} and not parts[1].label.startswith(("RB", "ADVP")):
            parts = (phrase(kind, parts[0], AND, parts[1]), *parts[2:])
    if len(parts) == 3 and parts[1].plain in {"and", "but", "yet", "so"}:
        return parts[0], parts[1], parts[2]
    return None


def two_clauses(node: Tree) -> tuple[Clause, Tree, Clause] | None:
    parts = two_conjuncts(node) if node.label == "S" else None
    first, second = (Clause.of(parts[0]), Clause.of(parts[2])) if parts else (None, None)
    return (first, parts[1], second) if parts and first and second else None


def swap_and_with_semicolon(node: Tree) -> Iterator[Tree]:
    """A, and B -> A; B, and back."""
    if (found := two_clauses(node)) and found[1].plain == "and":
        yield phrase("S", found[0].tree(), new_word(":", ";"), found[2].tree())
    elif labels(node.children) == "S : S" and node.children[1].word == ";":
        first, second = Clause.of(node.children[0]), Clause.of(node.children[2])
        # After a denial, a semicolon means "rather".
        if first and second and not first.is_negated and not second.front:
            yield phrase("S", first.tree(), COMMA, AND, second.tree())


def swap_clauses(node: Tree) -> Iterator[Tree]:
    """Swap two standing facts, which hold in either order: "it is short and it soars"."""
    if not (found := two_clauses(node)):
        return
    first, link, second = found
    standing = all(
        part.is_bare and (part.verb.plain in lexicon.FINITE_BE or part.verb.label in {"VBZ", "VBP"})
        for part in (first, second)
    )
    if link.plain == "and" and standing and not second.tree().mentions(lexicon.LEANS_BACK):
        yield phrase("S", second.tree(), COMMA, link, first.tree())
