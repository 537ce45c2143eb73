"""Low-rank changes to frozen linear layers (Hu et al. 2021)."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from advsup.neural import int8
from advsup.neural.int8 import Layer


class LowRank(nn.Module):
    """Holds a change for each named layer. `shapes` gives the layer's inputs and outputs."""

    def __init__(self, shapes: Mapping[str, tuple[int, int]], rank: int) -> None:
        super().__init__()
        self.down, self.up = nn.ParameterDict(), nn.ParameterDict()
        for name, (inputs, outputs) in shapes.items():
            self.down[name] = torch.randn(rank, inputs) / (3 * inputs) ** 0.5
            self.up[name] = torch.zeros(outputs, rank)

    @torch.no_grad()
    def merged(self, name: str, weight: Tensor, bias: Tensor) -> Layer:
        """Add the change to `weight` in place, and make a layer that costs nothing more to run."""
        weight.addmm_(self.up[name], self.down[name])
        return int8.linear(weight, bias, int8.is_used_on(weight.device))

    def trainable(self, name: str, weight: Tensor, bias: Tensor) -> Layer:
        """Make a layer whose change gets gradients."""
        frozen = int8.frozen(weight, bias)
        return lambda states: torch.addmm(
            frozen(states), functional.linear(states, self.down[name]), self.up[name].T
        )
