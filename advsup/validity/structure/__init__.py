"""The structural checks, which need only the two parses."""

from advsup.validity.structure import (
    adverbs,
    conjuncts,
    emphasis,
    fronting,
    grammar,
    links,
    order,
    punctuation,
    references,
    roles,
    small_words,
    spelling,
    wording,
)
from advsup.validity.structure.reading import Comparison

# The first to object gives the reason, so the most specific come first.
_CHECKS = (
    wording.sentence_type,
    wording.negation,
    wording.numbers,
    wording.names,
    wording.quantifiers,
    links.links,
    wording.modality,
    wording.content,
    spelling.misspellings,
    grammar.persons,
    grammar.inflections,
    roles.roles,
    order.torn_phrases,
    fronting.fronted_phrase,
    fronting.inner_fronting,
    fronting.fronted_aside,
    fronting.lost_opener,
    fronting.unopened_aside,
    fronting.unclosed_aside,
    adverbs.detached_adverbs,
    adverbs.adverb_after_verb,
    adverbs.moved_interjection,
    order.swapped_events,
    conjuncts.swapped_conjuncts,
    conjuncts.split_conjuncts,
    conjuncts.crossed_link,
    conjuncts.broken_correlative,
    grammar.stranded_copula,
    grammar.slips,
    grammar.new_subjects,
    grammar.lost_subjects,
    grammar.bare_predicates,
    references.early_pronouns,
    references.early_echoes,
    small_words.added_words,
    small_words.dropped_words,
    emphasis.emphasis,
    emphasis.which_for_people,
    punctuation.stray_marks,
    punctuation.half_set_off,
    adverbs.comment_adverbs,
)


def structural_fault(pair: Comparison) -> str | None:
    return next(filter(None, (check(pair) for check in _CHECKS)), None)
