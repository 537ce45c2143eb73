"""Dropout that is cheap on a CPU."""

import torch
from torch import Tensor, nn


class ByteDropout(nn.Dropout):
    """On a CPU, this dropout cuts eight mask entries from each random number, to draw fewer.

    Its rate there is rounded to a multiple of 1/256.
    """

    def forward(self, input: Tensor) -> Tensor:
        dropped = round(self.p * 256)
        if not self.training or not dropped:
            return input
        if input.device.type != "cpu":
            return super().forward(input)
        numbers = torch.empty(input.numel() // 8 + 1, dtype=torch.int64, device=input.device)
        noise = numbers.random_(-(2**63), None).view(torch.uint8)[: input.numel()]
        keep = (noise >= dropped).view(input.shape).to(input.dtype)
        return input * keep.mul_(256 / (256 - dropped))
