"""Models by name, by path, by URL, or as Python objects."""

import copy
import json
import re
from pathlib import Path
from typing import Any, TypeAlias

from advsup.chat.client import PREFIX
from advsup.errors import AdvsupError
from advsup.user_code.files import from_pickle, from_python_file, is_pickle
from advsup.user_code.neighbours import Neighbours
from advsup.victims.chat import ChatClassifier
from advsup.victims.checkpoint import Checkpoint
from advsup.victims.huggingface import TransformersClassifier
from advsup.victims.label_sets import several_labels
from advsup.victims.objects import adapt
from advsup.victims.peft_adapter import ADAPTER_CONFIG
from advsup.victims.protocol import Classifier

# A name, a path, a URL, or an object of any library that `adapt` knows.
Model: TypeAlias = Any


def load_classifier(
    model: Model, prompt: str | Path | None = None, multi_label: bool = False
) -> Classifier:
    """`prompt` is a chat model's file. With `multi_label`, each answer is read as a set."""
    classifier: Any
    if isinstance(model, str) and model.startswith(PREFIX):
        classifier = ChatClassifier(model.removeprefix(PREFIX), prompt)
    else:
        classifier = _load_named(str(model)) if isinstance(model, str | Path) else adapt(model)
    if multi_label and not hasattr(classifier, "reads_sets"):
        raise AdvsupError(f"{classifier.name} gives one label for a text. Leave out --multi-label.")
    if multi_label:
        classifier.reads_sets = True
    elif why := getattr(classifier, "why_sets", None):
        raise several_labels(classifier.name, why)
    return classifier


def _load_named(name: str) -> Classifier:
    if re.match(r"\s*https?:", name, re.IGNORECASE):
        from advsup.victims.service import HttpClassifier

        return HttpClassifier(name)
    if name.startswith("hf:"):
        return TransformersClassifier(Checkpoint(name.removeprefix("hf:")))
    if name == "bilstm":
        return _load_bilstm(None)
    file, _, attribute = name.rpartition(":")
    if file.endswith(".py"):
        path = Path(file).expanduser()
        return _from_file(*from_python_file(path, attribute), path, f"{path.name}:{attribute}")
    path = Path(name).expanduser()
    if name and path.is_dir():
        return _load_folder(path)
    if is_pickle(path) and "://" not in name:
        return _from_file(*from_pickle(path), path, path.name)
    raise _unknown(name)


def _from_file(model: object, neighbours: Neighbours, path: Path, title: str) -> Classifier:
    """The name hashes the file, its neighbours and, where the adapter sees them, its weights."""
    try:
        classifier: Any = copy.copy(adapt(model))
    except AdvsupError as error:
        raise AdvsupError(f"{title}: {error}") from error
    classifier.predict = neighbours.around(classifier.predict)
    if isinstance(classifier, TransformersClassifier):
        return classifier  # its own name keeps it from being chosen as its own judge
    names_weights = path.suffix == ".py" and re.search("@|://", classifier.name)
    marks = [classifier.name] if names_weights else []
    classifier.name = f"{title}@{neighbours.fingerprint(path, *marks)}"
    return classifier


def _load_folder(folder: Path) -> Classifier:
    config, is_transformers = folder / "config.json", (folder / ADAPTER_CONFIG).exists()
    try:
        is_transformers = is_transformers or "model_type" in json.loads(config.read_bytes())
    except (OSError, ValueError, TypeError):
        if pickles := sorted(filter(is_pickle, folder.iterdir())):
            raise AdvsupError(
                f"{folder} holds a pickle, which runs code when it is loaded. "
                f"If you trust it, name it: --model {pickles[0]}"
            ) from None
    if is_transformers:
        return TransformersClassifier(Checkpoint(str(folder)))
    return _load_bilstm(folder)


def _load_bilstm(folder: Path | None) -> Classifier:
    from advsup.victims.bilstm import SHIPPED, BiLstmClassifier

    return BiLstmClassifier.load(folder or SHIPPED)


def _unknown(name: str) -> AdvsupError:
    if re.search(r"://|[@?]|^[\w.-]+:\d+(/|$)", name):  # not quoted: it may hold a password
        return AdvsupError("Unknown model. A service's URL starts with http:// or https://.")
    if name.endswith(".py"):
        return AdvsupError(f"Say which function or model of the file to use: {name}:predict")
    if name.endswith((".pt", ".pth", ".ckpt", ".safetensors", ".bin", ".onnx", ".h5", ".keras")):
        return AdvsupError(
            f"{name} does not say how to turn a text into the model's input. "
            "Load it in a Python file, as classifiers/torch_module.py does, and give file.py:name."
        )
    return AdvsupError(
        f"Unknown model {name!r}. Choose bilstm, a saved model's folder, hf:NAME, "
        "a .joblib or .pkl file, file.py:name, chat:MODEL@URL, or a URL."
    )
