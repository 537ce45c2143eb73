"""The default decoder: a GRU that adds a function word or points at a source word not yet used."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from advsup.sup.decoder import Decoder, Draft, beside
from advsup.sup.encoders import Encoded, gru
from advsup.sup.settings import Sizes
from advsup.sup.vocabulary import Vocabulary
from advsup.syntax.tree import Tree

_RELATIONS = 4
_IMPOSSIBLE = -1e4


class PointerDecoder(Decoder):
    def __init__(self, vocabulary: Vocabulary, sizes: Sizes) -> None:
        super().__init__()
        self.word_ids, self.words, width = vocabulary.word_ids, len(vocabulary.words), sizes.width
        self.added = nn.Embedding(self.words, width)
        self.gru = gru(width + sizes.syntax, width)
        self.reader = nn.Linear(width, width + _RELATIONS)
        self.mixer = nn.Linear(3 * width + sizes.latent, width)
        self.pointer = nn.Linear(width, width + _RELATIONS)
        self.generator = nn.Linear(width, self.words)

    def actions(self, source: Tree, target: Tree) -> list[int] | None:
        """Leaves with the same index are the same word."""
        leaves = enumerate(source.leaves())
        positions = {leaf.index: at for at, leaf in leaves if leaf.index is not None}
        steps = []
        for leaf in target.leaves():
            if leaf.index in positions:
                steps.append(self.words + positions[leaf.index])
            elif leaf.plain in self.word_ids:
                steps.append(self.word_ids[leaf.plain])
            else:
                return None
        return [*steps, 0]

    def start(self, encoded: Encoded, rows: Tensor, syntax: Tensor, latent: Tensor) -> Draft:
        zeros = torch.zeros_like(rows)
        states, previous = encoded.states.index_select(0, rows), self.added(zeros)
        hidden = torch.zeros_like(previous)
        return Draft(states, syntax, latent, hidden, previous, encoded.padding[rows], zeros)

    def follow(self, draft: Draft, previous: Tensor) -> Tensor:
        position = previous - self.words
        copies = position[..., None] == torch.arange(draft.used.size(1))
        used = (copies.cumsum(1) > 0) | draft.used[:, None]
        last_copy = (torch.arange(previous.size(1)) * (position >= 0)).cummax(1).values
        cursor = (position.gather(1, last_copy) + 1).clamp(min=0)
        return self._run(draft, self._vectors(draft, previous), used, cursor)[0]

    def step(self, draft: Draft) -> tuple[Tensor, Draft]:
        scores, hidden = self._run(
            draft, draft.previous[:, None], draft.used[:, None], draft.cursor[:, None]
        )
        return scores[:, 0], replace(draft, hidden=hidden)

    def write(self, draft: Draft, action: Tensor, weights: Tensor | None = None) -> Draft:
        if weights is None:
            previous = self._vectors(draft, action[:, None])[:, 0]
        else:
            copied = (weights[:, None, self.words :] @ draft.states)[:, 0]
            previous = copied + weights[:, : self.words] @ self.added.weight
        position = action - self.words
        return replace(
            draft,
            previous=previous,
            used=draft.used | (position[:, None] == torch.arange(draft.used.size(1))),
            cursor=torch.where(position >= 0, position + 1, draft.cursor),
        )

    def _vectors(self, draft: Draft, actions: Tensor) -> Tensor:
        """Turn actions, (rows, steps), into vectors, (rows, steps, width)."""
        position = (actions - self.words).clamp(min=0)[..., None]
        return torch.where(
            (actions >= self.words)[..., None],
            draft.states.gather(1, position.expand(-1, -1, draft.states.size(-1))),
            self.added(actions.clamp(max=self.words - 1)),
        )

    def _run(
        self, draft: Draft, inputs: Tensor, used: Tensor, cursor: Tensor
    ) -> tuple[Tensor, Tensor]:
        """inputs: (rows, steps, width). used: (rows, steps, source). cursor: (rows, steps)."""
        outputs, hidden = self.gru(beside(inputs, draft.syntax), draft.hidden[None])
        states, relations = draft.states, _relations(used, cursor)
        attention = _scores(self.reader(outputs), states, relations, used).softmax(-1)
        remaining = (attention * ~used) @ states
        upcoming = (relations[..., 0] * ~used) @ states
        mixed = self.mixer(beside(torch.cat([outputs, remaining, upcoming], -1), draft.latent))
        mixed = functional.gelu(mixed)
        copy_logits = _scores(self.pointer(mixed), states, relations, used)
        logits = torch.cat([self.generator(mixed).float(), copy_logits], -1)
        return logits.log_softmax(-1), hidden[0].float()


def _relations(used: Tensor, cursor: Tensor) -> Tensor:
    """Mark each source word as next, next but one, first unused, or after a used one.

    Returns (batch, steps, source, _RELATIONS).
    """
    offset = torch.arange(used.size(-1)) - cursor[..., None]
    first_unused = ~used & ((~used).cumsum(-1) == 1)
    after_used = functional.pad(used[..., :-1], (1, 0))
    return torch.stack([offset == 0, offset == 1, first_unused, after_used], -1).float()


def _scores(queries: Tensor, states: Tensor, relations: Tensor, used: Tensor) -> Tensor:
    """Score how well each unused source word answers each query: (batch, steps, source)."""
    by_content, by_place = queries.split([states.size(-1), _RELATIONS], -1)
    scores = (by_content @ states.transpose(1, 2)).float() * states.size(-1) ** -0.5
    scores = scores + (relations * by_place[:, :, None].float()).sum(-1)
    return scores.masked_fill(used, _IMPOSSIBLE)
