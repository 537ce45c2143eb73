"""A run's failures, as a file to replay and as lines to read."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from advsup.paraphrase.saved_failures import FAILURES_FILE, FAILURES_FORMAT
from advsup.runs.lines import write_lines
from advsup.runs.records import Outcome
from advsup.text.printable import printable

_MOST_LABELS_REPEATED = 20


def write_failures(folder: Path, outcomes: Iterable[Outcome], labels: Sequence[str]) -> None:
    """Each line stands alone, so that files can be joined and lines deleted.

    A long list of labels is on the first line only, so that the file's size stays linear.
    """
    flips = ((outcome, flip) for outcome in outcomes for flip in outcome.flips)
    records = (
        {
            "format": FAILURES_FORMAT,
            "id": outcome.id,
            "source": outcome.text,
            **_pair(outcome),
            "paraphrase": flip.text,
            "label": outcome.expected,
            "prediction": flip.prediction,
            **({} if flip.gained is None else {"gained": flip.gained, "lost": flip.lost}),
            "verified": flip.verified,
            "reason": flip.reason,
            "template": flip.template,
            "steps": [step.name for step in flip.steps],
            "cause": flip.cause,
            "confidence": flip.confidence,
            "labels": list(labels) if not at or len(labels) <= _MOST_LABELS_REPEATED else [],
        }
        for at, (outcome, flip) in enumerate(flips)
    )
    write_lines(folder / FAILURES_FILE, map(json.dumps, records))


def _pair(outcome: Outcome) -> dict[str, object]:
    pair = {"context": outcome.context, "context_first": outcome.context_first}
    return {} if outcome.context is None else dict(pair)


def describe_failure(outcome: Outcome) -> str:
    """The source and each verified paraphrase, after the model's answer to it."""
    rows = [("context", outcome.context)] if outcome.context else []
    rows += [(str(outcome.prediction), outcome.text)]
    rows += [(str(flip.prediction), flip.text) for flip in outcome.verified_flips]
    width = max(len(label) for label, _ in rows)
    return "\n".join(printable(f"{label:<{width}}  {text}") for label, text in rows)
