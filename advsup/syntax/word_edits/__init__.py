"""Edits of a few words that fit their place in a parsed sentence.

The `lexical` paraphraser makes them, and the validity check recognises the synonyms and the
constructions in any candidate. Each edit comes with a rank, and 0 is the first choice.
"""

from collections.abc import Iterator

from advsup.english.edits import DISCOURSE, Edit
from advsup.syntax.word_edits import coordination, demonstratives, discourse, negation
from advsup.syntax.word_edits.alternations import alternations
from advsup.syntax.word_edits.contractions import contractions
from advsup.syntax.word_edits.passage import Passage
from advsup.syntax.word_edits.synonyms import synonyms

CONSTRUCTIONS = frozenset({coordination.RULE, negation.RULE, demonstratives.RULE, DISCOURSE})


def every_edit(passage: Passage) -> Iterator[tuple[int, Edit]]:
    yield from synonyms(passage)
    yield from ((0, edit) for edit in alternations(passage))
    yield from ((1, edit) for edit in contractions(passage))
    yield from constructions(passage)


def constructions(passage: Passage) -> Iterator[tuple[int, Edit]]:
    """Change function words only. Discourse words rank last, as the least telling change."""
    yield from ((0, edit) for edit in negation.negation(passage))
    yield from ((1, edit) for edit in demonstratives.demonstratives(passage))
    yield from enumerate(coordination.coordination(passage), 1)
    yield from enumerate(discourse.discourse(passage), 3)
