"""A torch module, or a TextAttack wrapper around one, as the model."""

import hashlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from advsup.victims.answers import with_probabilities
from advsup.victims.function import FunctionClassifier, declared_labels
from advsup.victims.modes import modules_used_by
from advsup.victims.protocol import Prediction

_TEXTS_PER_BATCH = 32


class TorchClassifier(FunctionClassifier):
    """A callable from texts to logits or probabilities, (texts, classes), without gradients."""

    def __init__(self, call: Callable[[list[str]], Any], owner: object) -> None:
        modules = modules_used_by(owner)
        name = type(owner).__name__ + (f"@{weights_hash(*modules)}" if modules else "")
        labels = next(filter(None, map(declared_labels, [owner, *modules])), None)
        super().__init__(partial(_scores, call), name, labels)

    @classmethod
    def from_module(cls, module: nn.Module, tokenizer: Any = None) -> "TorchClassifier":
        """With no tokenizer, the module's `predict` or else its `forward` takes the texts."""
        if tokenizer is None:
            return cls(getattr(module, "predict", module), module)
        return cls(partial(_tokenize_and_call, module, tokenizer), module)

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        found: list[Prediction] = []
        for start in range(0, len(texts), _TEXTS_PER_BATCH):
            batch = texts[start : start + _TEXTS_PER_BATCH]
            with torch.no_grad():
                answers = super().predict(batch)
            if len(answers) != len(batch):
                raise ValueError(f"it returned {len(answers)} answers for {len(batch)} texts")
            found += map(with_probabilities, answers)
        return found


def weights_hash(*modules: nn.Module) -> str:
    """A short hash, so that a retrained model never passes for the old one."""
    digest = hashlib.sha256()
    for module in modules:
        for tensor in module.parameters():
            if not nn.parameter.is_lazy(tensor) and not tensor.is_meta:
                digest.update(tensor.detach().cpu().reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()[:12]


def device_of(module: nn.Module) -> torch.device:
    return next(module.parameters(), torch.empty(0)).device


def _scores(call: Callable[[list[str]], Any], texts: list[str]) -> Any:
    output = call(texts)
    if isinstance(output, Mapping) and "logits" in output:
        output = output["logits"]
    elif isinstance(output, tuple) and output and getattr(output[0], "ndim", 0) == 2:
        output = output[0]  # before the hidden states, or the attention
    output = getattr(output, "logits", output)
    if isinstance(output, Tensor) and output.is_floating_point() and output[0].numel() == 1:
        raise ValueError(
            "it returned one number for each text, which could be a logit or a probability: "
            "return one for each class"
        )
    return output


def _tokenize_and_call(module: nn.Module, tokenizer: Any, texts: list[str]) -> Any:
    if hasattr(tokenizer, "model_input_names"):  # one from transformers
        encoded = tokenizer(texts, padding=True, return_tensors="pt")
        taken = inspect.signature(module.forward).parameters
        ids = encoded.pop("input_ids").to(device_of(module))
        others = {name: value.to(ids.device) for name, value in encoded.items() if name in taken}
        return module(ids, **others)

    def placed(value: Any) -> Any:
        return value.to(device_of(module)) if isinstance(value, Tensor) else value

    inputs = tokenizer(texts)
    if isinstance(inputs, Mapping):
        return module(**{name: placed(value) for name, value in inputs.items()})
    if isinstance(inputs, tuple):
        return module(*map(placed, inputs))
    return module(placed(torch.as_tensor(inputs)))
