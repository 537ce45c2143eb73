"""The sentence encoder (the paper's equation 1) and the tree encoder (equations 2 and 3)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from advsup.neural import pieces
from advsup.neural.dropout import ByteDropout
from advsup.sup.inputs import FEATURES, Sources


@dataclass(frozen=True)
class Encoded:
    states: Tensor  # (sources, words, width)
    padding: Tensor  # (sources, words)
    mean: Tensor  # (sources, latent)
    log_variance: Tensor  # (sources, latent)


class SentenceEncoder(nn.Module):
    def __init__(
        self, feature_values: int, width: int, layers: int, latent: int, dropout: float
    ) -> None:
        super().__init__()
        self.words = nn.Linear(pieces.WIDTH, width)
        self.features = nn.EmbeddingBag(FEATURES * feature_values, width, mode="sum")
        nn.init.normal_(self.features.weight, std=0.2)
        self.feature_values = feature_values
        self.dropout = ByteDropout(dropout)
        self.rightward = nn.ModuleList(_gru(width, width // 2) for _ in range(layers))
        self.leftward = nn.ModuleList(_gru(width, width // 2) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.posterior = nn.Linear(width, 2 * latent)

    def forward(self, sources: Sources) -> Encoded:
        padding = sources.padding
        features = sources.features + torch.arange(FEATURES) * self.feature_values
        states = self.words(self.dropout(sources.vectors))
        states = states + self.features(features.flatten(0, 1)).view_as(states)
        for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
            ahead, _ = rightward(states)
            behind, _ = leftward(pieces.reverse_padded(states, padding))
            states = states + torch.cat([ahead, pieces.reverse_padded(behind, padding)], -1)
        rows, last = torch.arange(len(states)), (~padding).sum(1) - 1
        sentence = torch.cat([ahead[rows, last], behind[rows, last]], -1)
        mean, log_variance = self.posterior(sentence).float().chunk(2, -1)
        return Encoded(self.norm(states), padding, mean, log_variance)


class TreeEncoder(nn.Module):
    """Top-down along each path from the root, then left to right across the leaves."""

    def __init__(self, labels: int, width: int) -> None:
        super().__init__()
        self.labels = nn.Embedding(labels, width)
        self.top_down = _gru(width, width)
        self.left_to_right = _gru(width, width)

    def forward(self, paths: Tensor) -> Tensor:
        """(trees, leaves, depth) label ids, with -1 for padding, to (trees, width)."""
        nodes, _ = self.top_down(self.labels(paths.clamp(min=0)).flatten(0, 1))
        depths = (paths >= 0).sum(-1)
        leaves = nodes[torch.arange(len(nodes)), depths.flatten() - 1].unflatten(0, depths.shape)
        across, _ = self.left_to_right(leaves)
        return across[torch.arange(len(paths)), (depths > 0).sum(1) - 1]


def _gru(inputs: int, hidden: int) -> nn.GRU:
    return nn.GRU(inputs, hidden, batch_first=True)
