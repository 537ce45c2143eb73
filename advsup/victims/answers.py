"""Reading what a model returns, in any of the usual shapes."""

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Real
from typing import Any

from advsup.victims.protocol import Prediction

_LABEL_KEYS = ("label", "prediction", "predicted_label", "class", "category", "sentiment")
SCORE_KEYS = ("scores", "probabilities", "probs", "logits")


def read_answers(answers: Any, labels: Sequence[str] | None = None) -> list[Prediction]:
    """One answer for each text. `labels` name the columns of scores, and class numbers."""
    if hasattr(answers, "columns"):  # a data frame iterates over its column names
        answers = answers.to_dict("records")
    if isinstance(answers, str | Mapping | Set) or not isinstance(answers, Iterable):
        raise ValueError(f"it returned a {type(answers).__name__}, not a list")
    return [read_answer(answer, labels) for answer in answers]


def read_answer(answer: Any, labels: Sequence[str] | None = None) -> Prediction:
    if isinstance(answer, Prediction):
        return answer
    answer = _plain(answer)
    if isinstance(answer, list | tuple) and answer:
        answer = _from_row(answer, labels)
    if isinstance(answer, Mapping) and answer:
        return _from_mapping(answer, labels)
    if isinstance(answer, str | int) or (isinstance(answer, float) and answer.is_integer()):
        is_position = labels and type(answer) is int and 0 <= answer < len(labels)
        if labels and is_position and not any(label.lstrip("-").isdigit() for label in labels):
            return Prediction(labels[int(answer)])
        return Prediction(str(answer))
    hint = " (one number could be a logit or a probability: give one for each class)"
    is_number = isinstance(answer, float) and not math.isnan(answer)
    raise ValueError(
        f"it returned {answer!r:.60}, which is neither a label nor {{label: score}}"
        + hint * is_number
    )


def with_probabilities(prediction: Prediction) -> Prediction:
    """Logits go through a softmax. Scores that already are probabilities stay as they are."""
    scores = prediction.scores
    if not scores or (min(scores.values()) >= 0 and abs(sum(scores.values()) - 1) < 1e-3):
        return prediction
    return Prediction(prediction.label, softmax(scores))


def softmax(scores: Mapping[str, float]) -> dict[str, float]:
    highest = max(scores.values())
    if not math.isfinite(highest):
        raise ValueError("it returned a score that is infinite")
    powers = {label: math.exp(score - highest) for label, score in scores.items()}
    total = sum(powers.values())
    return {label: power / total for label, power in powers.items()}


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _from_row(row: Sequence[Any], labels: Sequence[str] | None) -> Any:
    if len(row) == 1:
        return _plain(row[0])
    if all(isinstance(one, Mapping) and {"label", "score"} <= set(one) for one in row):
        return {one["label"]: one["score"] for one in row}  # from a transformers pipeline
    if len(row) == 2 and isinstance(row[0], str) and isinstance(row[1], Real):
        return row[0]  # a label and its confidence
    if not all(isinstance(_plain(score), Real) for score in row):
        return row
    if labels and len(labels) != len(row):
        raise ValueError(f"it returned {len(row)} scores for its {len(labels)} labels")
    return dict(zip(labels or range(len(row)), row, strict=True))


def _from_mapping(answer: Mapping[Any, Any], labels: Sequence[str] | None) -> Prediction:
    """A record, such as {"label": "good", "score": 0.9}, or else {label: score}."""
    values = {key: _plain(value) for key, value in answer.items()}
    all_numbers = all(isinstance(value, Real) for value in values.values())
    # Among numbers alone, "class" and "category" could be the names of classes.
    named = [values[key] for key in _LABEL_KEYS[: 3 if all_numbers else None] if key in values]
    rows = [values[key] for key in SCORE_KEYS if isinstance(values.get(key), Mapping | list)]
    scored = read_answer(rows[0], values.get("labels") or labels) if rows else None
    if named:
        chosen = read_answer(named[0], labels)
        if scored and scored.scores and chosen.label in scored.scores:
            return Prediction(chosen.label, scored.scores)
        return chosen
    if scored:
        return scored
    scores = {str(label): float(score) for label, score in values.items()}
    if any(map(math.isnan, scores.values())):
        raise ValueError("it returned a score that is NaN")
    return Prediction(max(scores, key=scores.__getitem__), scores)
