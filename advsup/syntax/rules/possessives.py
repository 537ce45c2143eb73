"""The rule between the two genitives."""

from advsup.english import lexicon
from advsup.syntax.rules.clause import at_first_phrase, head_noun, labels, new_word, phrase
from advsup.syntax.tree import Tree


def _is_a_work(words: list[str]) -> bool:
    return len(words) == 2 and words[0] in {"the", "this"} and words[1] in lexicon.WORKS


def _can_own(owner: list[Tree], owned: tuple[Tree, ...]) -> bool:
    if _is_a_work([leaf.plain for leaf in owner]):
        return True
    named = all(leaf.label == "NNP" for leaf in owner)
    definite = owner[0].plain in {"the", "this"} and all(
        leaf.label in {"NN", "NNP"} for leaf in owner[1:]
    )
    short = len(owner) <= 3 and owner[-1].label.startswith("NN")
    return short and (named or definite) and owned[-1].plain in lexicon.ATTRIBUTES


def _is_plain_noun(parts: tuple[Tree, ...]) -> bool:
    return parts[-1].label in {"NN", "NNS"} and all(
        part.label.startswith(("NN", "JJ", "VB", "ADJP")) for part in parts
    )


@at_first_phrase
def switch_possessive(node: Tree, parent: Tree) -> Tree | None:
    """the film's closing scenes -> the closing scenes of the film; and back."""
    # Whatever follows the phrase in its parent would seem to describe the other noun.
    if node.label != "NP" or (parent.label == "NP" and parent.children[-1] is not node):
        return None
    first, *rest = node.children
    if first.label != "NP" or not rest:
        return None
    if first.children[-1].label == "POS":
        *owner_words, mark = first.leaves()
        if (
            mark.plain == "'s"
            and owner_words
            and _can_own(owner_words, tuple(rest))
            and _is_plain_noun(tuple(rest))
        ):
            owner = phrase("PP", new_word("IN", "of"), phrase("NP", *first.children[:-1]))
            return phrase("NP", phrase("NP", new_word("DT", "the"), *rest), owner)
    elif labels(rest) == "PP" and first.lower_words()[0] == "the" and len(first.children) > 1:
        of, *owner_words = rest[0].leaves()
        owned = first.children[1:]
        partitive = head_noun(first).plain in lexicon.EMPTY_NOUNS
        can_own = of.plain == "of" and owner_words and _can_own(owner_words, owned)
        if can_own and _is_plain_noun(owned) and not partitive:
            owner = phrase("NP", *rest[0].leaves()[1:], new_word("POS", "'s"))
            return phrase("NP", owner, *owned)
    return None
