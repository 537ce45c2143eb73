"""What an attack needs from a check."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

# The entailment model that the built-in check adapts.
BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
# A batch moves the later digits.
SCORE_DIGITS = 4


@dataclass(frozen=True)
class Verdict:
    """`score` runs from 0 to 1, where the check gives one. A rejection has a `reason`."""

    accepted: bool
    reason: str | None = None
    score: float | None = None


EMPTY = Verdict(False, "one of the texts has no words", 0.0)


@runtime_checkable
class Check(Protocol):
    """Says whether a candidate keeps its source's meaning. It sees no label."""

    # It says which check this is in a run's settings.
    name: str

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """Give a verdict for each (source, candidate)."""
