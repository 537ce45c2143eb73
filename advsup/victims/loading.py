"""Models by name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from advsup.errors import AdvsupError
from advsup.victims.function import FunctionClassifier
from advsup.victims.huggingface import Checkpoint, TransformersClassifier
from advsup.victims.protocol import Classifier

Model = str | Path | Callable[[list[str]], Any] | Classifier


def load_classifier(model: Model) -> Classifier:
    if isinstance(model, str | Path):
        return _load_named(str(model))
    if isinstance(model, Classifier):
        return model
    if callable(model):
        return FunctionClassifier(model)
    raise AdvsupError(
        f"A {type(model).__name__} cannot be used as the model. "
        "Pass a function from a list of texts to a list of labels, such as its predict method."
    )


def _load_named(name: str) -> Classifier:
    if name.startswith("hf:"):
        return TransformersClassifier(Checkpoint(name.removeprefix("hf:")))
    file, _, function = name.rpartition(":")
    if file.endswith(".py"):
        return FunctionClassifier.from_file(Path(file).expanduser(), function)
    if name == "bilstm" or Path(name).is_dir():
        from advsup.victims.bilstm import SHIPPED, BiLstmClassifier

        return BiLstmClassifier.load(SHIPPED if name == "bilstm" else Path(name))
    raise AdvsupError(
        f"Unknown model {name!r}. "
        "Choose bilstm, a saved model's folder, hf:NAME or file.py:function."
    )
