"""A Python function, or any other callable, as the model."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from typing import Any

from advsup.victims.answers import read_answers
from advsup.victims.eval_mode import evaluating, modules_used_by
from advsup.victims.label_sets import read_label_sets
from advsup.victims.protocol import Prediction


class FunctionClassifier:
    """Wraps a function from a list of texts to a list of labels, or of `{label: score}`.

    What the function prints goes to standard error, since standard output holds the results.
    """

    reads_sets = False

    def __init__(
        self,
        function: Callable[[list[str]], Any],
        name: str | None = None,
        labels: Sequence[str] | None = None,
    ) -> None:
        self.function, self.labels = function, labels
        self.name = name or str(getattr(function, "__name__", type(function).__name__))

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        with redirect_stdout(sys.stderr), evaluating(modules_used_by(self.function)):
            read = read_label_sets if self.reads_sets else read_answers
            return read(self.function(list(texts)), self.labels)


def declared_labels(model: object) -> list[str] | None:
    """Give the names of a model's classes, in the order of its scores, if it carries them."""
    for attribute in ("labels", "classes_", "class_names"):
        names = getattr(model, attribute, None)
        names = names.tolist() if names is not None and hasattr(names, "tolist") else names
        if isinstance(names, Mapping) and set(names) == set(range(len(names))):
            names = [names[at] for at in range(len(names))]
        if isinstance(names, list | tuple) and len(set(map(str, names))) == len(names) > 1:
            return list(map(str, names))
    return None
