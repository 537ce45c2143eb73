"""Choosing the adapter for a Python object. Its library is told by name, and never imported."""

from typing import Any

from advsup.errors import AdvsupError
from advsup.victims.checkpoint import LoadedCheckpoint
from advsup.victims.function import FunctionClassifier, declared_labels
from advsup.victims.huggingface import TransformersClassifier
from advsup.victims.protocol import Classifier
from advsup.victims.scikit import ScikitClassifier


def adapt(model: Any) -> Classifier:
    if isinstance(model, type):
        raise AdvsupError(f"{model.__name__} is a class. Give an instance of it as the model.")
    if isinstance(model, Classifier):
        if type(model).__module__.startswith("advsup.victims."):
            return model
        return FunctionClassifier(model.predict, str(model.name), declared_labels(model))
    if isinstance(model, tuple | list) and len(model) == 2:
        return _from_pair(*model)
    if _is_estimator(model):
        return ScikitClassifier(model)
    if _is_a(model, "transformers", "Pipeline"):
        return _from_pipeline(model)
    if _is_a(model, "transformers", "PreTrainedModel"):
        raise AdvsupError("A transformers model needs its tokenizer. Give (model, tokenizer).")
    if _is_a(model, "textattack", "ModelWrapper"):
        return _from_wrapper(model)
    if _is_a(model, "torch", "Module"):
        return _from_module(model)
    if callable(model):
        return FunctionClassifier(model, labels=declared_labels(model))
    if callable(getattr(model, "predict", None)):
        return FunctionClassifier(model.predict, type(model).__name__, declared_labels(model))
    raise _unusable(f"An object of type {type(model).__name__}")


def _is_a(model: object, library: str, name: str) -> bool:
    return any(
        kind.__name__ == name and kind.__module__.partition(".")[0] == library
        for kind in type(model).__mro__
    )


def _is_estimator(model: object) -> bool:
    return _is_a(model, "sklearn", "BaseEstimator") and hasattr(model, "predict")


def _from_pair(first: Any, second: Any) -> Classifier:
    """Adapt a model and what turns texts into its inputs, given in either order."""
    for model, reader in ((first, second), (second, first)):
        if _is_estimator(model) and hasattr(reader, "transform"):
            from sklearn.pipeline import make_pipeline

            return ScikitClassifier(make_pipeline(reader, model))
        if _is_a(model, "torch", "Module") and callable(reader):
            model = _bare(model)
            has_config = hasattr(getattr(model, "config", None), "id2label")
            if has_config and _is_a(reader, "transformers", "PreTrainedTokenizerBase"):
                return TransformersClassifier(LoadedCheckpoint(model, reader))
            return _from_module(model, reader)
    raise _unusable(f"A pair of {type(first).__name__} and {type(second).__name__}")


def _bare(module: Any) -> Any:
    """Take off the wrapper that spreads a module over devices, which hides its labels."""
    is_spread = any(_is_a(module, "torch", f"{kind}DataParallel") for kind in ("", "Distributed"))
    return module.module if is_spread else module


def _from_module(module: Any, tokenizer: Any = None) -> Classifier:
    from advsup.victims.torch_module import TorchClassifier

    return TorchClassifier.from_module(_bare(module), tokenizer)


def _from_pipeline(pipeline: Any) -> Classifier:
    if not _is_a(pipeline, "transformers", "TextClassificationPipeline"):
        raise AdvsupError(
            f"A {type(pipeline).__name__} is not a text-classification pipeline. "
            "Wrap it in a function from a list of texts to a list of labels."
        )
    is_stock = type(pipeline).__module__.startswith("transformers.")
    if not is_stock or not _is_a(pipeline.model, "torch", "Module"):
        return FunctionClassifier(pipeline)
    options = pipeline._preprocess_params
    checkpoint = LoadedCheckpoint(pipeline.model, pipeline.tokenizer)
    if options.get("truncation"):
        checkpoint.cut_at = options.get("max_length") or checkpoint.longest
    return TransformersClassifier(checkpoint)


def _from_wrapper(wrapper: Any) -> Classifier:
    from advsup.victims.torch_module import TorchClassifier

    # The stock wrapper pads every text to the model's limit, which is many times slower.
    if type(wrapper).__name__ == "HuggingFaceModelWrapper" and hasattr(wrapper.model, "config"):
        checkpoint = LoadedCheckpoint(wrapper.model, wrapper.tokenizer)
        checkpoint.cut_at = checkpoint.longest
        return TransformersClassifier(checkpoint)
    return TorchClassifier(wrapper, wrapper)


def _unusable(what: str) -> AdvsupError:
    return AdvsupError(
        f"{what} cannot be used as the model. Give a function from a list of texts to a list of "
        "labels, a scikit-learn or transformers pipeline, a torch module, a (model, tokenizer) "
        "pair, or a TextAttack wrapper."
    )
