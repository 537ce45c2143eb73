"""How far raters agree."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from typing import TypedDict


class Agreement(TypedDict):
    """`observed` is the percentage of pairs of answers that are the same."""

    measure: str
    value: float | None
    observed: float | None


def agreement(rows: Sequence[Sequence[str]], order: Sequence[str] | None = None) -> Agreement:
    """Compute Krippendorff's alpha over the rows' answers. With an `order`, it is ordinal.

    Unlike Fleiss' kappa, it allows for rows that a rater left blank. It is undefined where no
    row has two answers, or where every answer is the same.
    """
    measure = "Krippendorff's alpha" + (" (ordinal)" if order else "")
    shared = [row for row in rows if len(row) > 1]
    totals = Counter(answer for row in shared for answer in row)
    if not totals:
        return Agreement(measure=measure, value=None, observed=None)
    # The weights make every answer count once, however many others its row has.
    pairs = [(a, b, 1 / (len(row) - 1)) for row in shared for a, b in permutations(row, 2)]

    def distance(a: str, b: str) -> float:
        if not order:
            return a != b
        low, high = sorted((order.index(a), order.index(b)))
        between = sum(totals[answer] for answer in order[low : high + 1])
        return (between - (totals[a] + totals[b]) / 2) ** 2

    found = sum(weight * distance(a, b) for a, b, weight in pairs)
    by_chance = sum(totals[a] * totals[b] * distance(a, b) for a, b in permutations(totals, 2))
    value = round(1 - (totals.total() - 1) * found / by_chance, 3) if by_chance else None
    same = sum(weight for a, b, weight in pairs if a == b)
    return Agreement(measure=measure, value=value, observed=round(100 * same / totals.total(), 2))
