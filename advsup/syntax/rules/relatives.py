"""Rules that add or remove a relative clause."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.clause import (
    AND,
    Clause,
    head_noun,
    labels,
    new_word,
    phrase,
    rewrite_first,
)
from advsup.syntax.tree import Tree


def _subject_relative(node: Tree) -> tuple[Tree, ...]:
    """Return the predicate of "that works" or "who also works", with its adverb, or nothing."""
    if labels(node.children) != "WHNP S" or node.children[0].text not in lexicon.RELATIVE_PRONOUNS:
        return ()
    said = node.children[1].children
    return said if labels(said) in {"VP", "ADVP VP"} else ()


def promote_relative(node: Tree) -> Iterator[Tree]:
    """It's a film that works -> This film works.  It's Rome that shines -> Rome shines."""
    clause = Clause.of(node)
    if (
        not clause
        or not clause.is_bare
        or clause.middle
        or clause.subject.text not in {"it", "this"}
    ):
        return
    verb, *rest = clause.predicate.children
    parts = rest[0].children if labels(rest) == "NP" else tuple(rest)
    if verb.plain not in {"is", "'s"} or labels(parts) != "NP SBAR":
        return
    noun, said = parts[0], _subject_relative(parts[1])
    if not said or parts[1].children[0].text == "which":
        return
    if labels(noun.children) == "DT NN" and noun.lower_words()[0] in {"a", "an"}:
        if noun.lower_words()[1] in lexicon.WORKS:
            yield phrase("S", phrase("NP", new_word("DT", "this"), noun.children[1]), *said)
    elif clause.subject.text == "it" and all(leaf.label == "NNP" for leaf in noun.leaves()):
        yield phrase("S", noun, *said)


def expand_relative(node: Tree) -> Iterator[Tree]:
    """a story told with care -> a story that is told with care, in the present tense only."""
    if not node.holds({"VBD"}) and (
        expanded := _expand(node, node) or rewrite_first(node, _expand)
    ):
        yield expanded


def _expand(node: Tree, parent: Tree) -> Tree | None:
    if node.label != "NP" or labels(node.children) not in {"NP VP", "NP ADJP"}:
        return None
    noun, modifier = node.children
    verb = next((leaf for leaf in modifier.leaves() if leaf.label != "RB"), modifier)
    number = {"NN": "VBZ", "NNS": "VBP"}.get(head_noun(noun).label)
    describes = verb.label in {"VBN", "JJ"} and verb.plain not in lexicon.NOT_DESCRIPTIONS
    if (
        not number
        or not describes
        or noun.holds({"PP", "JJS", "RBS"})
        or len(modifier.lower_words()) < 3
    ):
        return None
    said = phrase("VP", new_word(number, "is" if number == "VBZ" else "are"), modifier)
    that = phrase("WHNP", new_word("WDT", "that"))
    return phrase("NP", noun, phrase("SBAR", that, phrase("S", said)))


def detach_comment(node: Tree) -> Iterator[Tree]:
    """It drags, which is a pity -> It drags, and that is a pity."""
    clause = Clause.of(node)
    if (
        not clause
        or clause.front
        or clause.back
        or labels(clause.predicate.children[-2:]) != ", SBAR"
    ):
        return
    *kept, comma, comment = clause.predicate.children
    said = comment.children[-1]
    if (
        comment.children[0].text == "which"
        and labels(said.children) == "VP"
        and said.leaves()[0].label == "VBZ"
    ):
        second = phrase("S", phrase("NP", new_word("DT", "that")), *said.children)
        yield phrase("S", clause.tree(predicate=phrase("VP", *kept)), comma, AND, second)
