"""DistilGPT2, for scoring only. Texts that begin alike share the work on their beginning.

It is written by hand because transformers and ONNX Runtime take 1.7 to 2 times as long in floats,
while int8 in ONNX Runtime or CTranslate2 is off by 9 to 13 nats a sentence, and here by 0.3.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from advsup.neural.batching import length_batches
from advsup.neural.int8 import Layer, linear
from advsup.neural.pieces import pad
from advsup.neural.pretrained import Weights

_LAYERS, _HEADS, _EPSILON = 6, 12, 1e-5
_PIECES_PER_ATTENTION = 256
# The output layer is applied in parts that stay in the processor's cache.
_WORDS_PER_PART = 4096


class _Prefixes:
    """Holds the distinct beginnings of some rows of pieces as the nodes of a tree."""

    def __init__(self, rows: Sequence[Sequence[int]], device: torch.device) -> None:
        nodes: dict[tuple[int, int, int], int] = {}
        self.paths: list[list[int]] = []
        for row in rows:
            node, path = -1, []
            for position, piece in enumerate(row):
                node = nodes.setdefault((node, position, piece), len(nodes))
                path.append(node)
            self.paths.append(path)
        _, self.positions, self.pieces = torch.tensor(list(nodes), device=device).T
        # Paths of similar length, each group (paths, longest), padded with -1.
        self.groups = [
            pad([self.paths[index] for index in group], -1, device)
            for group in length_batches(list(map(len, rows)), _PIECES_PER_ATTENTION)
        ]


class _Block:
    def __init__(self, weights: Weights, name: str, int8: bool) -> None:
        def dense(part: str) -> Layer:
            weight, bias = weights.pair(f"{name}.{part}")
            return linear(weight.T, bias, int8)

        self._norms = [weights.layer_norm(f"{name}.ln_{number}", _EPSILON) for number in (1, 2)]
        self._roles, self._merge = dense("attn.c_attn"), dense("attn.c_proj")
        self._widen, self._narrow = dense("mlp.c_fc"), dense("mlp.c_proj")
        # Sums in double precision hide the padding and the batch from the rounding to int8.
        self._attention_type = torch.float64 if int8 else torch.float32

    def __call__(self, states: Tensor, groups: Sequence[Tensor]) -> Tensor:
        """Turn (nodes, width) states into the next, attending along each group's paths."""
        roles = self._roles(self._norms[0](states)).to(self._attention_type)
        attended = torch.empty_like(states)
        for paths in groups:
            # Each is (paths, heads, longest, head width).
            query, key, value = roles[paths].unflatten(2, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
            mixed = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
            real = paths >= 0
            attended[paths[real]] = mixed.transpose(1, 2)[real].flatten(1).float()
        states = states + self._merge(attended)
        wide = functional.gelu(self._widen(self._norms[1](states)), approximate="tanh")
        return states + self._narrow(wide)


class Gpt2:
    def __init__(self, weights: Weights, int8: bool) -> None:
        self._words = weights["transformer.wte.weight"]
        self._positions = weights["transformer.wpe.weight"]
        self._blocks = [_Block(weights, f"transformer.h.{at}", int8) for at in range(_LAYERS)]
        self._norm = weights.layer_norm("transformer.ln_f", _EPSILON)
        self._outputs = [
            linear(part, part.new_zeros(len(part)), int8)
            for part in weights["transformer.wte.weight"].split(_WORDS_PER_PART)
        ]

    @torch.inference_mode()
    def __call__(self, rows: Sequence[Sequence[int]]) -> list[list[float]]:
        """Give the surprisal in nats of each piece of each row but its first."""
        device = self._words.device
        tree = _Prefixes([row[:-1] for row in rows], device)
        states = self._words[tree.pieces] + self._positions[tree.positions]
        for block in self._blocks:
            states = block(states, tree.groups)
        states = self._norm(states)
        totals = torch.stack([part(states).logsumexp(1) for part in self._outputs], 1).logsumexp(1)
        nodes = torch.tensor([node for path in tree.paths for node in path], device=device)
        following = torch.tensor([piece for row in rows for piece in row[1:]], device=device)
        nats = totals[nodes] - (states[nodes] * self._words[following]).sum(1)
        return [row.tolist() for row in nats.cpu().split(list(map(len, tree.paths)))]
