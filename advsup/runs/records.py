"""The lines of `examples.jsonl`."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

Status = Literal["failed", "survived", "no_paraphrase", "misclassified", "skipped", "error"]


@dataclass
class Attempt:
    """A paraphrase, exactly as the model saw it, and what came of it."""

    text: str
    template: str | None
    bleu: float
    prediction: str
    # None where the validity check did not run; it runs only on those that flip the model.
    verified: bool | None = None
    reason: str | None = None
    paraphraser: str = "sup"
    # The judge's label, if it saw this text.
    judge: str | None = None


@dataclass
class Outcome:
    id: int
    text: str
    label: str | None
    prediction: str | None
    status: Status
    paraphrases: list[Attempt] = field(default_factory=list)
    # Why the example was skipped, or the model's error.
    reason: str | None = None
    judge: str | None = None

    @property
    def is_scored(self) -> bool:
        return self.status not in {"skipped", "error"}

    @property
    def is_correct(self) -> bool:
        return self.status in {"failed", "survived", "no_paraphrase"}

    @property
    def expected(self) -> str | None:
        """The right answer to a paraphrase: the label or, without one, the answer to the source."""
        return self.label or self.prediction

    @property
    def flips(self) -> list[Attempt]:
        """The adversarial paraphrases."""
        return [attempt for attempt in self.paraphrases if attempt.prediction != self.expected]

    @property
    def verified_flips(self) -> list[Attempt]:
        return [attempt for attempt in self.flips if attempt.verified]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, line: str) -> Outcome:
        record = json.loads(line)
        record["paraphrases"] = [Attempt(**_known(Attempt, one)) for one in record["paraphrases"]]
        return cls(**_known(cls, record))


def _known(kind: type, record: dict[str, Any]) -> dict[str, Any]:
    """A later release may add fields without changing the format's version."""
    return {one.name: record[one.name] for one in fields(kind) if one.name in record}
