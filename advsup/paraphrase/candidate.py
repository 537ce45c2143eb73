"""The one record of a paraphrase, from the paraphraser that made it to the run folder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from advsup.paraphrase.steps import Step

_ALWAYS_STORED = {"template", "prediction", "verified", "reason", "judge", "kind"}


@dataclass
class Candidate:
    """`text` is exactly what the model sees. An attack fills in the fields from `bleu` on."""

    text: str
    # The template that was asked for, if the paraphraser follows one.
    template: str | None = None
    steps: tuple[Step, ...] = ()
    # Every paraphraser that took part, as in "rules+lexical".
    paraphraser: str = "sup"
    # A failure saved by an earlier run. It passes no filter, and keeps that run's verdict.
    replayed: bool | None = None
    # Of a saved failure on a pair: the other text, beside which alone it is tried again.
    context: str | None = None
    bleu: float = 0.0
    # syntactic, lexical, both or discourse.
    kind: str | None = None
    # In a search: its place among the example's queries, from 1.
    query: int | None = None
    # The model's answer, the probability that it gave that answer, and the goal's verdict on it.
    prediction: str | None = None
    confidence: float | None = None
    flipped: bool = False
    # Where the model gives a set of labels: how a flip changed it.
    gained: list[str] | None = None
    lost: list[str] | None = None
    # The check's verdict, score and reason. It runs only on flips.
    verified: bool | None = None
    score: float | None = None
    reason: str | None = None
    # Of a verified flip: its cause, and what is left of it once its needless edits are undone.
    cause: str | None = None
    smallest: str | None = None
    # The judge's label, if it saw this text.
    judge: str | None = None
    # In a search: judged because it is verified, outside the random sample of all flips.
    beyond_sample: bool | None = None

    @classmethod
    def of(cls, text: str, steps: Sequence[Step], template: str | None = None) -> Candidate:
        names = "+".join(dict.fromkeys(step.paraphraser for step in steps))
        return cls(text, template, tuple(steps), names)

    @classmethod
    def from_json(cls, record: dict[str, Any], expected: str | None) -> Candidate:
        """A later release may add fields. An earlier one stored no steps and no goal's verdict:
        its flips are the answers other than the `expected` one."""
        known = {name: record[name] for name in _FIELDS if name in record}
        known["steps"] = tuple(map(Step.from_json, record.get("steps", ())))
        return cls(**{"flipped": record["prediction"] != expected} | known)

    def to_json(self) -> dict[str, Any]:
        record = vars(self) | {"steps": [step.to_json() for step in self.steps]}
        return {key: it for key, it in record.items() if it is not None or key in _ALWAYS_STORED}


_FIELDS = [field.name for field in fields(Candidate)]
