"""What training, search and Gumbel-softmax generation need from either decoder.

A decoder writes a sentence as actions. Action 0 ends it, and one below `words` writes that word
of the vocabulary. For the pointer, `words + i` copies source word i.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields

import torch
from torch import Tensor, nn

from advsup.sup.encoders import Encoded
from advsup.syntax.tree import Tree


@dataclass(frozen=True)
class Draft:
    """A draft holds the sentences that are being written, one a row."""

    states: Tensor  # (rows, source, width)
    syntax: Tensor  # (rows, syntax width)
    latent: Tensor  # (rows, latent)
    hidden: Tensor  # (rows, width)
    previous: Tensor  # (rows, input width): the last word written
    used: Tensor  # (rows, source): true for padding and for words already copied
    cursor: Tensor  # (rows,): the position after the last word copied

    def select(self, rows: Tensor) -> "Draft":
        return Draft(*(getattr(self, one.name).index_select(0, rows) for one in fields(self)))


class Decoder(nn.Module, ABC):
    words: int

    @abstractmethod
    def actions(self, source: Tree, target: Tree) -> list[int] | None:
        """List the actions that write `target`, or return None if a word cannot be written."""

    @abstractmethod
    def start(self, encoded: Encoded, rows: Tensor, syntax: Tensor, latent: Tensor) -> Draft:
        """Draft r is written from source `rows[r]`, with `syntax[r]` and `latent[r]`."""

    @abstractmethod
    def follow(self, draft: Draft, previous: Tensor) -> Tensor:
        """Give log-probabilities, (rows, steps, actions), from the action before each step."""

    def surprisal(self, draft: Draft, previous: Tensor, steps: Tensor) -> Tensor:
        """Sum the negative log-likelihood of `steps`, (rows, steps), which are padded with -1."""
        scores = self.follow(draft, previous).flatten(0, 1)
        return nn.functional.nll_loss(scores, steps.flatten(), ignore_index=-1, reduction="sum")

    @abstractmethod
    def step(self, draft: Draft) -> tuple[Tensor, Draft]:
        """Give the log-probabilities of the next action, (rows, actions)."""

    @abstractmethod
    def write(self, draft: Draft, action: Tensor, weights: Tensor | None = None) -> Draft:
        """Take `action`, (rows,). With `weights`, (rows, actions), the word is their mixture."""


def beside(steps: Tensor, vectors: Tensor) -> Tensor:
    """Join one vector a row, (rows, b), to each step of (rows, steps, a)."""
    return torch.cat([steps, vectors[:, None].expand(-1, steps.size(1), -1)], -1)
