"""The structural checks, which need only the two parses."""

from advsup.validity.structure import grammar, links, order, wording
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
    grammar.persons,
    grammar.inflections,
    order.roles,
    order.torn_phrases,
)


def structural_fault(pair: Comparison) -> str | None:
    return next(filter(None, (check(pair) for check in _CHECKS)), None)
