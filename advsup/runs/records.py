"""The lines of `examples.jsonl`."""

import json
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from advsup.data.examples import Example
from advsup.paraphrase.candidate import Candidate

Status = Literal["failed", "survived", "no_paraphrase", "misclassified", "skipped", "error"]
_OPTIONAL = {"queries", "tried", "unsteady", "confidence", "noise", "context", "context_first"}


@dataclass
class Outcome:
    """What became of one example."""

    id: int
    text: str
    label: str | None
    prediction: str | None
    status: Status
    paraphrases: list[Candidate] = field(default_factory=list)
    # Why the example was skipped, or the error. A verified failure outweighs an error.
    reason: str | None = None
    judge: str | None = None
    # A search stores only its flips and nearest misses. These count all that it asked about:
    # in all, and for each "kind" and "template".
    queries: int | None = None
    tried: dict[str, dict[str, int]] | None = None
    # The model gave another answer when it was asked about the source or a flip again.
    unsteady: bool | None = None
    # The probability that the model gave its answer to the source.
    confidence: float | None = None
    # The noisy spellings that the model answered. Their `paraphraser` is the kind of noise.
    noise: list[Candidate] | None = None
    # As in `Example`.
    context: str | None = None
    context_first: bool | None = None

    @classmethod
    def of(cls, example: Example, status: Status, reason: str | None = None) -> Self:
        """The outcome of an example that the model has not answered."""
        pair: dict[str, Any] = {"context": example.context, "context_first": example.context_first}
        return cls(example.id, example.text, example.label, None, status, reason=reason, **pair)

    @property
    def example(self) -> Example:
        return Example(
            self.id, self.text, self.label, context=self.context, context_first=self.context_first
        )

    @property
    def asked(self) -> int:
        """How many paraphrases the model was asked about."""
        return len(self.paraphrases) if self.queries is None else self.queries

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
    def flips(self) -> list[Candidate]:
        """The paraphrases on which the model failed."""
        return [candidate for candidate in self.paraphrases if candidate.flipped]

    @property
    def verified_flips(self) -> list[Candidate]:
        return [candidate for candidate in self.flips if candidate.verified]

    def conclude(self) -> None:
        """Set the status of an example that was attacked. An error undoes no verified failure."""
        if self.reason and not self.verified_flips:
            self.status, self.paraphrases = "error", []
        elif self.paraphrases:
            self.status = "failed" if self.flips else "survived"

    def to_json(self) -> str:
        record = vars(self) | {"paraphrases": [one.to_json() for one in self.paraphrases]}
        record["noise"] = self.noise and [one.to_json() for one in self.noise]
        return json.dumps({k: v for k, v in record.items() if v is not None or k not in _OPTIONAL})

    @classmethod
    def from_json(cls, line: str) -> Self:
        """A later release may add fields without changing the format's version."""
        record = json.loads(line)
        outcome = cls(**{name: record[name] for name in _FIELDS if name in record})
        tried = record["paraphrases"]
        outcome.paraphrases = [Candidate.from_json(one, outcome.expected) for one in tried]
        if noise := record.get("noise"):
            outcome.noise = [Candidate.from_json(one, outcome.expected) for one in noise]
        return outcome


_FIELDS = [one.name for one in fields(Outcome)]
