"""One set of tags for punctuation, on which the treebanks disagree."""

from advsup.syntax.tree import Tree
from advsup.text.sentences import is_stop

_ELLIPSES = ("...", "…")
_OPENERS = {"''": "``", "-RRB-": "-LRB-"}
_TAGS = {
    ",": ",",
    **dict.fromkeys([";", ":", "--", "—", "–", *_ELLIPSES], ":"),
    **dict.fromkeys("([{", "-LRB-"),
    **dict.fromkeys(")]}", "-RRB-"),
    **dict.fromkeys(["``", "“", "‘"], "``"),
    **dict.fromkeys(["''", "”"], "''"),
}


def tidy_punctuation(tree: Tree) -> Tree:
    """Tag marks as the Penn Treebank does, so that `S : S .` names one template everywhere.

    Quotes and brackets close in the phrase where they open, and a final ellipsis is a stop.
    """
    open_quotes: set[str] = set()
    previous = ""

    def visit(node: Tree) -> Tree:
        nonlocal previous
        if node.children:
            return Tree(node.label, _fold_marks([visit(child) for child in node.children]))
        tag = _TAGS.get(node.word, node.label)
        possessive = tag == "POS" and previous.endswith(("s", "z")) and "'" not in open_quotes
        if node.word == '"' or (node.word == "'" and not possessive):
            open_quotes.symmetric_difference_update(node.word)
            tag = "``" if node.word in open_quotes else "''"
        elif is_stop(node.word):
            tag = "."
        elif node.word == "-" and tag != "HYPH":
            tag = ":"
        previous = node.word
        return Tree(tag, word=node.word, index=node.index)

    *body, last = visit(tree).children
    if body and last.word in _ELLIPSES:
        last = Tree(".", word=last.word, index=last.index)
    return Tree(tree.label, (*body, last))


def _fold_marks(nodes: list[Tree]) -> tuple[Tree, ...]:
    """Put a closing quote or bracket in the phrase that it closes."""
    folded: list[Tree] = []
    for node in nodes:
        opener = _OPENERS.get(node.label)
        if opener and folded and (closed := _close(folded[-1], opener, node)):
            folded[-1] = closed
        elif len(folded) > 1 and folded[-2].label == opener and _can_enclose(opener, folded):
            mark, inside = folded[-2:]
            folded[-2:] = [Tree(inside.label, (mark, *inside.children, node))]
        else:
            folded.append(node)
    return tuple(folded)


def _can_enclose(opener: str | None, folded: list[Tree]) -> bool:
    """Brackets later in a phrase set off an aside; at its start, they mark an editor's words."""
    return bool(folded[-1].children) and (opener == "``" or len(folded) == 2)


def _close(node: Tree, opener: str, closer: Tree) -> Tree | None:
    """Put `closer` beside an unclosed `opener` on the node's right edge, if there is one."""
    if node.is_leaf:
        return None
    if closed := _close(node.children[-1], opener, closer):
        return Tree(node.label, (*node.children[:-1], closed))
    tags = [leaf.label for leaf in node.leaves()]
    if tags.count(opener) > tags.count(closer.label):
        return Tree(node.label, (*node.children, closer))
    return None
