"""The rule that moves an adjunct to the front of its clause."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.clause import (
    COMMA,
    Clause,
    head_noun,
    inner_clause,
    labels,
    phrase,
    trimmed,
    without_commas,
)
from advsup.syntax.tree import Tree

_SET_IN_COMMAS = {", PP ,", ", SBAR ,", ", ADVP ,", ", S ,"}


def front_adjunct(node: Tree) -> Iterator[Tree]:
    """We waited despite our booking -> Despite our booking, we waited."""
    clause = Clause.of(node)
    if not clause or clause.front:
        return
    if clause.back:
        rest, adjunct = clause.back[:-1], clause.back[-1]
        if not trimmed(rest) and _can_front(adjunct, (clause.predicate, *rest), clause):
            yield clause.tree(front=(adjunct, COMMA), back=())
        return
    if labels(clause.middle) in _SET_IN_COMMAS and not clause.middle[1].starts_with(
        lexicon.STAY_AFTER_NOUN
    ):
        yield clause.tree(front=(clause.middle[1], COMMA), middle=())
    for predicate, adjunct, before in _final_phrases(clause.predicate):
        if _can_front(adjunct, before, clause):
            yield clause.tree(front=(adjunct, COMMA), predicate=predicate)


def _final_phrases(predicate: Tree) -> Iterator[tuple[Tree, Tree, tuple[Tree, ...]]]:
    """Yield the predicate without its last phrase, that phrase, and its left sisters."""
    *before, last = predicate.children
    if not before:
        return
    if last.label == "VP":
        if not any(node.label in {"CC", "VP", "CONJP"} for node in before):
            for shorter, adjunct, sisters in _final_phrases(last):
                yield phrase("VP", *before, shorter), adjunct, sisters
        return
    yield phrase("VP", *trimmed(before)), last, tuple(before)
    # Parsers often hang a phrase such as "at times" on the object that it follows.
    if last.label == "NP" and labels(without_commas(last.children)) == "NP PP":
        *inner, adjunct = last.children
        if adjunct.text in lexicon.FREE_PHRASES or adjunct.starts_with({"despite", "thanks"}):
            yield phrase("VP", *before, inner[0]), adjunct, (*before, *inner)


def _can_front(adjunct: Tree, before: tuple[Tree, ...], clause: Clause) -> bool:
    previous, words = before[-1], adjunct.lower_words()
    if previous.label in {"CC", ":", "RB", "CONJP"} or previous.text in lexicon.FOCUS_ADVERBS:
        return False
    if (
        adjunct.holds({":"})
        or "but" in words
        or previous.text in lexicon.TAKE_QUESTIONS | lexicon.FINITE_BE
    ):
        return False
    after_comma = previous.label == ","
    main_words = set(clause.tree().lower_words()[: -len(words)])
    negated = not main_words.isdisjoint(lexicon.NEGATIONS)
    if negated and not after_comma and words[0] in lexicon.SCOPE_SENSITIVE:
        return False
    nested = phrase("VP", *before).holds({"S", "SBAR"})
    match adjunct.label:
        case "ADVP":
            return adjunct.text in lexicon.SENTENCE_ADVERBS and not negated
        case "S":
            participle = adjunct.leaves()[0].label == "VBG"
            result = words[0] in lexicon.RESULT_PARTICIPLES
            return after_comma and participle and not (result or negated or nested)
        case "SBAR":
            adverbial = adjunct.starts_with(lexicon.SUBORDINATORS) and bool(inner_clause(adjunct))
            return adverbial and (after_comma or not (nested or clause.has_empty_subject))
        case "PP":
            if adjunct.text in lexicon.FREE_PHRASES or adjunct.starts_with(
                lexicon.FREE_PREPOSITIONS
            ):
                return True
            if negated or not main_words.isdisjoint({"too", "enough", "as", "so"}):
                return False
            if after_comma:
                return words[0] in lexicon.FREE_AFTER_COMMA and before[-2].label != "PP"
            return not nested and _is_circumstance(adjunct, before, clause)
    return False


def _is_circumstance(adjunct: Tree, before: tuple[Tree, ...], clause: Clause) -> bool:
    """A circumstance says when, where or how, rather than completing its verb."""
    verb, preposition = before[0].plain, adjunct.lower_words()[0]
    if preposition == "as" and verb in lexicon.JUDGED_AS:
        return all(node.label == "ADVP" for node in before[1:])
    if len(before) < 2 or before[-1].label not in {"NP", "ADJP"} or len(adjunct.lower_words()) < 3:
        return False
    if head_noun(adjunct.children[-1]).text in lexicon.TIME_NOUNS:
        return preposition in {"in", "at", "on", "by", "before"}
    if clause.subject.text == "there":
        return preposition in {"in", "at", "beneath", "behind"}
    if verb in lexicon.FINITE_BE:
        return preposition in {"as", "in", "for"}
    if verb.startswith(lexicon.TAKE_PREPOSITIONS):
        return False
    return preposition in {"with", "without", "by", "through", "in", "like"}
