"""Rules on two clauses of equal rank."""

from advsup.syntax.rules.clause import AND, Clause, labels, phrase
from advsup.syntax.tree import Tree


def two_conjuncts(node: Tree) -> tuple[Tree, Tree, Tree] | None:
    """A phrase read as `X and Y`. Of `A, B and C`, X is `A and B`."""
    parts = tuple(part for part in node.children if part.label not in {",", ":"})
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
