"""The "Paris (Reuters) -" that opens a news story, and that no rule may move."""

from advsup.syntax.rules.clause import labels, phrase
from advsup.syntax.tree import Tree

_DASHES = {"-", "--", "—"}
_LONGEST = 9


def split_dateline(node: Tree) -> tuple[tuple[Tree, ...], Tree] | None:
    """Split a dateline and its dash from the story, however the parser attached them."""
    leaves = node.leaves()
    marks = [at for at, leaf in enumerate(leaves[:_LONGEST]) if leaf.word in _DASHES]
    if not marks or marks[0] == 0 or marks[-1] + 3 > len(leaves):
        return None
    end = marks[-1]
    if any(leaf.label.startswith(("VB", "MD", "PRP", "DT")) for leaf in leaves[:end]):
        return None
    story = _without_first(node, end + 1)
    if not story:
        return None
    parts = story.children
    whole = parts[0] if labels(parts) == "S" else phrase("S", *parts)
    dash = Tree(":", word=leaves[end].word, index=leaves[end].index)
    return (phrase("NP", *leaves[:end]), dash), whole


def _without_first(node: Tree, count: int) -> Tree | None:
    if count <= 0:
        return node
    kept = []
    for child in node.children:
        if rest := _without_first(child, count):
            kept.append(rest)
        count -= len(child.leaves())
    if len(kept) == 1 and kept[0].label == node.label:
        return kept[0]
    return phrase(node.label, *kept) if kept else None
