"""Asking a model in batches, in the data's labels, and surviving its faults."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from advsup.data.examples import sample
from advsup.data.loading import label_name
from advsup.errors import AdvsupError
from advsup.victims.labels import pair_labels
from advsup.victims.protocol import Classifier, Prediction

BATCH_SIZE = 128
_TRIES_BEFORE_GIVING_UP = 16


@dataclass(frozen=True)
class Fault:
    cause: str


def read_label_map(text: str | Mapping[str, str] | None) -> dict[str, str]:
    """`a=b,c=d`: the data's label on the left, the model's on the right."""
    if not text:
        return {}
    pairs = [part.split("=") for part in text.split(",")] if isinstance(text, str) else text.items()
    cleaned = [[label_name(side) for side in pair] for pair in pairs]
    if any(len(pair) != 2 or not all(pair) for pair in cleaned):
        raise AdvsupError(
            f"Cannot read --label-map {text!r}. Write it as good=positive,bad=negative."
        )
    if any(len(set(side)) < len(side) for side in zip(*cleaned, strict=True)):
        raise AdvsupError(f"--label-map {text!r} pairs a label twice. Use each name once a side.")
    return {pair[0]: pair[1] for pair in cleaned}


class Victim:
    """A classifier whose answers are labels of the data."""

    def __init__(
        self,
        classifier: Classifier,
        labels: Collection[str],
        label_map: Mapping[str, str] | None = None,
    ) -> None:
        self.classifier, self.labels = classifier, sorted(labels)
        self._label_map = {self._name(a): self._name(b) for a, b in (label_map or {}).items()}
        # From the model's label to the data's. Unknown until the model declares or gives labels.
        self._names = self._pair(classifier.labels, complete=True) if classifier.labels else None
        self._has_answered = False

    def ask(self, texts: Sequence[str]) -> list[str | Fault]:
        """Each distinct text is sent once. Raises if the model has never answered any text."""
        distinct = list(dict.fromkeys(texts))
        answers: list[Prediction | Fault] = []
        for start in range(0, len(distinct), BATCH_SIZE):
            batch = distinct[start : start + BATCH_SIZE]
            found = self._try(batch)
            if isinstance(found, Fault) and not self._has_answered:
                self._require_an_answer(distinct)
            answers += self._isolate(batch, found)
        if answers and self._names is None:
            self._names = self._pair_from([one for one in answers if isinstance(one, Prediction)])
        by_text = dict(zip(distinct, map(self._in_data_labels, answers), strict=True))
        return [by_text[text] for text in texts]

    def own_labels(self) -> dict[str, str]:
        """For each label of the data, the one that the model declares, as the model spells it."""
        declared = self.classifier.labels or ()
        spelled = {self._in_data_labels(Prediction(label)): label for label in declared}
        return {label: spelled[label] for label in self.labels}

    def _try(self, texts: list[str]) -> list[Prediction] | Fault:
        try:
            predictions = self.classifier.predict(texts)
            if len(predictions) != len(texts):
                raise ValueError(f"it returned {len(predictions)} answers for {len(texts)} texts")
            if not all(label_name(one.label) for one in predictions):
                raise ValueError("it returned an empty label")
        except AdvsupError:
            raise
        except (Exception, SystemExit) as error:
            return Fault(f"{type(error).__name__}: {error}"[:300])
        self._has_answered = True
        return predictions

    def _isolate(
        self, texts: list[str], found: list[Prediction] | Fault
    ) -> Sequence[Prediction | Fault]:
        """Halve a batch that failed, until the texts at fault stand alone."""
        if not isinstance(found, Fault):
            return found
        if len(texts) == 1:
            return [found]
        halves = texts[: len(texts) // 2], texts[len(texts) // 2 :]
        return [answer for half in halves for answer in self._isolate(half, self._try(half))]

    def _require_an_answer(self, texts: list[str]) -> None:
        """Tries a sample, not the first few: a sorted file may open with all its bad rows."""
        for text in sample(texts, _TRIES_BEFORE_GIVING_UP, seed=0):
            found = self._try([text])
            if not isinstance(found, Fault):
                return
            cause = found.cause
        raise AdvsupError(
            f"The model {self.classifier.name} failed on every text tried ({cause}). "
            "It must take a list of texts and return a label, or {label: score}, for each."
        )

    def _pair_from(self, predictions: Sequence[Prediction]) -> dict[str, str] | None:
        if not predictions:
            return None
        # Scores that name a single label are those of the best one only.
        if (scores := predictions[0].scores) and len(scores) > 1:
            return self._pair(list(scores), complete=True)
        return self._pair(sorted({one.label for one in predictions}), complete=False)

    def _pair(self, labels: Sequence[str], complete: bool) -> dict[str, str]:
        return pair_labels(self.labels, list(map(self._name, labels)), complete, self._label_map)

    def _name(self, label: str) -> str:
        """transformers calls an unnamed class LABEL_0, which is 0 unless the data says so too."""
        name = label_name(label)
        is_literal = any(one.startswith("label_") for one in self.labels)
        return name if is_literal else re.sub(r"^label_(?=\d+$)", "", name)

    def _in_data_labels(self, answer: Prediction | Fault) -> str | Fault:
        if isinstance(answer, Fault):
            return answer
        label = self._name(answer.label)
        return (self._names or {}).get(label, label)
