"""A scikit-learn pipeline as the model."""

import math
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

from advsup.data.labels import labels_in, set_name
from advsup.errors import AdvsupError
from advsup.victims.answers import read_answer, softmax
from advsup.victims.columns import columns_read_by, steps
from advsup.victims.label_sets import several_labels
from advsup.victims.protocol import Prediction, Row


class ScikitClassifier:
    """The label is that of `predict`, which a tuned threshold can set apart from the top score."""

    # The data's name for the column that holds the texts.
    text_column: str | None = None
    reads_sets = False
    why_sets: str | None = None

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator
        last = _last_step(estimator)
        self.name = f"sklearn:{type(last).__name__}{_fingerprint(last)}"
        classes = getattr(estimator, "classes_", None)
        self.classes: list[Any] = [] if classes is None else list(classes)
        self.labels = list(map(str, self.classes)) or None
        self._read = columns_read_by(estimator)
        self._check_kind()

    @property
    def columns(self) -> list[str]:
        """Give the columns that the model reads besides the text."""
        return [name for name in self._read if name != self._text_feature]

    @property
    def _text_feature(self) -> str | None:
        """Give the model's name for the column of texts, where that is certain."""
        if self.text_column in getattr(self.estimator, "feature_names_in_", [None]):
            return self.text_column
        names = [name for name, column in self._read.items() if column.is_text] or list(self._read)
        return names[0] if len(names) == 1 else None

    def inputs(self, texts: Sequence[str], rows: Sequence[Row] = ()) -> Any:
        """A pipeline that was fitted on a data frame wants one again."""
        if not self._read:
            return list(texts)
        import pandas

        text = self._text_feature
        is_another = rows and self.text_column not in (None, text) and text in rows[0]
        if is_another or text not in self._read:
            raise AdvsupError(
                f"The model {self.name} reads the columns {', '.join(self._read)}. "
                "Choose the one to paraphrase with --text-column."
            )
        if self.columns and not rows:
            raise AdvsupError(
                f"The model {self.name} also reads {', '.join(self.columns)}, but gets only texts "
                "here. Wrap it in a function that fills in the other columns: file.py:function."
            )
        cells = {one: self._read[one].series(row.get(one) for row in rows) for one in self.columns}
        unread = dict.fromkeys(self.estimator.feature_names_in_, math.nan)
        return pandas.DataFrame(unread | cells | {text: list(texts)})

    def predict(self, texts: Sequence[str], rows: Sequence[Row] = ()) -> list[Prediction]:
        from sklearn.exceptions import NotFittedError

        if not texts:
            return []
        inputs = self.inputs(texts, rows)
        try:
            with redirect_stdout(sys.stderr):
                answers = self.estimator.predict(inputs)
                if self.reads_sets:
                    return self._sets(inputs, answers)
                if (width := math.prod(getattr(answers, "shape", ())[1:])) > 1:
                    raise several_labels(self.name, f"it gives {width} answers for each text")
                labels = [read_answer(one).label for one in answers]
                scores = self._scores(inputs, labels)
        except NotFittedError as error:
            raise AdvsupError(
                f"The model {self.name} is not fitted. Call its fit method first."
            ) from error
        return list(map(Prediction, labels, scores))

    @property
    def can_refit(self) -> bool:
        from sklearn.base import clone

        try:
            return hasattr(clone(self.estimator), "fit")
        except (TypeError, RuntimeError, AttributeError):
            return False

    def refitted(
        self, texts: Sequence[str], labels: Sequence[str], seed: int, counts: Sequence[int] = ()
    ) -> "ScikitClassifier":
        """Fit a clone with `seed` as every `random_state`. Its classes keep their type.

        `counts` weigh the rows. Where the model takes no weights, a row is repeated that often.
        """
        import numpy
        from sklearn.base import clone

        twin = clone(self.estimator)
        seeded = (key for key in twin.get_params() if key.rpartition("__")[2] == "random_state")
        twin.set_params(**dict.fromkeys(seeded, seed))
        classes = dict(zip(self.labels or (), self.classes, strict=True))
        if not classes and all(label.isdecimal() and str(int(label)) == label for label in labels):
            classes = {label: int(label) for label in set(labels)}
        weights = {}
        if set(counts) - {1} and (name := _weight_parameter(twin)):
            weights[name] = numpy.array(counts, dtype=float)
        elif counts:
            texts, labels = (
                [it for it, count in zip(one, counts, strict=True) for _ in range(count)]
                for one in (texts, labels)
            )
        targets: Any = [classes.get(label, label) for label in labels]
        if self.reads_sets:
            columns = self.labels or sorted(set().union(*map(labels_in, labels)), key=int)
            targets = numpy.array(
                [[it in own for it in columns] for own in map(labels_in, labels)], int
            )
        try:
            with redirect_stdout(sys.stderr):
                twin.fit(self.inputs(texts), targets, **weights)
        except Exception as error:  # the user's steps can raise anything
            raise AdvsupError(
                f"Fitting {self.name} on the texts raised {type(error).__name__}: {error}. "
                "Put that right, or write only the augmented file with --data-only."
            ) from error
        refit = ScikitClassifier(twin)
        refit.reads_sets = self.reads_sets
        return refit

    def _sets(self, inputs: Any, indicators: Any) -> list[Prediction]:
        """The labels are the columns' numbers, and their scores have the shape (texts, labels)."""
        import numpy
        from scipy.special import expit

        flags = indicators.toarray() if hasattr(indicators, "toarray") else numpy.array(indicators)
        if flags.ndim != 2 or not numpy.isin(flags, (0, 1)).all():
            raise AdvsupError(
                f"The model {self.name} gives one label for a text. Leave out --multi-label, or "
                "fit it on a matrix with a 0/1 column for each label."
            )
        scores = flags
        if hasattr(self.estimator, "predict_proba"):
            scores = self.estimator.predict_proba(inputs)
            if isinstance(scores, list):  # for each label, (texts, the values that it has had)
                columns = [
                    it[:, 1] if it.shape[1] > 1 else flags[:, at] for at, it in enumerate(scores)
                ]
                scores = numpy.stack(columns, 1)
        elif hasattr(self.estimator, "decision_function"):
            scores = expit(self.estimator.decision_function(inputs))
        return [
            Prediction(
                set_name(row.nonzero()[0]), {str(at): float(it) for at, it in enumerate(own)}
            )
            for row, own in zip(flags, scores, strict=True)
        ]

    def _scores(self, inputs: Any, labels: list[str]) -> list[Any]:
        """Give probabilities, or else a softmax of the margins, or else nothing."""
        if self.labels and hasattr(self.estimator, "predict_proba"):
            rows = self.estimator.predict_proba(inputs)
            return [read_answer(row, self.labels).scores for row in rows]
        one_against_one = (
            getattr(_last_step(self.estimator), "decision_function_shape", "") == "ovo"
        )
        if self.labels and hasattr(self.estimator, "decision_function") and not one_against_one:
            margins = self.estimator.decision_function(inputs)
            rows = [[0.0, margin] for margin in margins] if margins.ndim == 1 else margins
            return [softmax(read_answer(row, self.labels).scores or {}) for row in rows]
        return [None] * len(labels)

    def _check_kind(self) -> None:
        from sklearn.base import is_regressor

        estimator = self.estimator
        is_multi_label = getattr(_last_step(estimator), "multilabel_", False)
        if is_multi_label or any(getattr(one, "ndim", 0) for one in self.classes):
            self.why_sets = "it was fitted on a matrix with a column for each"
            self.labels = list(map(str, range(len(self.classes))))
        if is_regressor(estimator):
            raise AdvsupError(
                f"The model {self.name} does not choose one label among several. "
                "Wrap it in a function that turns its output into a label: file.py:function."
            )
        width = getattr(estimator, "n_features_in_", 1)
        if width > 1 and not self._read:
            raise AdvsupError(
                f"The model {self.name} takes {width} features, not a text. Give it with its "
                "vectoriser, as in make_pipeline(vectoriser, model), or wrap it in a function "
                "that fills in the other columns: file.py:function."
            )


def _weight_parameter(estimator: Any) -> str | None:
    """Give the argument of `fit` that takes the rows' weights, if one does."""
    import sklearn
    from sklearn.pipeline import Pipeline
    from sklearn.utils.validation import has_fit_parameter

    # With routing on, each step would have to be told whether it wants them.
    if sklearn.get_config()["enable_metadata_routing"]:
        return None
    # A subclass, such as imbalanced-learn's, may change the number of rows on the way.
    if type(estimator) is Pipeline:
        name, last = estimator.steps[-1]
        return (own := _weight_parameter(last)) and f"{name}__{own}"
    # A wrapper takes them only to pass them on, and may keep them from a model that takes none.
    inner = getattr(estimator, "estimator", None)
    if hasattr(inner, "fit") and not has_fit_parameter(inner, "sample_weight"):
        return None
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _last_step(estimator: Any) -> Any:
    return list(steps(estimator))[-1]


def _fingerprint(estimator: Any) -> str:
    """Hash only the last step: a vectoriser's state holds an address, which always differs."""
    import joblib

    try:
        return f"@{joblib.hash(estimator)[:12]}"
    except Exception:  # a model that cannot be pickled fails in many ways, and works all the same
        return ""
