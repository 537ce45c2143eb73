"""Offers advsup's models as TextAttack victims."""

from collections.abc import Sequence

import numpy as np
from textattack.models.wrappers import ModelWrapper

from advsup.data.labels import label_name
from advsup.errors import AdvsupError
from advsup.victims.loading import Model, load_classifier
from advsup.victims.protocol import Prediction


class ClassifierWrapper(ModelWrapper):
    """Wraps any model that `advsup attack --model` takes, by default the shipped BiLSTM.

    TextAttack numbers its classes: class n is `labels[n]`. Many models list their own.
    """

    def __init__(self, model: Model = "bilstm", labels: Sequence[str] | None = None) -> None:
        self.model = load_classifier(model)
        self.labels = list(labels or self.model.labels or ())
        if len(self.labels) < 2 or isinstance(labels, str):
            raise AdvsupError(
                f"The labels of {self.model.name} are not known. List them in the order of the "
                "data's class numbers, as in labels=['negative', 'positive']."
            )
        self._classes = {label_name(label): at for at, label in enumerate(self.labels)}

    def __call__(self, text_input_list: Sequence[str]) -> np.ndarray:
        """Give a row of scores for each text, with a column for each class."""
        return np.array([self._scores(one) for one in self.model.predict(text_input_list)])

    def _scores(self, prediction: Prediction) -> np.ndarray:
        chosen = self._class(prediction.label)
        row = np.zeros(len(self.labels))
        for label, score in (prediction.scores or {}).items():
            row[self._class(label)] = score
        # TextAttack takes the first highest score, which in a tie need not be the model's answer.
        if not prediction.scores or row.argmax() != chosen:
            return np.eye(len(row))[chosen]
        return row

    def _class(self, label: str) -> int:
        if (name := label_name(label)) not in self._classes:
            raise AdvsupError(
                f"The model {self.model.name} gave the label {label!r}, which is not one of "
                f"{self.labels}. List all of its labels in `labels`."
            )
        return self._classes[name]
