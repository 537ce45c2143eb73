"""The edits that trade function words, which the parse licenses and no thesaurus lists."""

from collections.abc import Iterator

from advsup.paraphrase.edits import DISCOURSE, Edit
from advsup.paraphrase.lexical import coordination, negation, pointing
from advsup.paraphrase.lexical.discourse import discourse
from advsup.paraphrase.lexical.passage import Passage

CONSTRUCTIONS = frozenset({coordination.RULE, negation.RULE, pointing.RULE, DISCOURSE})


def constructions(passage: Passage) -> Iterator[tuple[int, Edit]]:
    """Each edit with its rank. Discourse words come late, as the least telling change."""
    yield from ((0, edit) for edit in negation.negation(passage))
    yield from ((1, edit) for edit in pointing.pointing(passage))
    yield from enumerate(coordination.coordination(passage), 1)
    yield from enumerate(discourse(passage), 3)
