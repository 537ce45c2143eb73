"""DeBERTa-v3-xsmall's encoder, without the work that transformers repeats or throws away.

Rows are laid end to end, with no padding. Relative positions are projected once, only those
that a row can reach are attended to, and the last layer finishes only each row's first piece.

It is written by hand because loading and scoring 20 pairs takes transformers 5.5 times as long,
and ONNX Runtime twice as long after an export; CTranslate2 has no DeBERTa.
"""

import math
from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional

from advsup.neural.int8 import Layer, LayerMaker
from advsup.neural.pretrained import Weights

MOST_PIECES = 512
LAYERS, WIDTH = 12, 384
# The inputs and outputs of each block's linear layers.
SHAPES = {
    "roles": (WIDTH, 3 * WIDTH),
    "merge": (WIDTH, WIDTH),
    "widen": (WIDTH, 4 * WIDTH),
    "narrow": (4 * WIDTH, WIDTH),
}
_HEADS, _EPSILON, _BUCKETS = 6, 1e-7, 256


def _buckets(device: torch.device) -> Tensor:
    """Give the row of the position table for each distance from 511 down to -511: (1023,)."""
    distance = torch.arange(MOST_PIECES - 1, -MOST_PIECES, -1, device="cpu")
    exact = _BUCKETS // 2
    beyond = (distance.abs() / exact).log() / math.log((MOST_PIECES - 1) / exact)
    far = distance.sign() * ((beyond * (exact - 1)).ceil() + exact)
    bucket = torch.where(distance.abs() <= exact, distance, far).long()
    return (bucket + _BUCKETS).clamp(0, 2 * _BUCKETS - 1).to(device)


def _by_distance(scores: Tensor) -> Tensor:
    """View (heads, n, 2n - 1) scores as (heads, n, n), where [i, j] is [i, n - 1 - i + j]."""
    heads, length, distances = scores.shape
    strides = (length * distances, distances - 1, 1)
    return scores.as_strided((heads, length, length), strides, length - 1)


class _Block:
    def __init__(self, weights: Weights, at: int, positions: Tensor, make: LayerMaker) -> None:
        name = f"deberta.encoder.layer.{at}"

        def dense(ours: str, part: str) -> Layer:
            return make(f"{at}_{ours}", *weights.pair(f"{name}.{part}.dense"))

        def projected(weight: Tensor, bias: Tensor) -> Tensor:
            rows = functional.linear(positions, weight, bias)
            return rows[_buckets(rows.device)].unflatten(1, (_HEADS, -1)).transpose(0, 1)

        query, key, value = (
            weights.pair(f"{name}.attention.self.{role}_proj") for role in ("query", "key", "value")
        )
        scale = (3 * positions.size(1) / _HEADS) ** -0.5
        query = (query[0] * scale, query[1] * scale)
        weight, bias = map(torch.cat, zip(query, key, value, strict=True))
        self._roles = make(f"{at}_roles", weight, bias)
        # Each is (heads, 1023, head width).
        self._position_keys = projected(*key).contiguous()
        self._position_queries = projected(*query).flip(1).contiguous()
        self._merge = dense("merge", "attention.output")
        self._widen, self._narrow = dense("widen", "intermediate"), dense("narrow", "output")
        self._norms = [
            weights.layer_norm(f"{name}.{part}.LayerNorm", _EPSILON)
            for part in ("attention.output", "output")
        ]

    def __call__(self, states: Tensor, lengths: list[int], kept: Tensor | slice) -> Tensor:
        """Turn (pieces, width) states into the next states of the `kept` pieces."""
        roles = self._roles(states).unflatten(1, (3, _HEADS, -1)).permute(1, 2, 0, 3)
        attended = torch.cat([self._attend(*row) for row in roles.split(lengths, 2)]).flatten(1)
        states = self._norms[0](self._merge(attended[kept]).add_(states[kept]))
        return self._norms[1](self._narrow(functional.gelu(self._widen(states))).add_(states))

    def _attend(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        """Attend within one row of n pieces, from (heads, n, _) to (n, heads, _)."""
        reach = slice(MOST_PIECES - query.size(1), MOST_PIECES + query.size(1) - 1)
        scores = torch.bmm(query, key.mT)
        scores += _by_distance(torch.bmm(query, self._position_keys[:, reach].mT))
        scores += _by_distance(torch.bmm(key, self._position_queries[:, reach].mT)).mT
        return torch.bmm(scores.softmax(-1), value).transpose(0, 1)


class Deberta:
    def __init__(self, weights: Weights, make: LayerMaker) -> None:
        self._words = weights["deberta.embeddings.word_embeddings.weight"]
        self._norm = weights.layer_norm("deberta.embeddings.LayerNorm", _EPSILON)
        positions = weights["deberta.encoder.rel_embeddings.weight"]
        positions = weights.layer_norm("deberta.encoder.LayerNorm", _EPSILON)(positions)
        self._blocks = [_Block(weights, at, positions, make) for at in range(LAYERS)]
        self._pool = weights.pair("pooler.dense")

    def __call__(
        self, rows: Sequence[Sequence[int]], added: Tensor, depth: int
    ) -> tuple[Tensor, Tensor]:
        """Read rows of piece ids, with the vectors `added` to the pieces' own: (pieces, WIDTH).

        Gives each row's pooled state, (rows, WIDTH), and the pieces' states after `depth` blocks.
        """
        device, lengths = self._words.device, list(map(len, rows))
        ids = torch.tensor([piece for row in rows for piece in row], device=device)
        states = inner = self._norm(self._words[ids]) + added
        for done, block in enumerate(self._blocks[:-1], 1):
            states = block(states, lengths, slice(None))
            inner = states if done <= depth else inner
        firsts = torch.tensor([0, *accumulate(lengths[:-1])], device=device)
        states = self._blocks[-1](states, lengths, firsts)
        return functional.gelu(functional.linear(states, *self._pool)), inner
