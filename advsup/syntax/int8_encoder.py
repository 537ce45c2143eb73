"""The parser's trained encoder in int8, on sentences laid end to end.

It is written by hand because ONNX Runtime's int8 depends on the batch, and CTranslate2's encoder,
though it takes a third less time, needs a conversion and cannot be pickled for TextAttack.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from advsup.neural.int8 import Int8Linear


class _Block:
    def __init__(self, layer: Any) -> None:
        """Take the weights of a trained TransformerEncoderLayer."""
        attention = layer.self_attn
        self._heads, self._norms = attention.num_heads, (layer.norm1, layer.norm2)
        self._roles = Int8Linear(attention.in_proj_weight, attention.in_proj_bias)
        self._merge, self._widen, self._narrow = (
            Int8Linear(dense.weight, dense.bias)
            for dense in (attention.out_proj, layer.linear1, layer.linear2)
        )

    def __call__(self, states: Tensor, lengths: list[int]) -> Tensor:
        """Turn (pieces, width) states into the next, for sentences of these lengths."""
        # (3, 1, heads, pieces, head width)
        roles = self._roles(states).unflatten(1, (3, 1, self._heads, -1)).permute(1, 2, 3, 0, 4)
        # One sentence at a time, so that no other can sway it.
        attended = [
            functional.scaled_dot_product_attention(*sentence)[0].transpose(0, 1)
            for sentence in roles.split(lengths, 3)
        ]
        states = self._norms[0](self._merge(torch.cat(attended).flatten(1)).add_(states))
        return self._norms[1](self._narrow(functional.gelu(self._widen(states))).add_(states))


class Int8Encoder:
    def __init__(self, layers: Iterable[torch.nn.Module]) -> None:
        self._blocks = [_Block(layer) for layer in layers]

    def __call__(self, states: Tensor, padding: Tensor) -> Tensor:
        """Encode (batch, pieces, width) states, but for the (batch, pieces) that are padding."""
        real = ~padding
        packed, lengths = states[real], real.sum(1).tolist()
        for block in self._blocks:
            packed = block(packed, lengths)
        return states.index_put((real,), packed)
