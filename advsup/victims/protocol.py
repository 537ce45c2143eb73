"""What an attack needs from a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable


@dataclass(frozen=True)
class Prediction:
    label: str
    scores: Mapping[str, float] | None = None


@runtime_checkable
class Classifier(Protocol):
    @property
    def name(self) -> str:
        """Says which model this is in a run's settings."""

    @property
    def labels(self) -> Sequence[str] | None:
        """Every label that the model can give, where that is known."""

    def predict(self, texts: Sequence[str]) -> list[Prediction]: ...
