"""Asking a model in batches, in the data's labels, and surviving its faults."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from advsup.data.loading import clean_label
from advsup.errors import AdvsupError
from advsup.victims.protocol import Classifier, Prediction

BATCH_SIZE = 128
_FAULTS_BEFORE_GIVING_UP = 16
_SENTIMENTS = ("negative", "positive")


@dataclass(frozen=True)
class Fault:
    cause: str


def read_label_map(text: str | Mapping[str, str] | None) -> dict[str, str]:
    """`a=b,c=d`: the data's label on the left, the model's on the right."""
    if not text:
        return {}
    pairs = [part.split("=") for part in text.split(",")] if isinstance(text, str) else text.items()
    cleaned = [[clean_label(side) or "" for side in pair] for pair in pairs]
    if any(len(pair) != 2 or not all(pair) for pair in cleaned):
        raise AdvsupError(
            f"Cannot read --label-map {text!r}. Write it as good=positive,bad=negative."
        )
    if len({right for _, right in cleaned}) < len(cleaned):
        raise AdvsupError(f"--label-map {text!r} gives two labels one name. Use each name once.")
    return {left: right for left, right in cleaned}


class Victim:
    """A classifier whose answers are labels of the data."""

    def __init__(
        self,
        classifier: Classifier,
        labels: Collection[str],
        label_map: Mapping[str, str] | None = None,
    ) -> None:
        self.classifier, self.labels = classifier, sorted(labels)
        self._answered = self._faults = 0
        # From the model's label to the data's. The map may be written either way round.
        label_map = label_map or {}
        backwards = set(label_map).isdisjoint(labels)
        self._names = dict(label_map) if backwards else {b: a for a, b in label_map.items()}
        self._matched = False
        if classifier.labels:
            self._match([clean_label(label) or "" for label in classifier.labels], complete=True)

    def ask(self, texts: Sequence[str]) -> list[str | Fault]:
        """Each distinct text is sent once."""
        distinct = list(dict.fromkeys(texts))
        answers: list[Prediction | Fault] = []
        for start in range(0, len(distinct), BATCH_SIZE):
            answers += self._predict(distinct[start : start + BATCH_SIZE])
        predictions = [answer for answer in answers if isinstance(answer, Prediction)]
        if answers and not self._answered:
            self._give_up(answers[0])
        if predictions and not self._matched:
            scores = predictions[0].scores
            seen = list(scores) if scores else sorted({answer.label for answer in predictions})
            self._match([clean_label(label) or "" for label in seen], complete=bool(scores))
        by_text = dict(zip(distinct, map(self._name, answers), strict=True))
        return [by_text[text] for text in texts]

    def _name(self, answer: Prediction | Fault) -> str | Fault:
        if isinstance(answer, Fault):
            return answer
        label = clean_label(answer.label)
        return self._names.get(label, label) if label else Fault("the model returned no label")

    def _predict(self, texts: list[str]) -> Sequence[Prediction | Fault]:
        """Halve a batch that fails, until the texts at fault stand alone."""
        try:
            predictions = self.classifier.predict(texts)
            if len(predictions) != len(texts):
                raise ValueError(f"it returned {len(predictions)} answers for {len(texts)} texts")
        except AdvsupError:
            raise
        except Exception as error:
            if len(texts) > 1:
                half = len(texts) // 2
                return [*self._predict(texts[:half]), *self._predict(texts[half:])]
            fault = Fault(f"{type(error).__name__}: {error}")
            self._faults += 1
            if not self._answered and self._faults >= _FAULTS_BEFORE_GIVING_UP:
                self._give_up(fault)
            return [fault]
        self._answered += len(texts)
        return predictions

    def _give_up(self, first: Prediction | Fault) -> None:
        assert isinstance(first, Fault)
        raise AdvsupError(
            f"The model {self.classifier.name} failed on every text ({first.cause}). "
            "It must take a list of texts and return a label, or {label: score}, for each."
        )

    def _match(self, model_labels: Sequence[str], complete: bool) -> None:
        """Pair the two sets of labels. Bare numbers count through the other side's names."""
        self._matched = True
        ours = set(self.labels)
        theirs = {self._names.get(label, label) for label in model_labels}
        if ours <= theirs or (not complete and ours & theirs):
            return
        if not self._names:
            # One class of a sentiment file must not be taken for the first class.
            names = _SENTIMENTS if ours <= set(_SENTIMENTS) else self.labels
            if _are_positions(theirs, len(names)):
                if not complete and all(map(str.isdigit, ours)):
                    return
                self._names = {str(at): name for at, name in enumerate(names)}
                return
            known = _SENTIMENTS if theirs <= set(_SENTIMENTS) else model_labels if complete else ()
            if _are_positions(ours, len(known)):
                self._names = {name: str(at) for at, name in enumerate(known)}
                return
        raise AdvsupError(
            f"The data's labels ({_listed(ours)}) are not the model's ({_listed(model_labels)}). "
            f"Pair them with --label-map, as in {min(ours - theirs)}={model_labels[0]}."
        )


def _are_positions(labels: Collection[str], size: int) -> bool:
    return set(labels) <= set(map(str, range(size)))


def _listed(labels: Collection[str]) -> str:
    return ", ".join(label[:30] for label in sorted(labels)[:10]) + ", ..." * (len(labels) > 10)
