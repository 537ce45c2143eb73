"""Edits that join the same two parts with other words."""

from collections.abc import Iterator

from advsup.english.edits import Edit
from advsup.english.inflection import lemma
from advsup.syntax.rules.clause import labels
from advsup.syntax.tree import Tree
from advsup.syntax.word_edits.passage import Passage
from advsup.syntax.word_edits.site import span_of

RULE = "coordination"
_LINKING = {"be", "'s", "'re", "feel", "seem", "look", "sound", "remain"}
# Under one of these, "and" does not simply add a second claim to the first.
_SCOPING = frozenset(
    """not n't no never neither nor nothing without both either also well too if whether unless
    than as so more less most enough only just once turns alternately equally between""".split()
)
# "nice and warm", "tries and fails": one idea, or one event after another.
_FUSED = {"nice", "good", "plain", "black", "sweet", "try", "go", "come", "sit", "turn", "take"}
_LONGEST_FIRST_PART = 6


def coordination(passage: Passage) -> Iterator[Edit]:
    for at, word in enumerate(passage.words):
        if not passage.is_free(at, at + 1):
            continue
        if word == "and":
            yield from _and(passage, at)
        elif word == "," and _is_between_adjectives(passage, at):
            yield passage.replace(at - 1, at + 1, f"{passage.written(at - 1, at)} and", RULE)
        elif word == "but" and passage.word(at - 1) == "," and _joins_clauses(passage, at):
            tokens = passage.sentence.tokens
            if passage.word(at + 1) != "," and passage.written(at, at + 1) == "but":
                however = f"{passage.written(at - 2, at - 1)}; however,"
                yield Edit(tokens[at - 2].start, tokens[at].end, however, RULE)


def _and(passage: Passage, at: int) -> Iterator[Edit]:
    pair = passage.parent(at)
    start, stop = span_of(pair)
    if _is_between_adjectives(passage, at):
        yield passage.replace(at - 1, at + 1, f"{passage.written(at - 1, at)},", RULE)
        return
    inside = [leaf.label for leaf in pair.leaves()]
    if inside.count("CC") > 1 or "," in inside[: at - start] or not start < at < stop - 1:
        return
    if passage.word(start) == "both" or passage.word(start - 1) == "both":
        start -= passage.word(start) != "both"
        if pair.label == "ADJP" and passage.is_free(start, at) and start + 1 < at:
            yield passage.replace(start, at + 1, passage.written(start + 1, at + 1), RULE)
        return
    if not _adds_a_claim(passage, pair, at):
        return
    yield passage.replace(at, at + 1, "and also", RULE)
    if pair.label == "ADJP":
        yield passage.replace(at, at + 1, "as well as", RULE)
    if at - start <= _LONGEST_FIRST_PART and passage.is_free(start, at):
        first = passage.written(start, at)
        if pair.label == "ADJP":
            yield passage.replace(start, at + 1, f"both {first} and", RULE)
        yield passage.replace(start, at + 1, f"not only {first} but also", RULE)


def _adds_a_claim(passage: Passage, pair: Tree, at: int) -> bool:
    """ "And" adds a claim between two qualities after a linking verb, or two present verbs."""
    start, stop = span_of(pair)
    around = passage.words[: min(stop, at + 3)]
    if not start or not _SCOPING.isdisjoint(around) or "?" in passage.words:
        return False
    if lemma(passage.word(at - 1), passage.tag(at - 1)) in _FUSED:
        return False
    if passage.word(at + 1) in {"then", "yet", "so", "thus", "therefore", "still", "even", ","}:
        return False
    if pair.label == "ADJP":
        verb = lemma(passage.word(start - 1), passage.tag(start - 1))
        # "very smart and funny": the adverb may belong to both.
        shares_adverb = passage.tag(start) == "RB" and passage.tag(at + 1) != "RB"
        return verb in _LINKING and passage.tag(start - 1)[:2] == "VB" and not shares_adverb
    are_present = passage.tag(start) == passage.tag(at + 1) == "VBZ"
    has_be = not {"is", "'s", "has", "does"}.isdisjoint({passage.word(start), passage.word(at + 1)})
    are_phrases = [part.label for part in pair.children] == ["VP", "CC", "VP"] and at > start + 1
    return are_phrases and are_present and not has_be


def _is_between_adjectives(passage: Passage, at: int) -> bool:
    """Match "a smart and funny film" or "a smart, funny film". A plural may be of two sorts."""
    return (
        passage.word(at - 2) in {"a", "an", "this"}
        and [passage.tag(at + step) for step in (-1, 1, 2)] == ["JJ", "JJ", "NN"]
        and passage.word(at - 1) not in _FUSED
        and passage.word(at + 1) not in {"little", "old", "new", "young"}
        and "-" not in passage.word(at + 1)
        and passage.is_free(at - 1, at + 2)
    )


def _joins_clauses(passage: Passage, at: int) -> bool:
    parts = [part for part in passage.tree.children if part.label != "."]
    if labels(parts) != "S , CC S" or parts[2] is not passage.leaves[at]:
        return False
    are_full = all(labels(part.children) == "NP VP" for part in parts[::3])
    correlatives = {"only", "just", "yet", "still", "however", "yes"}
    return are_full and correlatives.isdisjoint(passage.words) and "?" not in passage.words
