"""What a search of the training rows gives a model to learn from."""

from collections.abc import Sequence
from dataclasses import replace

from advsup.attacks.protocol import Checking
from advsup.attacks.search.attack import Search
from advsup.data.examples import Example
from advsup.retraining.augmented_file import Added
from advsup.victims.querying import Victim

DEFAULT_ROWS = 2000
MOST_QUERIES = 100
_PARAPHRASES_PER_ROW = 2


def searched_rows(
    examples: Sequence[Example], search: Search, victim: Victim, check: Checking, verified: bool
) -> list[Added]:
    """A row's verified flips, and then its nearest misses: a model seldom fails on its own rows.

    With `verified`, the misses must pass the check too.
    """
    outcomes = replace(search, budget=min(search.budget, MOST_QUERIES)).attack(
        examples, victim, check
    )
    added = []
    for example, outcome in zip(examples, outcomes, strict=True):
        misses = [one for one in outcome.paraphrases if one.prediction == outcome.expected]
        hardest = [*outcome.verified_flips, *misses][:_PARAPHRASES_PER_ROW]
        added += [(Added(example, one.text, one.template), one.verified) for one in hardest]
    unchecked = [(one.source.text, one.text) for one, passed in added if verified and not passed]
    verdicts = dict(zip(unchecked, check(unchecked), strict=True))
    return [
        one
        for one, passed in added
        if passed or not verified or verdicts[one.source.text, one.text].accepted
    ]
