"""Rules between full sentences and the fragments that reviews are fond of."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.clause import (
    Clause,
    head_noun,
    is_finite,
    labels,
    new_pronoun,
    new_word,
    phrase,
)
from advsup.syntax.tree import Tree

_INDEFINITE = frozenset(
    {"a", "an", "another", "one of", "just a", "just an", "just another", "yet another", "not a",
     "not an", "quite a", "such a", "the kind", "the sort", "the type", "the best", "the worst",
     "the most", "nothing", "little more", "more of", "simply a"}
)  # fmt: skip


def complete_fragment(node: Tree) -> Iterator[Tree]:
    """A charming book -> It's a charming book.  Delivers laughs -> It delivers laughs."""
    parts = node.children if node.label in {"S", "FRAG"} else (node,)
    it, copula = new_pronoun("it"), new_word("VBZ", "'s")
    if labels(parts) in {"VP", "ADVP VP"}:
        verb = next((leaf for leaf in parts[-1].leaves() if leaf.label != "RB"), node)
        if verb.label in {"VBZ", "MD"} and not _is_inverted(parts[-1]):
            yield phrase("S", it, *parts)
        elif verb.label == "VBN":
            yield phrase("S", it, phrase("VP", copula, *parts))
    elif _describes(parts):
        yield phrase("S", it, phrase("VP", copula, *parts))
    elif parts[0].label == "NP" and _lacks_article(parts[0]) and not node.holds({":"}):
        article = new_word("DT", "an" if node.lower_words()[0][0] in "aeiou" else "a")
        yield phrase("S", it, phrase("VP", copula, _prefixed(parts[0], article), *parts[1:]))


def _lacks_article(noun_phrase: Tree) -> bool:
    """A review may leave out its first article: "Cold, pretentious study of greed"."""
    first, head = noun_phrase.leaves()[0], head_noun(noun_phrase)
    # The spelling of these does not tell "a" from "an".
    unclear = first.plain.startswith(("uni", "use", "eu", "one", "hon", "hour"))
    described = first.label in {"JJ", "RB", "VBN", "VBG"} and first.plain not in lexicon.NEGATIONS
    return described and not unclear and head.plain in lexicon.WORKS - lexicon.MASS_NOUNS


def _prefixed(noun_phrase: Tree, word: Tree) -> Tree:
    first, *rest = noun_phrase.children
    if first.label == "NP":
        return phrase("NP", _prefixed(first, word), *rest)
    return phrase("NP", word, first, *rest)


def _is_inverted(predicate: Tree) -> bool:
    words = predicate.lower_words()
    return len(words) < 2 or (
        words[0] in lexicon.AUXILIARIES and words[1] in {"it", "i", "you", "this", "there"}
    )


def _describes(parts: tuple[Tree, ...]) -> bool:
    """Tell whether the phrases could follow "it is"."""
    has_predicate = any(
        Clause.of(part) or (part.label == "VP" and is_finite(part)) for part in parts
    )
    if has_predicate and not any(part.label == "CC" for part in parts):
        return False
    first = next((part for part in parts if part.label not in {"ADVP", "RB"}), parts[0])
    if first.label in {"UCP", "FRAG"}:
        return _describes(first.children)
    if first.label in {"ADJP", "JJ"}:
        return not first.starts_with(
            {"how", "too bad", "sorry", "glad", "happy", "sure", "hard to say"}
        )
    if first.label != "NP":
        return False
    mass = head_noun(first).text in lexicon.MASS_NOUNS and first.leaves()[0].label != "DT"
    defined = (
        first.lower_words()[0] == "the" and head_noun(first).label == "NN" and first.holds({"PP"})
    )
    return mass or (defined and len(parts) == 1) or first.starts_with(_INDEFINITE)


def drop_subject(node: Tree) -> Iterator[Tree]:
    """It's a charming book -> A charming book.  It delivers laughs -> Delivers laughs."""
    clause = Clause.of(node)
    if not clause or not clause.is_bare or clause.has_empty_subject:
        return
    verb, *rest = clause.predicate.children
    subject = clause.subject.text
    if verb.plain in {"is", "'s"}:
        single = len(rest) == 1 and not clause.middle and not rest[0].is_leaf
        if subject in {"it", "this"} and single and _describes(tuple(rest)):
            yield rest[0]
    elif (
        subject == "it"
        and clause.verb.label == "VBZ"
        and rest
        and clause.verb.plain not in lexicon.FINITE_BE
    ):
        yield phrase("S", *clause.middle, clause.predicate)
