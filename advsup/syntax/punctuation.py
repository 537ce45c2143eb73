"""One set of tags for punctuation, on which the treebanks disagree."""

from advsup.syntax.tree import Tree
from advsup.text.sentences import is_stop

_ELLIPSES = ("...", "…")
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

    Quotes around a phrase go inside it, and a final ellipsis counts as a full stop.
    """
    open_quotes: set[str] = set()
    previous = ""

    def visit(node: Tree) -> Tree:
        nonlocal previous
        if node.children:
            return Tree(node.label, _fold_quotes([visit(child) for child in node.children]))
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


def _fold_quotes(nodes: list[Tree]) -> tuple[Tree, ...]:
    folded: list[Tree] = []
    for node in nodes:
        quoted = len(folded) > 1 and (folded[-2].label, node.label) == ("``", "''")
        if quoted and folded[-1].children:
            opener, inside = folded[-2:]
            folded[-2:] = [Tree(inside.label, (opener, *inside.children, node))]
        else:
            folded.append(node)
    return tuple(folded)
