"""How well a parser matches a treebank."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from advsup.syntax.punctuation import tidy_punctuation
from advsup.syntax.template import Template
from advsup.syntax.tree import PUNCTUATION_TAGS, Tree


def score_parses(gold: Sequence[Tree], parsed: Sequence[Tree]) -> dict[str, float]:
    """Return labelled bracket F1 and the share of exact templates, as percentages.

    As in EVALB, the root and punctuation are not counted, and PRT equals ADVP.
    """
    matched = total = exact = 0
    for wanted, found in zip(map(tidy_punctuation, gold), parsed, strict=True):
        counted = (leaf.label not in PUNCTUATION_TAGS for leaf in wanted.leaves())
        positions = list(accumulate(counted, initial=0))
        ours, theirs = _brackets(found, positions), _brackets(wanted, positions)
        matched += (ours & theirs).total()
        total += ours.total() + theirs.total()
        exact += Template.of(wanted) == Template.of(found)
    return {
        "bracket_f1": round(200 * matched / max(total, 1), 2),
        "exact_templates": round(100 * exact / len(gold), 2),
    }


def _brackets(tree: Tree, positions: Sequence[int]) -> Counter[tuple[str, int, int]]:
    return Counter(
        ("ADVP" if label == "PRT" else label, positions[start], positions[end])
        for label, start, end in tree.spans()
        if positions[start] < positions[end]
    )
