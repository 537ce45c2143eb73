"""From a structure to the vector that the decoder reads at every step."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from advsup.neural.pieces import pad
from advsup.sup.decoder import beside
from advsup.sup.encoders import Encoded, PlainEncoder, gru, lengthen_memory
from advsup.sup.inputs import linearise
from advsup.sup.vocabulary import Vocabulary
from advsup.syntax.tree import Tree

_SEQUENCE_LABEL_WIDTH = 64
_SEQUENCE_LATENT = 64


@dataclass(frozen=True)
class Syntax:
    vectors: Tensor  # (structures, width)
    # Only from SIVAE, whose structures have a latent vector and a decoder of their own.
    posterior: Encoded | None = None
    surprisal: Tensor | None = None  # (structures,)


class TreeEncoder(nn.Module):
    """GRUs read down from the root (equation 2), then across the leaves (equation 3)."""

    def __init__(self, vocabulary: Vocabulary, width: int, whole_trees: bool = False) -> None:
        super().__init__()
        self.label_ids = vocabulary.label_ids
        self.labels = nn.Embedding(len(vocabulary.labels), width)
        self.top_down = gru(width, width)
        self.left_to_right = gru(width, width)
        if whole_trees:  # a leaf for each word, so the first ones must last the whole sentence
            lengthen_memory(self.left_to_right)

    def forward(self, trees: Sequence[Tree]) -> Syntax:
        # A node's state depends only on its path from the root, so equal paths share one.
        levels: list[dict[tuple[int, int], int]] = []

        def leaves(node: Tree, depth: int, parent: int) -> list[tuple[int, int]]:
            if depth == len(levels):
                levels.append({})
            key = parent, self.label_ids.get(node.label, 0)
            at = levels[depth].setdefault(key, len(levels[depth]))
            below = [leaf for child in node.children for leaf in leaves(child, depth + 1, at)]
            return below or [(depth, at)]

        places = [leaves(tree, 0, 0) for tree in trees]
        states = [torch.zeros(1, self.labels.embedding_dim)]
        for level in levels:
            parents, labels = torch.tensor(list(level)).unbind(1)
            above = states[-1].index_select(0, parents)[None]
            states.append(self.top_down(self.labels(labels)[:, None], above)[0][:, 0].float())

        starts = list(accumulate(map(len, levels), initial=1))
        order = pad([[starts[depth] + at for depth, at in row] for row in places])
        across, _ = self.left_to_right(functional.embedding(order, torch.cat(states)))
        return Syntax(across[torch.arange(len(trees)), (order > 0).sum(1) - 1])


class SequenceAutoencoder(nn.Module):
    """SIVAE reads a tree's brackets with a VAE, whose decoder's last state stands for the tree."""

    def __init__(self, vocabulary: Vocabulary, width: int) -> None:
        super().__init__()
        self.vocabulary, tokens = vocabulary, len(vocabulary.labels) + 1
        self.tokens = nn.Embedding(tokens, _SEQUENCE_LABEL_WIDTH)
        self.encoder = PlainEncoder(_SEQUENCE_LABEL_WIDTH, width // 2, _SEQUENCE_LATENT)
        self.decoder = gru(_SEQUENCE_LABEL_WIDTH + _SEQUENCE_LATENT, width)
        self.next_token = nn.Linear(width, tokens)

    def forward(self, trees: Sequence[Tree]) -> Syntax:
        ids = pad([linearise(tree, self.vocabulary) for tree in trees], -1)
        vectors = self.tokens(ids.clamp(min=0))
        posterior = self.encoder(vectors, ids < 0)
        latent = posterior.sample() if self.training else posterior.mean
        outputs, _ = self.decoder(beside(vectors, latent))
        logits = self.next_token(outputs[:, :-1]).float().transpose(1, 2)
        surprisal = functional.cross_entropy(logits, ids[:, 1:], ignore_index=-1, reduction="none")
        last = outputs[torch.arange(len(ids)), (ids >= 0).sum(1) - 1]
        return Syntax(last, posterior, surprisal.sum(1))


class NoSyntax(nn.Module):
    """The plain VAE is told nothing about syntax."""

    def forward(self, trees: Sequence[Tree]) -> Syntax:
        return Syntax(torch.zeros(len(trees), 0))
