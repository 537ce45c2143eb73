"""What an attack needs from a model."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Prediction:
    """`confidence` is for a model that gives one number with its label, and no other scores."""

    label: str
    scores: Mapping[str, float] | None = None
    confidence: float | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        for score in (*(self.scores or {}).values(), self.confidence or 0):
            if not math.isfinite(score):
                kind = "NaN" if math.isnan(score) else "infinite"
                raise ValueError(f"it returned a score that is {kind}")

    @classmethod
    def best_of(cls, labels: Iterable[Any], scores: Iterable[Any]) -> "Prediction":
        named = {str(label): float(score) for label, score in zip(labels, scores, strict=True)}
        return cls(max(named, key=named.__getitem__), named)


@runtime_checkable
class Classifier(Protocol):
    """Texts in, one prediction for each out. A text's answer does not depend on its batch.

    A classifier that needs the rest of a row also has a non-empty attribute `columns`, with the
    names of those that it reads. It is called as `predict(texts, rows)`, where `rows[i]` is the
    row of the data that `texts[i]` came from, or as `predict(texts)` if the data has no rows.
    """

    @property
    def name(self) -> str:
        """Says which model this is in a run's settings."""

    @property
    def labels(self) -> Sequence[str] | None:
        """Give every label that the model can answer with, where that is known."""

    def predict(self, texts: Sequence[str]) -> list[Prediction]: ...
