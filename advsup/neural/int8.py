"""Linear layers in 8-bit integers, which an x86 processor multiplies twice as fast as floats.

Each token has its own scale and the sums are exact, so a token's output does not depend on its
batch. Rounding magnifies float noise, though: what feeds a layer must not depend on it either.

They are written by hand because ONNX Runtime's int8 lets a batch move a sentence's surprisal by
8 nats, and CTranslate2's is off by 13 on average.
"""

import platform
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from advsup.switches import is_switched_off

Layer = Callable[[Tensor], Tensor]
# Makes a layer from its name, such as "3_widen", and its pretrained weight and bias.
LayerMaker = Callable[[str, Tensor, Tensor], Layer]

# What the layers are fitted to. A change here changes scores a little.
SAMPLE = (
    "The view is lovely, but the food is bland and overpriced.",
    "Although the room was small, we slept well and would stay there again.",
    "it's a slow, clumsy film that never earns its sentimental ending",
    "Why did the council close the old library on Baker Street in 1998?",
    "Shares fell 4% on Tuesday after the company (a maker of batteries) cut its forecast.",
    '"Don\'t buy this phone," she wrote; nobody at the shop could make it work!',
    "What makes the story so moving is how little the two brothers say to each other.",
    "A warm and funny debut.",
)

# AVX2 adds two products in 16 bits, and 2 * 181 * 90 just fits.
_LARGEST_INPUT, _LARGEST_WEIGHT = 181, 90
_MIXED_INPUTS = 32
# oneDNN compiles and keeps a kernel for each number of rows, so that number is rounded up.
_ROWS_AT_A_TIME = 16


def is_used_on(device: torch.device) -> bool:
    return device.type == "cpu" and not is_switched_off("ADVSUP_INT8") and _has_kernel()


@cache
def _has_kernel() -> bool:
    """Try oneDNN's int8 kernel, which is no public part of torch, and say whether it works."""
    if platform.machine().lower() not in {"x86_64", "amd64"}:
        return False
    matrix = torch.arange(64.0 * 64, device="cpu").sin().view(64, 64)
    try:
        found = Int8Linear(matrix, matrix[0])(matrix)
    except (AttributeError, RuntimeError):
        return False
    return torch.allclose(found, functional.linear(matrix, matrix, matrix[0]), atol=1)


def linear(weight: Tensor, bias: Tensor, int8: bool = False) -> Layer:
    """Make a layer from (tokens, inputs) to (tokens, outputs). `weight` is (outputs, inputs)."""
    if int8 and not weight.size(1) % _MIXED_INPUTS:
        return Int8Linear(weight, bias)
    return lambda states: functional.linear(states, weight, bias)


def frozen(weight: Tensor, bias: Tensor) -> Layer:
    """Make a layer that passes gradients to its input, in int8 where that is used."""
    if not is_used_on(weight.device) or any(size % _MIXED_INPUTS for size in weight.shape):
        return linear(weight, bias)
    forward, backward = Int8Linear(weight, bias), Int8Linear(weight.T, torch.zeros_like(weight[0]))
    # Gradients differ widely in size, so a layer for them must not be centred on a sample.
    backward(torch.stack([torch.ones_like(bias), -torch.ones_like(bias)]))
    return lambda states: _Through.apply(states, forward, backward)


class _Through(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, forward: Layer, backward: Layer) -> Tensor:
        context.layer = backward
        return forward(states)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.layer(gradients[0]), None, None


class Int8Linear:
    """This layer fits its scales to its first input, so a model must read SAMPLE first.

    A few inputs of a transformer's layer are far larger than the rest, and would leave the rest no
    precision. So each is centred, part of its size is moved into the weights, and a rotation
    spreads what is left over its neighbours. None of this changes the product.
    """

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._floats: tuple[Tensor, Tensor] | None = (weight, bias)
        self._rotation = _hadamard(_MIXED_INPUTS, weight)

    def __call__(self, states: Tensor) -> Tensor:
        if self._floats:
            self._fit(*self._floats, states)
            self._floats = None
        states = self._rotate(torch.addcmul(self._shift, states, self._evening))
        low = states.amin(1, keepdim=True)
        step = (states.amax(1, keepdim=True) - low).div_(_LARGEST_INPUT).clamp_(min=1e-12)
        # Torch converts floats to bytes slowly, and to and from int32 quickly.
        rounded = states.sub_(low).div_(step).round_().to(torch.int32).to(torch.uint8)
        padded = functional.pad(rounded, (0, 0, 0, -len(states) % _ROWS_AT_A_TIME))
        sums = torch.ops.onednn.qlinear_pointwise(
            padded, 1.0, 0, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )[: len(states)]
        return torch.addcmul(self._bias, sums, step, out=sums).addcmul_(low, self._row_sums)

    def __getstate__(self) -> dict[str, Any]:
        """Unpack the weights, since TextAttack pickles models and oneDNN's packing forbids it."""
        if self._floats:
            return self.__dict__
        packed, *scales = self._weight
        return self.__dict__ | {"_weight": (packed.to_dense().T.contiguous(), *scales)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if not self._floats:
            plain, steps, zeros = state["_weight"]
            self._weight = torch.ops.onednn.qlinear_prepack(plain, None), steps, zeros

    def _rotate(self, rows: Tensor) -> Tensor:
        return (rows.reshape(-1, _MIXED_INPUTS) @ self._rotation).view(rows.shape)

    def _fit(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        # Sums along rows come out the same with any number of threads.
        weight, inputs = weight.contiguous(), sample.T.contiguous()
        centre = inputs.mean(1)
        spread = (inputs - centre[:, None]).square().mean(1).sqrt()
        spread = spread.clamp(min=spread.median() / 2 + 1e-6)
        size = (spread / weight.abs().amax(0).clamp(min=1e-6)).sqrt()
        self._evening, self._shift = 1 / size, -centre / size
        self._bias = bias + (weight * centre).sum(1)
        evened = self._rotate(weight * size)
        steps = evened.abs().amax(1).clamp(min=1e-12) / _LARGEST_WEIGHT
        rounded = evened.div_(steps[:, None]).round_()
        self._row_sums = rounded.sum(1) * steps
        packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
        self._weight = packed, steps, torch.zeros_like(steps, dtype=torch.long)


def _hadamard(size: int, like: Tensor) -> Tensor:
    matrix, doubling = like.new_ones(1, 1), like.new_tensor([[1, 1], [1, -1]])
    while len(matrix) < size:
        matrix = torch.kron(matrix, doubling)
    return matrix / size**0.5
