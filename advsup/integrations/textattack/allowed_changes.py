"""Applies TextAttack's pre-transformation constraints, written for word swaps, to paraphrases."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from textattack.constraints import PreTransformationConstraint
from textattack.constraints.pre_transformation import (
    MaxModificationRate,
    MaxNumWordsModified,
    StopwordModification,
)
from textattack.shared import AttackedText
from textattack.transformations import Transformation

from advsup.integrations.textattack.columns import changed_positions, column_words


@dataclass(frozen=True)
class AllowedChanges:
    """Holds the positions of `source` whose words may change, and how many changes are left."""

    source: AttackedText
    modifiable: set[int]
    changes_left: float = math.inf

    @classmethod
    def under(
        cls,
        constraints: Iterable[PreTransformationConstraint],
        transformation: Transformation,
        source: AttackedText,
        modifiable: Iterable[int],
    ) -> "AllowedChanges":
        free, most = set(modifiable), math.inf
        for constraint in constraints:
            if isinstance(constraint, StopwordModification):
                # Calling it would protect nothing, as it switches itself off but for word swaps.
                free &= constraint._get_modifiable_indices(source)
            else:
                free &= constraint(source, transformation)
            most = min(most, _most_changes(constraint, source))
        return cls(source, free, most - len(source.attack_attrs["modified_indices"]))

    def open_columns(self) -> list[str]:
        return [
            column
            for column in self.source.column_labels
            if not self.modifiable.isdisjoint(column_words(self.source, column))
        ]

    def allows(self, result: AttackedText, column: str) -> bool:
        """Each run of protected words must come through whole and unchanged. It may move."""
        if len(changed_positions(self.source, result, column)) > self.changes_left:
            return False
        old, new = column_words(self.source, column), list(column_words(result, column).values())
        runs = [
            [old[at] for at in positions]
            for free, positions in groupby(old, self.modifiable.__contains__)
            if not free
        ]
        return all(_count(run, new) >= _count(run, list(old.values())) for run in runs)


def _most_changes(constraint: PreTransformationConstraint, source: AttackedText) -> float:
    """Read a limit that TextAttack checks only before a step, however many words that changes."""
    if isinstance(constraint, MaxNumWordsModified):
        return constraint.max_num_words
    if isinstance(constraint, MaxModificationRate):
        return max(math.ceil(source.num_words * constraint.max_rate), constraint.min_threshold)
    return math.inf


def _count(run: Sequence[str], words: Sequence[str]) -> int:
    return sum(words[at : at + len(run)] == run for at in range(len(words)))
