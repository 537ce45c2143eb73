"""The structural checks, which need only the two parses."""

from advsup.validity.structure import grammar, links, order, roles, small_words, spelling, wording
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
    order.fronted_phrase,
    order.fronted_aside,
    order.unclosed_aside,
    order.swapped_events,
    grammar.stranded_copula,
    grammar.slips,
    grammar.new_subjects,
    grammar.lost_subjects,
    grammar.early_pronouns,
    small_words.added_words,
    small_words.dropped_words,
)


def structural_fault(pair: Comparison) -> str | None:
    return next(filter(None, (check(pair) for check in _CHECKS)), None)
