"""A Python function as the model."""

import importlib.util
import math
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import redirect_stdout
from numbers import Real
from pathlib import Path
from typing import Any

from advsup.errors import AdvsupError
from advsup.files import file_hash
from advsup.victims.protocol import Prediction


class FunctionClassifier:
    """Wraps a function from a list of texts to a list of labels, or of `{label: score}`.

    What the function prints goes to standard error, since standard output holds the results.
    """

    labels = None

    def __init__(self, function: Callable[[list[str]], Any], name: str | None = None) -> None:
        self.function = function
        self.name = name or getattr(function, "__name__", type(function).__name__)

    @classmethod
    def from_file(cls, path: Path, name: str) -> "FunctionClassifier":
        """Runs the file, as importing it would."""
        spec = importlib.util.spec_from_file_location(f"advsup_model_{path.stem}", path)
        if not path.is_file() or not spec or not spec.loader:
            raise AdvsupError(f"The model file {path} does not exist. Give --model file.py:name.")
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        sys.path.append(str(path.resolve().parent))  # so that it can import its neighbours
        try:
            with redirect_stdout(sys.stderr):
                spec.loader.exec_module(module)
        except AdvsupError:
            raise
        except (Exception, SystemExit) as error:
            raise AdvsupError(
                f"Running {path} raised {type(error).__name__}: {error}. "
                f"Run `python {path}` to see where."
            ) from error
        function = getattr(module, name, None)
        if not callable(function):
            raise AdvsupError(
                f"{path} has no function {name!r}. "
                "Define one from a list of texts to a list of labels."
            )
        return cls(function, f"{path.name}:{name}@{file_hash(path)}")

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        with redirect_stdout(sys.stderr):
            answers = self.function(list(texts))
            if hasattr(answers, "columns"):  # a data frame iterates over its column names
                answers = answers.to_dict("records")
            if isinstance(answers, str | Mapping | Set) or not isinstance(answers, Iterable):
                raise ValueError(f"it returned a {type(answers).__name__}, not a list")
            return [_prediction(answer) for answer in answers]


def _prediction(answer: Any) -> Prediction:
    if hasattr(answer, "tolist"):
        answer = answer.tolist()
    if _is_row_of_scores(answer):
        answer = dict(enumerate(answer))
    elif isinstance(answer, Mapping) and set(answer) == {"label", "score"}:
        answer = answer["label"]  # from a transformers pipeline
    if isinstance(answer, Mapping) and answer:
        scores = {str(label): float(score) for label, score in answer.items()}
        if any(map(math.isnan, scores.values())):
            raise ValueError("it returned a score that is NaN")
        return Prediction(max(scores, key=scores.__getitem__), scores)
    if isinstance(answer, str | int) or (isinstance(answer, float) and answer.is_integer()):
        return Prediction(str(answer))
    raise ValueError(f"it returned {answer!r:.60}, which is neither a label nor {{label: score}}")


def _is_row_of_scores(answer: object) -> bool:
    return (
        isinstance(answer, list | tuple)
        and len(answer) > 1
        and all(isinstance(score, Real) for score in answer)
    )
