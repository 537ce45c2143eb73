"""A torch module, or a TextAttack wrapper around one, as the model."""

import hashlib
import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from advsup.victims.answers import with_probabilities
from advsup.victims.eval_mode import modules_used_by
from advsup.victims.function import FunctionClassifier, declared_labels
from advsup.victims.grouping import map_by_key
from advsup.victims.protocol import Prediction

_TEXTS_PER_BATCH = 32


class TorchClassifier(FunctionClassifier):
    """A callable from texts to logits or probabilities, (texts, classes), without gradients."""

    def __init__(self, call: Callable[..., Any], owner: object, tokenizer: Any = None) -> None:
        modules = modules_used_by(owner)
        name = type(owner).__name__ + (f"@{weights_hash(*modules)}" if modules else "")
        labels = next(filter(None, map(declared_labels, [owner, *modules])), None)
        super().__init__(partial(_scores, call), name, labels)
        self._tokenizer = tokenizer

    @classmethod
    def from_module(cls, module: nn.Module, tokenizer: Any = None) -> "TorchClassifier":
        """With no tokenizer, the module's `predict` or else its `forward` takes the texts."""
        if tokenizer is None:
            return cls(getattr(module, "predict", module), module)
        return cls(partial(_tokenize_and_call, module, tokenizer), module, tokenizer)

    @torch.no_grad()
    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        # Nothing says that the module ignores padding, so only texts of one length go together.
        shapes = [() if self._tokenizer is None else _shape(self._tokenizer([a])) for a in texts]
        answers = map_by_key(super().predict, texts, shapes, _TEXTS_PER_BATCH)
        return answers if self.reads_sets else list(map(with_probabilities, answers))


def weights_hash(*modules: nn.Module) -> str:
    """Hash the weights, so that a retrained model never passes for the old one."""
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


def _shape(inputs: Any) -> Hashable:
    """Give the sizes of whatever a tokenizer returns."""
    if isinstance(inputs, Mapping):
        inputs = list(inputs.values())
    if isinstance(inputs, list | tuple):
        return tuple(map(_shape, inputs))
    return tuple(getattr(inputs, "shape", ()))


def _parameters(module: nn.Module) -> Mapping[str, inspect.Parameter]:
    """Give what `forward` takes. A wrapper that passes its arguments on takes its child's."""
    taken, children = inspect.signature(module.forward).parameters, list(module.children())
    passes_on = all(one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD) for one in taken.values())
    is_wrapper = passes_on and len(children) == 1 and any(children[0].children())
    return _parameters(children[0]) if is_wrapper else taken


def _tokenize_and_call(module: nn.Module, tokenizer: Any, texts: list[str]) -> Any:
    if hasattr(tokenizer, "model_input_names"):  # one from transformers
        encoded = tokenizer(texts, return_tensors="pt").to(device_of(module))
        taken = _parameters(module)
        kinds = [one.kind for one in taken.values()]
        takes_any = inspect.Parameter.VAR_KEYWORD in kinds
        by_name = "input_ids" in taken or kinds[0] == inspect.Parameter.VAR_KEYWORD
        ids = [] if by_name else [encoded.pop("input_ids")]
        return module(*ids, **{key: encoded[key] for key in encoded if takes_any or key in taken})

    def placed(value: Any) -> Any:
        return value.to(device_of(module)) if isinstance(value, Tensor) else value

    inputs = tokenizer(texts)
    if isinstance(inputs, Mapping):
        return module(**{name: placed(value) for name, value in inputs.items()})
    if isinstance(inputs, tuple):
        return module(*map(placed, inputs))
    return module(placed(torch.as_tensor(inputs)))
