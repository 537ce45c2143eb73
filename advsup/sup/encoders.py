"""The paper's sentence encoder, and the one that the pointer reads. Both end in equation 1."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from advsup.neural.dropout import ByteDropout
from advsup.neural.pieces import reverse_padded
from advsup.sup.inputs import FEATURES
from advsup.sup.settings import Sizes


@dataclass(frozen=True)
class Encoded:
    states: Tensor  # (sources, words, width)
    padding: Tensor  # (sources, words)
    mean: Tensor  # (sources, latent)
    log_variance: Tensor  # (sources, latent)

    def sample(self) -> Tensor:
        """Draw (sources, latent) with the reparameterisation trick."""
        return self.mean + (0.5 * self.log_variance).exp() * torch.randn_like(self.mean)


def gru(inputs: int, hidden: int) -> nn.GRU:
    return nn.GRU(inputs, hidden, batch_first=True)


def lengthen_memory(layer: nn.GRU) -> None:
    """A new GRU forgets half of its state at each step. This makes it start by keeping 92%."""
    layer.state_dict()["bias_hh_l0"][layer.hidden_size : 2 * layer.hidden_size] = 2.5


def read_both_ways(
    rightward: nn.Module, leftward: nn.Module, inputs: Tensor, padding: Tensor
) -> tuple[Tensor, Tensor]:
    """Return each position's state, (batch, positions, 2 * hidden), and the two final states."""
    ahead, _ = rightward(inputs)
    behind, _ = leftward(reverse_padded(inputs, padding))
    rows, last = torch.arange(len(inputs)), (~padding).sum(1) - 1
    return (
        torch.cat([ahead, reverse_padded(behind, padding)], -1),
        torch.cat([ahead[rows, last], behind[rows, last]], -1),
    )


class PlainEncoder(nn.Module):
    """One bidirectional GRU reads the words."""

    def __init__(self, inputs: int, width: int, latent: int) -> None:
        super().__init__()
        self.rightward, self.leftward = gru(inputs, width), gru(inputs, width)
        self.posterior = nn.Linear(2 * width, 2 * latent)
        for layer in self.rightward, self.leftward:
            lengthen_memory(layer)
            # Gates that are nearly shut let little of a word in.
            layer.state_dict()["weight_ih_l0"][2 * width :] *= 2

    def forward(self, vectors: Tensor, padding: Tensor, features: Tensor | None = None) -> Encoded:
        """Encode `vectors`, (sources, words, inputs), and their `padding`, ignoring `features`."""
        states, sentence = read_both_ways(self.rightward, self.leftward, vectors, padding)
        return Encoded(states, padding, *self.posterior(sentence).float().chunk(2, -1))


class FeatureEncoder(nn.Module):
    """Residual layers of GRUs read the words, their tags and their phrase boundaries."""

    def __init__(self, inputs: int, feature_values: int, sizes: Sizes) -> None:
        super().__init__()
        width = sizes.width
        self.words = nn.Linear(inputs, width)
        self.features = nn.EmbeddingBag(FEATURES * feature_values, width, mode="sum")
        nn.init.normal_(self.features.weight, std=0.2)
        self.feature_values = feature_values
        self.dropout = ByteDropout(sizes.dropout)
        self.rightward = nn.ModuleList(gru(width, width // 2) for _ in range(sizes.layers))
        self.leftward = nn.ModuleList(gru(width, width // 2) for _ in range(sizes.layers))
        self.norm = nn.LayerNorm(width)
        self.posterior = nn.Linear(width, 2 * sizes.latent)

    def forward(self, vectors: Tensor, padding: Tensor, features: Tensor | None = None) -> Encoded:
        """Encode `vectors` with their `features`, (sources, words, FEATURES); 0 is unknown."""
        if features is None:
            features = torch.zeros(*padding.shape, FEATURES, dtype=torch.long)
        features = features + torch.arange(FEATURES) * self.feature_values
        states = self.words(self.dropout(vectors))
        states = states + self.features(features.flatten(0, 1)).view_as(states)
        for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
            read, sentence = read_both_ways(rightward, leftward, states, padding)
            states = states + read
        return Encoded(self.norm(states), padding, *self.posterior(sentence).float().chunk(2, -1))
