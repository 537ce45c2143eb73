"""Asking a model in batches, in the data's labels, and surviving its faults."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from advsup.credentials import masked
from advsup.data.examples import Split, sample
from advsup.data.labels import label_name
from advsup.errors import AdvsupError
from advsup.progress import notify
from advsup.victims.answers import PartlyRead, softmax
from advsup.victims.chat import ChatClassifier
from advsup.victims.known_labels import KnownLabels, Seen, not_a_label
from advsup.victims.labels import DataLabels, ModelLabels, as_option, listed, readings, refusal
from advsup.victims.protocol import Classifier, Prediction, Row

BATCH_SIZE = 128
_TRIES_BEFORE_GIVING_UP = 16
# Failed batches are taken apart until this many texts have failed alone, and more for each answer.
_FAULTS_ALONE, _FAULTS_PER_ANSWER = 32, 20
# fastText adds 0.00001 to its probabilities.
_HIGHEST_PROBABILITY = 1.001

_Question = tuple[str, Row | None]


@dataclass(frozen=True)
class Fault:
    """`cause` may quote the model's reply, with credentials masked."""

    cause: str


@dataclass(frozen=True)
class Answer:
    """A label and the model's scores, both in the data's names for the labels.

    `stated` is the one number that a model gave with its label, in place of scores.
    """

    label: str
    scores: Mapping[str, float] | None = None
    stated: float | None = field(default=None, compare=False)

    @property
    def confidence(self) -> float | None:
        """Give the probability of the label, or None if the model gives none."""
        scores = self.scores or {}
        if self.label not in scores:
            scores = {} if self.stated is None else {self.label: self.stated}
        if scores and all(0 <= score <= _HIGHEST_PROBABILITY for score in scores.values()):
            return min(scores[self.label], 1.0)
        return softmax(scores)[self.label] if len(scores) > 1 else None


