"""The paper's decoder: no attention and no pointer, so every word comes from the latent vector."""

from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor, nn

from advsup.sup.decoder import Decoder, Draft, beside
from advsup.sup.encoders import Encoded, gru
from advsup.sup.settings import Architecture, Sizes
from advsup.sup.vocabulary import UNKNOWN_ID, Vocabulary
from advsup.syntax.tree import Tree


class WordDecoder(Decoder):
    """A GRU reads the last word and the syntax vector, and predicts with the latent vector."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        sizes: Sizes,
        architecture: Architecture,
        table: Callable[[], Tensor],
    ) -> None:
        """`table` gives the word vectors, (words, word_vector), which the encoder shares."""
        super().__init__()
        self.word_ids, self.words, self._table = vocabulary.word_ids, len(vocabulary.words), table
        syntax = 0 if architecture.control == "none" else sizes.syntax
        self.gru = gru(sizes.word_vector + syntax, sizes.width)
        # One layer over [state; latent], in two halves: the second is the same at every step.
        self.from_state = nn.Linear(sizes.width, self.words)
        self.from_latent = nn.Linear(sizes.latent, self.words, bias=False)
        self.first_state = (
            nn.Linear(sizes.latent, sizes.width) if architecture.latent_starts_decoder else None
        )

    def actions(self, source: Tree, target: Tree) -> list[int]:
        return [*(self.word_ids.get(leaf.plain, UNKNOWN_ID) for leaf in target.leaves()), 0]

    def start(self, encoded: Encoded, rows: Tensor, syntax: Tensor, latent: Tensor) -> Draft:
        zeros, no_source = torch.zeros_like(rows), torch.zeros(len(rows), 0)
        hidden = torch.zeros(len(rows), self.gru.hidden_size)
        if self.first_state:
            hidden = self.first_state(latent).float().tanh()
        return Draft(no_source, syntax, latent, hidden, self._vectors(zeros), no_source > 0, zeros)

    def follow(self, draft: Draft, previous: Tensor) -> Tensor:
        return self._run(draft, self._vectors(previous))[0]

    def step(self, draft: Draft) -> tuple[Tensor, Draft]:
        scores, hidden = self._run(draft, draft.previous[:, None])
        return scores[:, 0], replace(draft, hidden=hidden)

    def write(self, draft: Draft, action: Tensor, weights: Tensor | None = None) -> Draft:
        previous = self._vectors(action) if weights is None else weights @ self._table()
        return replace(draft, previous=previous)

    def _vectors(self, actions: Tensor) -> Tensor:
        return nn.functional.embedding(actions, self._table())

    def _run(self, draft: Draft, inputs: Tensor) -> tuple[Tensor, Tensor]:
        outputs, hidden = self.gru(beside(inputs, draft.syntax), draft.hidden[None])
        logits = self.from_state(outputs) + self.from_latent(draft.latent)[:, None]
        return logits.float().log_softmax(-1), hidden[0].float()
