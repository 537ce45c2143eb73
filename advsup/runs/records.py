"""The lines of `examples.jsonl`."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Literal

Status = Literal["failed", "survived", "no_paraphrase", "misclassified", "skipped", "error"]
_OPTIONAL = {"query", "beyond_sample", "queries", "tried", "unsteady"}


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
    # syntactic, lexical, both or discourse. None in a run from before kinds were stored.
    kind: str | None = None
    # In a search: its place among the example's queries, from 1.
    query: int | None = None
    # In a search: judged because it is verified, outside the random sample of all flips.
    beyond_sample: bool | None = None


@dataclass
class Outcome:
    id: int
    text: str
    label: str | None
    prediction: str | None
    status: Status
    paraphrases: list[Attempt] = field(default_factory=list)
    # Why the example was skipped, or the error. A verified failure outweighs an error.
    reason: str | None = None
    judge: str | None = None
    # A search stores only its flips and nearest misses. These count all that it asked about:
    # in all, and for each "kind" and "template".
    queries: int | None = None
    tried: dict[str, dict[str, int]] | None = None
    # The model gave another answer when it was asked about the source or a flip again.
    unsteady: bool | None = None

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
    def flips(self) -> list[Attempt]:
        """The adversarial paraphrases."""
        return [attempt for attempt in self.paraphrases if attempt.prediction != self.expected]

    @property
    def verified_flips(self) -> list[Attempt]:
        return [attempt for attempt in self.flips if attempt.verified]

    def to_json(self) -> str:
        return json.dumps(self, default=_without_unused)

    @classmethod
    def from_json(cls, line: str) -> Outcome:
        record = json.loads(line)
        record["paraphrases"] = [Attempt(**_known(Attempt, one)) for one in record["paraphrases"]]
        return cls(**_known(cls, record))


def _without_unused(record: Outcome | Attempt) -> dict[str, Any]:
    values = ((name, getattr(record, name)) for name in _names(type(record)))
    return {name: value for name, value in values if value is not None or name not in _OPTIONAL}


def _known(kind: type, record: dict[str, Any]) -> dict[str, Any]:
    """A later release may add fields without changing the format's version."""
    return {name: record[name] for name in _names(kind) if name in record}


_names: Callable[[type], list[str]] = cache(lambda kind: [one.name for one in fields(kind)])