def read_label_map(text: str | Mapping[str, str] | None) -> dict[str, str]:
    """Read `a=b,c=d`, with the data's label on the left and the model's on the right."""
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
    """A classifier whose answers are labels of the data. It remembers no answer.

    Build one with `for_split`, or from the labels alone where there is no split, as in a replay.
    """

    def __init__(
        self,
        classifier: Classifier,
        labels: Collection[str],
        label_map: Mapping[str, str] | None = None,
        class_names: Sequence[str] = (),
        spelled: Mapping[str, str] | None = None,
    ) -> None:
        self.labels, self._label_map = sorted(labels), dict(label_map or {})
        self.use(classifier)
        self._data = DataLabels(self.labels, label_map or {}, list(class_names), spelled or {})
        self._known: KnownLabels | None = None
        self._has_answered = self._is_settled = False
        # The data's column of texts, for a model that reads other columns too.
        self.text_column: str | None = None
        names = list(map(self._data.normalised, classifier.labels or ()))
        self._declared = ModelLabels(names, is_complete=True, is_ordered=True) if names else None
        if self._declared and not readings(self._data, self._declared):
            raise refusal(self._data, self._declared)

    def use(self, classifier: Classifier) -> None:
        """A chat model is told the labels to choose among."""
        self.classifier = classifier
        if isinstance(classifier, ChatClassifier) and self.labels:
            offered = list(dict.fromkeys(self._label_map.get(one, one) for one in self.labels))
            # With one choice it could never fail.
            classifier.labels = offered if len(offered) > 1 or classifier.reads_sets else None

    @classmethod
    def for_split(
        cls, classifier: Classifier, split: Split, label_map: Mapping[str, str] | None = None
    ) -> "Victim":
        spelled = {} if label_map or split.class_names else _spellings(split)
        return cls(classifier, split.labels, label_map, split.class_names, spelled)

    def settle(
        self,
        texts: Sequence[str],
        rows: Sequence[Row] | None = None,
        labels: Sequence[str | None] | None = None,
    ) -> list[Answer | Fault]:
        """Fixes the model's labels and their pairing with the data's, from a sample of sources.

        Give the `labels` of the texts: they decide between pairings that the names leave open,
        which are otherwise refused. The answers are those of `answers`, and can be reused.
        """
        found = self._predictions(texts, rows)
        everything = zip(texts, found, labels or [None] * len(texts), strict=True)
        if seen := [(a, b, c) for a, b, c in everything if isinstance(b, Prediction)]:
            self._learn(seen)
        return list(map(self._read, found))

    def answers(
        self, texts: Sequence[str], rows: Sequence[Row] | None = None
    ) -> list[Answer | Fault]:
        """Each distinct question is sent once. Raises if the model has never answered any text.

        `rows[i]` is the row that `texts[i]` came from, for a classifier that has `columns`.
        """
        if not self._is_settled:
            return self.settle(texts, rows)
        return list(map(self._read, self._predictions(texts, rows)))

    def ask(self, texts: Sequence[str], rows: Sequence[Row] | None = None) -> list[str | Fault]:
        """Ask as `answers` does, but give only the labels."""
        return [one if isinstance(one, Fault) else one.label for one in self.answers(texts, rows)]

    def warnings(self, answered: Collection[str], rows_by_label: Mapping[str, int]) -> list[str]:
        """`answered` is every label that the model gave in a run. No warning quotes a text."""
        return self._known.warnings(answered, rows_by_label) if self._known else []

    def require_every_label(self) -> None:
        """Raises if the model is known to lack a label of the data."""
        if not self._is_settled and self.classifier.labels:
            self._learn([])
        if (known := self._known) and known.lacking:
            raise AdvsupError(
                f"The data's labels ({listed(self.labels)}) are not the model's "
                f"({listed(known.model.names)}): it lacks {listed(known.lacking)}. "
                "If it has other names for them, give those with --label-map."
            )

    def own_labels(self) -> dict[str, str]:
        """Give, for each label of the data, the model's own, as the model spells it."""
        self.require_every_label()
        known = self._known
        spelled = {known.renamed(it): it for it in self.classifier.labels or () if known}
        return {label: spelled[label] for label in self.labels}

    def _learn(self, seen: Sequence[Seen]) -> None:
        try:
            known = KnownLabels(self._data, self._declared, seen)
        except ValueError as error:
            raise self._useless(str(error)) from None
        numbered = {str(at): name for at, name in enumerate(self._data.class_names)}
        if known.pairing not in ({}, numbered) and not self._data.label_map:
            notify(f"Labels are paired by position, as with --label-map {as_option(known.pairing)}")
        self._known, self._is_settled = known, True

    def _read(self, found: Prediction | Fault) -> Answer | Fault:
        if isinstance(found, Fault):
            return found
        known = self._known
        if not known or not (label := known.label_of(found)):
            return Fault(not_a_label(found, known.names if known else ()))
        scores = found.scores and {known.renamed(a): b for a, b in found.scores.items()}
        return Answer(label, scores or None, found.confidence)

    def _predictions(
        self, texts: Sequence[str], rows: Sequence[Row] | None
    ) -> list[Prediction | Fault]:
        needs_rows = rows is not None and getattr(self.classifier, "columns", None)
        asked = list(zip(texts, rows if rows and needs_rows else [None] * len(texts), strict=True))
        keys = [(text, repr(row)) for text, row in asked]
        distinct = dict(zip(keys, asked, strict=True))
        questions = list(distinct.values())
        found: list[Prediction | Fault] = []
        failed: list[int] = []
        for start in range(0, len(questions), BATCH_SIZE):
            batch = questions[start : start + BATCH_SIZE]
            answers = self._try(batch)
            if isinstance(answers, Fault) and not self._has_answered:
                self._require_an_answer(questions)
            if isinstance(answers, Fault) and len(batch) > 1:
                failed += range(start, start + len(batch))
            found += [answers] * len(batch) if isinstance(answers, Fault) else answers
        self._isolate(questions, failed, found)
        by_key = dict(zip(distinct, found, strict=True))
        return [by_key[key] for key in keys]

    def _try(self, questions: Sequence[_Question]) -> Sequence[Prediction | Fault] | Fault:
        texts, rows = map(list, zip(*questions, strict=True))
        found: Sequence[Prediction | Fault]
        try:
            found = self.classifier.predict(*([texts] if rows[0] is None else [texts, rows]))
            if len(found) != len(texts):
                raise ValueError(f"it returned {len(found)} answers for {len(texts)} texts")
        except AdvsupError:
            raise
        except PartlyRead as error:
            found = [one if isinstance(one, Prediction) else _fault(one) for one in error.answers]
            if len(found) != len(texts) or all(isinstance(one, Fault) for one in found):
                return _fault(ValueError(error))
        except (Exception, SystemExit) as error:
            return _fault(error)
        self._has_answered = True
        return found

    def _isolate(
        self, questions: list[_Question], failed: list[int], found: list[Prediction | Fault]
    ) -> None:
        """Halves the batches that failed, until the texts at fault stand alone.

        The texts are shuffled, so that if the first few dozen fail alone, nearly all would.
        The rest then keep the fault of their batch.
        """
        random.Random(0).shuffle(failed)
        size = max(1, min(BATCH_SIZE, len(failed)) // 2)
        groups = [failed[start : start + size] for start in range(0, len(failed), size)]
        patience = _FAULTS_ALONE
        while groups and patience > 0:
            group = groups.pop()
            answers = self._try([questions[at] for at in group])
            if not isinstance(answers, Fault):
                patience += _FAULTS_PER_ANSWER * len(group)
                for at, answer in zip(group, answers, strict=True):
                    found[at] = answer
            elif len(group) == 1:
                patience, found[group[0]] = patience - 1, answers
            else:
                groups += group[: len(group) // 2], group[len(group) // 2 :]

    def _require_an_answer(self, questions: list[_Question]) -> None:
        """Tries a sample, not the first few: a sorted file may open with all its bad rows."""
        for question in sample(questions, _TRIES_BEFORE_GIVING_UP, seed=0):
            found = self._try([question])
            if not isinstance(found, Fault):
                return
            cause = found.cause
        raise self._useless(cause)

    def _useless(self, cause: str) -> AdvsupError:
        return AdvsupError(
            f"The model {self.classifier.name} failed on every text tried ({cause}). "
            "It must take a list of texts and return a label, or {label: score}, for each."
        )


def _fault(error: BaseException) -> Fault:
    return Fault(masked(f"{type(error).__name__}: {error}")[:300])


def _spellings(split: Split) -> dict[str, str]:
    """Give each label as the data writes it, or none if one is written in two ways."""
    if not split.rows or not split.label_column:
        return {}
    cells = {cell for row in split.rows if isinstance(cell := row.get(split.label_column), str)}
    labels = set(split.labels)
    written = [cell for cell in cells if label_name(cell) in labels]
    spelled = {label_name(cell): cell for cell in written}
    return spelled if len(spelled) == len(written) else {}
