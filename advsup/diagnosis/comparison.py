"""What became of each example between two runs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from advsup.data.examples import Example
from advsup.runs.records import Outcome

FATES = ("fixed", "new", "remaining", "now_misclassified", "now_right", "changed_answer")


class Standing(NamedTuple):
    """The little that a comparison keeps of an example of the old run."""

    label: str | None
    prediction: str | None
    confidence: float | None
    is_correct: bool
    is_broken: bool


def row_key(row: Example | Outcome) -> int:
    return hash((row.text, row.context, row.label))


def paired(
    old: Iterable[Outcome], new: Iterable[Outcome]
) -> Iterator[tuple[Standing | None, Outcome]]:
    """Give each scored example of `new` with its standing in `old`, if it was scored there.

    They are paired by text and label, so that rows may be added, removed and reordered.
    """
    standings: dict[int, list[Standing]] = defaultdict(list)
    for it in (one for one in old if one.is_scored):
        standing = it.label, it.prediction, it.confidence, it.is_correct, bool(it.verified_flips)
        standings[row_key(it)].append(Standing(*standing))
    repeats: Counter[int] = Counter()
    for outcome in (one for one in new if one.is_scored):
        twins = standings.get(key := row_key(outcome))
        yield (twins[min(repeats[key], len(twins) - 1)] if twins else None), outcome
        repeats[key] += 1


def fates(old: Standing, new: Outcome) -> list[str]:
    """A failure is not fixed by getting its source wrong too."""
    is_broken, is_same = bool(new.verified_flips), old.prediction == new.prediction
    holds = {
        "fixed": old.is_broken and new.is_correct and not is_broken,
        "new": is_broken and not old.is_broken,
        "remaining": is_broken and old.is_broken,
        "now_misclassified": old.is_correct and not new.is_correct,
        "now_right": new.is_correct and not old.is_correct,
        "changed_answer": new.label is None and not is_same,
    }
    return [fate for fate in FATES if holds[fate]]


@dataclass(frozen=True)
class Comparison:
    """`ids` lists the new run's examples by their fate. `counts` are of the shared examples, by
    whether a measure held of the old model and of the new: "right", "broken" or "robust"."""

    ids: dict[str, list[int]]
    counts: Counter[tuple[str, bool, bool]]
    shared: int
    has_labels: bool

    @classmethod
    def of(
        cls, old: Iterable[Outcome], new: Iterable[Outcome], in_both: Collection[int] = ()
    ) -> Self:
        """`in_both` are the ids of new failures that the old model was found to have too."""
        ids: dict[str, list[int]] = {fate: [] for fate in FATES}
        counts: Counter[tuple[str, bool, bool]] = Counter()
        shared, has_labels = 0, False
        for was, outcome in paired(old, new):
            if not was:
                continue
            was = was._replace(is_broken=True) if outcome.id in in_both and was.is_correct else was
            shared, has_labels = shared + 1, has_labels or bool(outcome.label)
            for fate in fates(was, outcome):
                ids[fate].append(outcome.id)
            is_right, is_broken = outcome.is_correct, bool(outcome.verified_flips)
            counts["right", was.is_correct, is_right] += 1
            counts["broken", was.is_broken, is_broken] += 1
            counts["robust", was.is_correct and not was.is_broken, is_right and not is_broken] += 1
        return cls(ids, counts, shared, has_labels)

    def change(self, measure: str) -> dict[str, float]:
        """Give the measure in percent for both models, with McNemar's exact test of the change."""
        from scipy.stats import binomtest

        kept = self.counts[measure, True, True]
        gained, lost = self.counts[measure, False, True], self.counts[measure, True, False]
        p_value = binomtest(gained, gained + lost).pvalue if gained + lost else 1.0
        return {
            "old": round(100 * (kept + lost) / self.shared, 2),
            "new": round(100 * (kept + gained) / self.shared, 2),
            "gained": gained,
            "lost": lost,
            "p_value": float(f"{p_value:.3g}"),
        }
