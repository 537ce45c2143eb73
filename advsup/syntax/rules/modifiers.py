"""Rules that move a modifier to the other side of the word that it describes."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.building import build, copula
from advsup.syntax.rules.clause import at_first_phrase, labels, phrase, rewrite_first
from advsup.syntax.tree import Tree

_MEASURES = {"quality", "size", "design", "speed", "price", "layout"}
_MEASURED = {"sound", "picture", "photo", "image", "audio", "video", "screen", "menu", "signal"}


def postpone_adjective(node: Tree) -> Iterator[Tree]:
    """It has a very sturdy case -> It has a case that is very sturdy."""
    if not node.holds({"VBD"}) and (changed := rewrite_first(node, _postpone)):
        yield changed


def _postpone(node: Tree, parent: Tree) -> Tree | None:
    if node.label != "NP" or parent.label not in {"VP", "PP"} or parent.children[-1] is not node:
        return None
    if len(node.children) < 3 or node.children[0].plain not in {"a", "an"}:
        return None
    article, quality, *nouns = node.children
    if quality.lower_words()[-1] not in lexicon.QUALITIES or quality.holds({"CC", ","}):
        return None
    if any(noun.label != "NN" for noun in nouns) or nouns[-1].plain in lexicon.IN_SET_PHRASES:
        return None
    if (nouns[0].plain[0] in "aeiou") != (article.plain == "an"):
        article = build("(DT a)" if article.plain == "an" else "(DT an)")
    if nouns[0].plain.startswith(("u", "h", "mp", "lcd", "one")):
        return None  # the spelling does not tell "a" from "an"
    quality = phrase("ADJP", quality) if quality.is_leaf else quality
    relative = build("(SBAR (WHNP (WDT that)) (S (VP (# 0) (# 1))))", copula(), quality)
    return phrase("NP", phrase("NP", article, *nouns), relative)


@at_first_phrase
def open_compound(node: Tree, parent: Tree) -> Tree | None:
    """the sound quality -> the quality of the sound."""
    if node.label != "NP" or parent.label == "NP" or labels(node.children) != "DT NN NN":
        return None
    the, thing, measure = node.children
    if the.plain == "the" and thing.plain in _MEASURED and measure.plain in _MEASURES:
        pattern = "(NP (NP (# 0) (# 1)) (PP (IN of) (NP (DT the) (# 2))))"
        return build(pattern, the, measure, thing)
    return None


@at_first_phrase
def move_manner(node: Tree, parent: Tree) -> Tree | None:
    """It finds songs quickly -> It quickly finds songs; and back."""
    if node.label != "VP" or parent.label != "VP" or parent.mentions(lexicon.NEGATIONS):
        return None
    kinds, parts = labels(node.children), node.children
    if kinds in {"VB NP ADVP", "VBN ADVP", "VBN NP ADVP"} and parts[-1].text in lexicon.MANNERS:
        return phrase("VP", parts[-1], *parts[:-1])
    if kinds in {"ADVP VB NP", "ADVP VBN"} and parts[0].text in lexicon.MANNERS:
        return None if node.holds({"SBAR", "S"}) else phrase("VP", *parts[1:], parts[0])
    return None
