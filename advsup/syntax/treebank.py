"""Treebank files, brought to one set of conventions."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from advsup.errors import AdvsupError
from advsup.files import read_lines
from advsup.syntax.tree import Tree, read_tree

_ROOTS = {"", "ROOT", "TOP"}
_MOST_LINES_IN_A_TREE = 1000
_MARKUP = {"-NONE-", "CODE", "SU"}
# CRAFT and MASC wrap a sentence in a node that names its place in the document.
_DOCUMENT_PARTS = {"HEADING", "TITLE", "CAPTION", "CIT"}
_BRACKET_TAGS = dict.fromkeys("([{", "-LRB-") | dict.fromkeys(")]}", "-RRB-")
_FUNCTION_TAGS = re.compile(r"(?<=[^-=|])[-=|].+")


def read_treebank(path: Path) -> Iterator[Tree]:
    return read_trees(read_lines(path), path)


def read_trees(lines: Iterable[str], path: Path) -> Iterator[Tree]:
    """A tree may take one line or several. `path` is for messages."""
    for number, text in enumerate(_balanced(lines), 1):
        try:
            tree = normalise(read_tree(text))
        except (ValueError, RecursionError) as error:
            raise AdvsupError(
                f"{path}, tree {number}: {error}. Each tree must be bracketed and start a line."
            ) from error
        if tree:
            yield tree


def _balanced(lines: Iterable[str]) -> Iterator[str]:
    waiting: list[str] = []
    depth = 0
    for line in lines:
        waiting.append(line)
        depth += line.count("(") - line.count(")")
        if depth <= 0 or len(waiting) > _MOST_LINES_IN_A_TREE:
            yield " ".join(waiting)
            waiting, depth = [], 0
    if waiting:
        yield " ".join(waiting)


def normalise(tree: Tree) -> Tree | None:
    """Drop the root, traces, markup and function tags; attach final punctuation at the top."""
    tops = _clean(tree)
    if not tops:
        return None
    phrases = [top for top in tops if not top.is_leaf]
    if len(phrases) == 1:
        at = tops.index(phrases[0])
        top = Tree(phrases[0].label, (*tops[:at], *phrases[0].children, *tops[at + 1 :]))
    else:
        top = Tree("FRAG", tuple(tops))
    return _lift_final_stop(top).numbered()


def _clean(node: Tree) -> list[Tree]:
    label = node.label if node.label.startswith("-") else _FUNCTION_TAGS.sub("", node.label)
    if node.is_leaf:
        word = html.unescape(node.word).replace("RSQUO", "'")
        label = _BRACKET_TAGS.get(word, label)
        return [Tree(label, word=word)] if word and label not in _MARKUP else []
    if label == "SU":
        return []
    children = [kept for child in node.children for kept in _clean(child)]
    if not children or label in _ROOTS | _DOCUMENT_PARTS | _MARKUP:
        return children
    if len(children) == 1 and children[0].label == label and not children[0].is_leaf:
        return children
    return [Tree(label, tuple(children))]


def _lift_final_stop(node: Tree) -> Tree:
    *rest, last = node.children
    if last.is_leaf:
        return node
    last = _lift_final_stop(last)
    if last.children[-1].label != "." or len(last.children) == 1:
        return Tree(node.label, (*rest, last))
    return Tree(node.label, (*rest, Tree(last.label, last.children[:-1]), last.children[-1]))


def join_hyphens(node: Tree) -> Tree:
    """Make `well - made` one word, as our tokeniser does and the treebanks do not."""
    if node.is_leaf:
        return node
    children: list[Tree] = []
    for child in map(join_hyphens, node.children):
        children.append(child)
        left, hyphen, right = ([node] * 2 + children)[-3:]
        if hyphen.label == "HYPH" and hyphen.word == "-" and left.is_leaf and right.is_leaf:
            tag = right.label if right.label.startswith(("NN", "CD")) else "JJ"
            children[-3:] = [Tree(tag, word=f"{left.word}-{right.word}")]
    if node.label == "NP":
        children = [_unwrap_modifier(child) for child in children]
    return Tree(node.label, tuple(children))


def _unwrap_modifier(node: Tree) -> Tree:
    if node.label in {"NML", "ADJP", "VP"} and len(node.children) == 1:
        word = node.children[0].word
        if "-" in word:
            return Tree("NNP" if node.children[0].label == "NNP" else "JJ", word=word)
    return node
