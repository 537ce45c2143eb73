"""Reading what a model returns, in any of the usual shapes."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from enum import Enum
from functools import lru_cache
from numbers import Real
from typing import Any, TypeGuard

from advsup.credentials import masked
from advsup.victims.protocol import Prediction

SCORE_KEYS = ("scores", "probabilities", "probs", "logits")
# A record's keys are matched in lower case, and without separators. The first pattern wins.
_LABEL_KEYS = (
    "label",
    "(prediction|predicted|pred|ypred)s?",
    "(predicted|pred|top|best)?(label|class|category|intent|sentiment|topic)(name)?",
    "(predicted|pred|top|best)?(label|class|category|intent)(id|index|idx)",
    "name",
)
_CLASS_OR_KEY = "class|category|intent|sentiment|topic|name|pred"
_CONFIDENCE_KEY = (
    "(prediction|confidence|label|class)?(score|conf|confidence|prob|proba|probability)"
)
_NUMBER_KEY = ".*(score|conf|prob|certain|likel|logit|margin).*"
_ERROR_KEY = "(err|errors?|exception)(code|message|msg|type)?"
_STATUS_KEY = "(http)?status(code)?|code"
_SUCCESS_KEY = "ok|success|succeeded"


class PartlyRead(ValueError):
    """Some answers of a batch cannot be read. It holds them all, so that none is asked twice."""

    def __init__(self, answers: Sequence[Prediction | ValueError]) -> None:
        super().__init__(next(str(one) for one in answers if isinstance(one, ValueError)))
        self.answers = answers

    @classmethod
    def unless_all_are_read(
        cls, read: Callable[[Any], Prediction], answers: Iterable[Any]
    ) -> list[Prediction]:
        found: list[Any] = []
        for answer in answers:
            try:
                found.append(read(answer))
            except ValueError as error:
                found.append(error)
        if any(isinstance(one, ValueError) for one in found):
            raise cls(found)
        return found


def read_answers(answers: Any, labels: Sequence[str] | None = None) -> list[Prediction]:
    """Read one answer for each text. `labels` name the columns of scores, and class numbers."""
    each = _one_for_each_text(answers)
    return PartlyRead.unless_all_are_read(lambda one: read_answer(one, labels), each)


def read_answer(answer: Any, labels: Sequence[str] | None = None) -> Prediction:
    if isinstance(answer, Prediction):
        return answer
    answer = _plain(answer)
    if isinstance(answer, list | tuple) and answer:
        return _from_row(answer, labels)
    if isinstance(answer, Mapping) and answer:
        return _from_mapping(answer, labels)
    if _is_label(answer):
        is_position = labels and type(answer) is int and 0 <= answer < len(labels)
        if labels and is_position and not any(label.lstrip("-").isdigit() for label in labels):
            return Prediction(labels[int(answer)])
        return Prediction(str(answer))
    if isinstance(answer, float) and math.isfinite(answer):
        raise _unreadable(
            answer, " (one number could be a logit or a probability: give one for each class)"
        )
    raise _unreadable(answer)


def quoted(answer: object) -> str:
    """Quote an answer. It is masked first, since half a secret would not be recognised."""
    text = masked(repr(masked(answer) if isinstance(answer, str) else answer))
    return text[:120] + "..." * (len(text) > 120)


def with_probabilities(prediction: Prediction) -> Prediction:
    """Logits go through a softmax. Scores that already are probabilities stay as they are."""
    scores = prediction.scores
    if not scores or (min(scores.values()) >= 0 and abs(sum(scores.values()) - 1) < 1e-3):
        return prediction
    return Prediction(prediction.label, softmax(scores))


def softmax(scores: Mapping[str, float]) -> dict[str, float]:
    highest = max(scores.values())
    powers = {label: math.exp(score - highest) for label, score in scores.items()}
    total = sum(powers.values())
    return {label: power / total for label, power in powers.items()}


def _one_for_each_text(answers: Any) -> Iterable[Any]:
    if hasattr(answers, "columns"):  # a data frame iterates over its column names
        records = answers.to_dict("records")
        first, *others = answers.columns
        is_bare = not others and not _under({first: 0}, _ERROR_KEY)
        return [record[first] for record in records] if is_bare else records
    if isinstance(answers, Mapping) and _is_list(answers.get("labels")):
        for rows in (answers.get(key) for key in SCORE_KEYS):
            if _is_list(rows) and all(map(_is_list, rows)):
                return _from_table(_plain(answers["labels"]), list(map(_plain, rows)))
    if isinstance(answers, str | Mapping | Set) or not isinstance(answers, Iterable):
        raise ValueError(f"it returned a {type(answers).__name__}, not a list: {quoted(answers)}")
    if isinstance(answers, list | tuple) and _are_side_by_side(answers):
        return zip(*map(_plain, answers), strict=True)
    return answers


def _from_table(names: Sequence[Any], rows: list[Any]) -> Iterable[Any]:
    """`names` are those of the columns of scores, or else the label of each text."""
    if all(map(_is_list, names)):
        return zip(names, rows, strict=True)
    if len(set(names)) < len(names) or any(len(row) != len(names) for row in rows):
        return names
    best = [row.index(max(row)) for row in rows]
    if sorted(best) == list(range(len(names))) != best:
        raise ValueError(f"its labels {quoted(names)} could be those of the scores or the texts")
    return [(names, row) for row in rows]


def _are_side_by_side(pair: Sequence[Any]) -> bool:
    """Say whether it is (labels, scores), as from fastText, and not two answers or scores."""
    if len(pair) != 2 or not all(map(_is_list, pair)) or len(pair[0]) != len(pair[1]):
        return False
    label, score = (_innermost(side) for side in pair)
    if isinstance(label, str):
        return isinstance(score, Real)
    return isinstance(pair, tuple) and isinstance(label, int) and isinstance(score, float)


def _from_row(row: Sequence[Any], labels: Sequence[str] | None) -> Prediction:
    items = list(map(_plain, row))
    if len(items) == 1 and not (labels and len(labels) == 1 and isinstance(items[0], float)):
        return read_answer(items[0], labels)
    if _are_side_by_side(items):
        return read_answer(list(zip(*items, strict=True)), labels)
    first, second, is_pair = items[0], items[-1], len(items) == 2
    is_class_number = isinstance(row, tuple) and type(first) is int and type(second) is not int
    if is_pair and (isinstance(first, str) or is_class_number):
        if isinstance(second, Real):
            return Prediction(read_answer(first, labels).label, confidence=float(second))
        if _is_list(second) and isinstance(_innermost(second), Real):
            return read_answer({"label": first, "scores": list(second)}, labels)
    if all(isinstance(one, Real) for one in items):
        if labels and len(labels) != len(items):
            raise ValueError(f"it returned {len(items)} scores for its {len(labels)} labels")
        return Prediction.best_of(labels or range(len(items)), items)
    if all(isinstance(one, str) for one in items):
        raise _unreadable(row, " (several labels for one text need --multi-label)")
    if all(isinstance(one, Mapping | list | tuple) for one in items):
        ranked = [read_answer(one, labels) for one in items]
        if None not in (scores := [one.confidence for one in ranked]):
            return Prediction.best_of([one.label for one in ranked], scores)
    raise _unreadable(row)


def _from_mapping(answer: Mapping[Any, Any], labels: Sequence[str] | None) -> Prediction:
    """Read a record, such as {"label": "good", "score": 0.9}, or else {label: score}."""
    values = {key: _plain(value) for key, value in answer.items()}
    all_numbers = all(isinstance(value, Real) for value in values.values())
    adds_up = all_numbers and _is_distribution(list(values.values()))
    confidence = [] if adds_up else _under(values, _CONFIDENCE_KEY)
    # Among numbers alone, "class" and "error" could be the names of classes.
    could_be_scores = all_numbers and len(values) > 1 and not confidence
    fields = {
        key: value
        for key, value in values.items()
        if not (could_be_scores and _fits(str(key), _CLASS_OR_KEY))
    }
    named = [value for pattern in _LABEL_KEYS for value in _under(fields, pattern)]
    has_error = any(_under(values, _ERROR_KEY)) and (named or not could_be_scores)
    has_failed = any(one is False for one in _under(values, _SUCCESS_KEY))
    if (
        has_error
        or has_failed
        or any(map(_is_failure, _under(values, f"{_ERROR_KEY}|{_STATUS_KEY}")))
    ):
        raise ValueError(f"it returned the error {quoted(answer)}")
    rows = [values[key] for key in SCORE_KEYS if isinstance(values.get(key), Mapping | list)]
    scored = None
    if rows and not (named and _is_list(rows[0]) and len(rows[0]) == 1):
        scored = read_answer(rows[0], values.get("labels") or labels)
    if named:
        chosen = read_answer(named[0], labels)
        scores = scored.scores if scored and chosen.label in (scored.scores or ()) else None
        broken = [one for one in _under(values, _NUMBER_KEY) if _is_not_finite(one)]
        numbers = broken or [one for one in confidence if isinstance(one, Real)]
        stated = next(map(float, numbers), chosen.confidence)
        return Prediction(chosen.label, scores or chosen.scores, stated)
    if scored:
        return scored
    if not all_numbers or confidence:
        keys = quoted(list(values))
        raise ValueError(f"it returned a record with no 'label' among {keys}: {quoted(answer)}")
    return Prediction.best_of(values, values.values())


def _under(record: Mapping[Any, Any], pattern: str) -> list[Any]:
    """Give the values whose keys fit the pattern."""
    return [value for key, value in record.items() if _fits(str(key), pattern)]


@lru_cache(100_000)
def _fits(key: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, re.sub(r"[ _-]", "", key.lower())))


def _is_distribution(scores: Sequence[float]) -> bool:
    return abs(sum(scores) - 1) < 1e-3 and sum(0 < score < 1 for score in scores) > 1


def _is_failure(status: object) -> bool:
    return status in ("error", "failed", "failure") or (type(status) is int and 400 <= status < 600)


def _is_not_finite(score: object) -> bool:
    """JSON has no such numbers, so they may come as strings."""
    return isinstance(score, str | float) and _fits(str(score), "nan|inf(inity)?")


def _is_label(value: object) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and value.is_integer())


def _is_list(value: Any) -> TypeGuard[Sequence[Any]]:
    return isinstance(_plain(value), list | tuple) and len(value) > 0


def _innermost(value: Any) -> Any:
    return _innermost(_plain(value)[0]) if _is_list(value) else _plain(value)


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    return value.tolist() if hasattr(value, "tolist") else value


def _unreadable(answer: object, hint: str = "") -> ValueError:
    return ValueError(
        f"it returned {quoted(answer)}, which is neither a label nor {{label: score}}{hint}"
    )
