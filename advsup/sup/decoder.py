"""The decoder: a GRU that adds a function word or points at a source word not yet used.

An action below `words` adds that word of the vocabulary; `words + i` copies source word i.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

_RELATIONS = 4
_IMPOSSIBLE = -1e4


class PointerDecoder(nn.Module):
    def __init__(self, words: int, width: int, syntax: int, latent: int) -> None:
        super().__init__()
        self.words = words
        self.added = nn.Embedding(words, width)
        self.gru = nn.GRU(width + syntax, width, batch_first=True)
        self.reader = nn.Linear(width, width + _RELATIONS)
        self.mixer = nn.Linear(3 * width + latent, width)
        self.pointer = nn.Linear(width, width + _RELATIONS)
        self.generator = nn.Linear(width, words)

    def forward(
        self,
        previous: Tensor,
        used: Tensor,
        cursor: Tensor,
        states: Tensor,
        syntax: Tensor,
        latent: Tensor,
        hidden: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Log-probabilities of each next action, (batch, steps, words + source), and the state.

        previous: (batch, steps), the action before each step; the end mark starts a sentence.
        used: (batch, steps, source), true for padding and for words already copied.
        cursor: (batch, steps), the position after the last word copied.
        states: (batch, source, width). syntax: (batch, syntax). latent: (batch, latent).
        """
        steps, rows = previous.size(1), torch.arange(len(previous))[:, None]
        copied = (previous >= self.words)[..., None]
        inputs = torch.where(
            copied,
            states[rows, (previous - self.words).clamp(min=0)],
            self.added(previous.clamp(max=self.words - 1)),
        )
        outputs, hidden = self.gru(torch.cat([inputs, _repeat(syntax, steps)], -1), hidden)

        relations = _relations(used, cursor)
        attention = _scores(self.reader(outputs), states, relations, used).softmax(-1)
        remaining = (attention * ~used) @ states
        upcoming = (relations[..., 0] * ~used) @ states
        mixed = self.mixer(torch.cat([outputs, remaining, upcoming, _repeat(latent, steps)], -1))
        mixed = functional.gelu(mixed)
        copy_logits = _scores(self.pointer(mixed), states, relations, used)
        return torch.cat([self.generator(mixed).float(), copy_logits], -1).log_softmax(-1), hidden


def _repeat(vectors: Tensor, steps: int) -> Tensor:
    return vectors[:, None].expand(-1, steps, -1)


def _relations(used: Tensor, cursor: Tensor) -> Tensor:
    """Whether each source word is next, next but one, first unused, or after a used one.

    Returns (batch, steps, source, _RELATIONS).
    """
    offset = torch.arange(used.size(-1)) - cursor[..., None]
    first_unused = ~used & ((~used).cumsum(-1) == 1)
    after_used = functional.pad(used[..., :-1], (1, 0))
    return torch.stack([offset == 0, offset == 1, first_unused, after_used], -1).float()


def _scores(queries: Tensor, states: Tensor, relations: Tensor, used: Tensor) -> Tensor:
    """How well each unused source word answers each query: (batch, steps, source)."""
    by_content, by_place = queries.split([states.size(-1), _RELATIONS], -1)
    scores = (by_content @ states.transpose(1, 2)).float() * states.size(-1) ** -0.5
    scores = scores + (relations * by_place[:, :, None].float()).sum(-1)
    return scores.masked_fill(used, _IMPOSSIBLE)
