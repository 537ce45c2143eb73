"""The tokenizer and weights of a hub model, read without transformers, which is slow to import."""

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from advsup.hub import hub_file
from advsup.neural.int8 import Layer


def read_tokenizer(repository: str) -> Tokenizer:
    loaded = Tokenizer.from_file(str(hub_file(repository, "tokenizer.json")))
    loaded.no_padding()
    loaded.no_truncation()
    return loaded


class Weights:
    def __init__(self, repository: str, device: torch.device) -> None:
        self._path, self._device = hub_file(repository, "model.safetensors"), device

    def __getitem__(self, name: str) -> Tensor:
        """Read one tensor. On a CPU it maps the file, so only the rows in use take memory."""
        with safe_open(self._path, "pt") as file:
            return file.get_tensor(name).to(self._device)

    def pair(self, name: str) -> tuple[Tensor, Tensor]:
        """Copy a layer's weight and bias. Mapping each would take 10 GB of address space."""
        return self[f"{name}.weight"].clone(), self[f"{name}.bias"].clone()

    def layer_norm(self, name: str, epsilon: float) -> Layer:
        weight, bias = self.pair(name)
        return lambda states: functional.layer_norm(states, weight.shape, weight, bias, epsilon)
