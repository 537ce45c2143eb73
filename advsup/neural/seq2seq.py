"""A transformers encoder-decoder whose linear layers are swapped for faster or adapted ones."""

from typing import Any

import torch
from torch import Tensor, nn

from advsup.hub import load_pretrained
from advsup.neural import int8
from advsup.neural.int8 import Layer, LayerMaker


class _Swapped(nn.Module):
    # T5 asks a layer for its weight's type.
    weight = None

    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self._layer = layer

    def forward(self, states: Tensor) -> Tensor:
        return self._layer(states.flatten(0, -2)).unflatten(0, states.shape[:-1])


class Seq2Seq:
    def __init__(self, name: str, device: torch.device) -> None:
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        self.tokenizer: Any = load_pretrained(AutoTokenizer, name)
        model = load_pretrained(AutoModelForSeq2SeqLM, name, torch_dtype=torch.float32)
        self.model: Any = model.eval().requires_grad_(False).to(device)
        self.device = device

    @property
    def shapes(self) -> dict[str, tuple[int, int]]:
        """The inputs and outputs of each linear layer, by a name that has no full stop."""
        return {
            name.replace(".", "_"): (layer.in_features, layer.out_features)
            for name, layer in self.model.named_modules()
            if isinstance(layer, nn.Linear)
        }

    def swap_layers(self, make: LayerMaker) -> None:
        """Replace each linear layer with `make(name, weight, bias)`, and fit those in int8."""
        from transformers.activations import NewGELUActivation

        for name, module in list(self.model.named_modules()):
            if isinstance(module, NewGELUActivation):  # the same function, in one operation
                self.model.set_submodule(name, nn.GELU("tanh"))
            elif isinstance(module, nn.Linear):
                weight = module.weight.data
                bias = weight.new_zeros(len(weight)) if module.bias is None else module.bias.data
                self.model.set_submodule(name, _Swapped(make(name.replace(".", "_"), weight, bias)))
        sample = self.tokenizer(list(int8.SAMPLE), padding=True, return_tensors="pt")
        ids, mask = sample.input_ids.to(self.device), sample.attention_mask.to(self.device)
        with torch.no_grad():
            self.model(input_ids=ids, attention_mask=mask, labels=ids)
