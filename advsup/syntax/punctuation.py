"""One set of tags for punctuation, on which the treebanks disagree."""

from advsup.syntax.tree import Tree
from advsup.text.sentences import is_stop

_TAGS = {
    ",": ",",
    **dict.fromkeys([";", ":", "--", "—", "–", "...", "…"], ":"),
    **dict.fromkeys("([{", "-LRB-"),
    **dict.fromkeys(")]}", "-RRB-"),
    **dict.fromkeys(["``", "“", "‘"], "``"),
    **dict.fromkeys(["''", "”"], "''"),
}


def retag_punctuation(tree: Tree) -> Tree:
    """Tag marks as the Penn Treebank does, so that `S : S .` names one template everywhere."""
    quotes = 0

    def visit(node: Tree) -> Tree:
        nonlocal quotes
        if node.children:
            return Tree(node.label, tuple(map(visit, node.children)))
        tag = _TAGS.get(node.word, node.label)
        if node.word == '"':
            quotes += 1
            tag = "``" if quotes % 2 else "''"
        elif is_stop(node.word):
            tag = "."
        elif node.word == "-" and tag != "HYPH":
            tag = ":"
        return Tree(tag, word=node.word, index=node.index)

    tree = visit(tree)
    *body, last = tree.children
    if body and last.word in {"...", "…"}:
        return Tree(tree.label, (*body, Tree(".", word=last.word, index=last.index)))
    return tree
