"""Reading a model's answer as a set of labels, for `--multi-label`."""

from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Real
from typing import Any

from advsup.data.labels import labels_in, set_name
from advsup.errors import AdvsupError
from advsup.victims.answers import SCORE_KEYS, PartlyRead, quoted
from advsup.victims.protocol import Prediction


def several_labels(model: str, evidence: str) -> AdvsupError:
    return AdvsupError(
        f"The model {model} can give a text several labels ({evidence}). "
        "Add --multi-label, which compares sets of labels."
    )


def from_scores(labels: Iterable[Any], scores: Iterable[Any]) -> Prediction:
    """Each label has a probability of its own, and is given if that is over a half."""
    named = {str(label): float(score) for label, score in zip(labels, scores, strict=True)}
    found = Prediction(set_name(label for label in named if named[label] > 0.5), named)
    if not all(0 <= score <= 1 for score in named.values()):
        raise ValueError(f"it returned {quoted(named)}: give each label a probability from 0 to 1")
    return found


def read_label_sets(answers: Any, labels: Sequence[str] | None = None) -> list[Prediction]:
    if hasattr(answers, "columns"):
        answers = answers.to_dict("records")
    elif hasattr(answers, "toarray"):  # scikit-learn's indicators may be sparse
        answers = answers.toarray()
    if isinstance(answers, str | Mapping | Set) or not isinstance(answers, Iterable):
        raise ValueError(f"it returned a {type(answers).__name__}, not a list: {quoted(answers)}")
    return PartlyRead.unless_all_are_read(lambda one: read_label_set(one, labels), answers)


def read_label_set(answer: Any, labels: Sequence[str] | None = None) -> Prediction:
    """Read names, as a list or as `a|b`, or a probability or a 0 or 1 for each label."""
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    if isinstance(answer, Prediction):
        return answer
    if isinstance(answer, str):
        return Prediction(set_name(labels_in(answer)))
    if isinstance(answer, Mapping):
        if answer and all(isinstance(one, Real) for one in answer.values()):
            return from_scores(answer, answer.values())
        if rows := [answer[key] for key in SCORE_KEYS if key in answer]:
            return read_label_set(rows[0], answer.get("labels") or labels)
        if "labels" in answer:
            return read_label_set(answer["labels"], labels)
    elif isinstance(answer, Real):
        return read_label_set([answer], labels)
    elif isinstance(answer, list | tuple | Set):
        if all(isinstance(one, str) for one in answer):
            return Prediction(set_name(answer))
        if all(isinstance(one, Mapping) and {"label", "score"} <= set(one) for one in answer):
            return read_label_set({one["label"]: one["score"] for one in answer})
        if all(isinstance(one, Real) for one in answer) and not isinstance(answer, Set):
            if labels and len(labels) != len(answer):
                raise ValueError(f"it returned {len(answer)} scores for its {len(labels)} labels")
            return from_scores(labels or range(len(answer)), answer)
    raise ValueError(f"it returned {quoted(answer)}, which is neither labels nor {{label: score}}")
