"""The paper's decoder: no attention and no pointer, so every word comes from the latent vector."""

import math
from collections.abc import Callable
from copy import copy
from dataclasses import replace

import torch
from torch import Tensor, nn

from advsup.sup.decoder import Decoder, Draft, beside
from advsup.sup.encoders import Encoded, gru
from advsup.sup.settings import Architecture, Sizes
from advsup.sup.vocabulary import UNKNOWN_ID, Vocabulary
from advsup.syntax.tree import Tree

_COMMON_WORDS, _SAMPLED_WORDS = 400, 700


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
        outputs = sizes.word_vector if architecture.tied_words else self.words
        self.from_state = nn.Linear(sizes.width, outputs)
        self.from_latent = nn.Linear(sizes.latent, outputs, bias=False)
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
        return self.logits(self._run(draft, self._vectors(previous))[0]).float().log_softmax(-1)

    def step(self, draft: Draft) -> tuple[Tensor, Draft]:
        outputs, hidden = self._run(draft, draft.previous[:, None])
        return self.logits(outputs[:, 0]).float().log_softmax(-1), replace(draft, hidden=hidden)

    def write(self, draft: Draft, action: Tensor, weights: Tensor | None = None) -> Draft:
        previous = self._vectors(action) if weights is None else weights @ self._table()
        return replace(draft, previous=previous)

    def logits(self, outputs: Tensor) -> Tensor:
        """Turn the last layer's (..., outputs) into (..., words)."""
        return outputs

    def _vectors(self, actions: Tensor) -> Tensor:
        return nn.functional.embedding(actions, self._table())

    def _run(self, draft: Draft, inputs: Tensor) -> tuple[Tensor, Tensor]:
        outputs, hidden = self.gru(beside(inputs, draft.syntax), draft.hidden[None])
        return self.from_state(outputs) + self.from_latent(draft.latent)[:, None], hidden[0].float()


class TiedDecoder(WordDecoder):
    """A word's logit is the product of its vector with the last layer's output.

    So what is learnt about carrying one word through the latent vector holds for all, whereas a
    layer with a row for each word must see every word many times.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        sizes: Sizes,
        architecture: Architecture,
        table: Callable[[], Tensor],
    ) -> None:
        super().__init__(vocabulary, sizes, architecture, table)
        # The words are in order of frequency, which falls as Zipf's law says.
        self.word_bias = nn.Parameter(-torch.arange(2.0, self.words + 2).log())
        self._bias: Callable[[], Tensor] = lambda: self.word_bias

    def logits(self, outputs: Tensor) -> Tensor:
        return nn.functional.linear(outputs, self._table(), self._bias())

    def narrowed(self, needed: Tensor) -> tuple["TiedDecoder", Tensor]:
        """In training, make a decoder of the `needed` words, the commonest, and a sample.

        It shares this one's weights. Its action i writes the word whose id is at i in the tensor.
        """
        if not self.training or self.words <= _COMMON_WORDS + _SAMPLED_WORDS:
            return self, torch.arange(self.words)
        share = _SAMPLED_WORDS / self.words
        is_sure = (torch.arange(self.words) < _COMMON_WORDS).index_fill(0, needed, True)
        among = (is_sure | (torch.rand(self.words) < share)).nonzero()[:, 0]
        # A sampled word stands for all those that were not drawn.
        bias = self.word_bias[among] - math.log(share) * ~is_sure[among]
        few, table = copy(self), self._table()[among]
        few.words, few._table, few._bias = len(among), lambda: table, lambda: bias
        return few, among

    def surprisal(self, draft: Draft, previous: Tensor, steps: Tensor) -> Tensor:
        outputs = self._run(draft, self._vectors(previous))[0][steps >= 0]
        few, among = self.narrowed(wanted := steps[steps >= 0])
        places = torch.searchsorted(among, wanted)
        return nn.functional.cross_entropy(few.logits(outputs).float(), places, reduction="sum")
