"""Stage 2's evaluator: a GRU parser from a sentence's vectors to its linearised template."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from advsup.neural.pieces import pad
from advsup.sup.encoders import gru, read_both_ways
from advsup.sup.inputs import linearise, plain_leaves, rooted
from advsup.sup.vocabulary import Vocabulary
from advsup.sup.word_vectors import PieceVectors
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree


class Evaluator(nn.Module):
    def __init__(self, vocabulary: Vocabulary, width: int) -> None:
        super().__init__()
        self.vocabulary, self.word_vectors = vocabulary, PieceVectors()
        tokens, inputs = len(vocabulary.labels) + 1, self.word_vectors.width
        self.rightward, self.leftward = gru(inputs, width), gru(inputs, width)
        self.keys = nn.Linear(2 * width, width)
        self.first_state = nn.Linear(2 * width, width)
        self.tokens = nn.Embedding(tokens, width)
        self.decoder = gru(width, width)
        self.next_token = nn.Sequential(
            nn.Linear(3 * width, width), nn.Tanh(), nn.Linear(width, tokens)
        )

    def forward(
        self, vectors: Tensor, padding: Tensor, templates: Sequence[Template]
    ) -> tuple[Tensor, Tensor]:
        """Return -log p(template | sentence) and whether greedy decoding finds it: (sentences,).

        vectors: (sentences, words, width), from `word_vectors` or a mixture of them.
        """
        ids = pad([linearise(rooted(one), self.vocabulary) for one in templates], -1)
        states, sentence = read_both_ways(self.rightward, self.leftward, vectors, padding)
        first_state = self.first_state(sentence).float().tanh()[None]
        outputs, _ = self.decoder(self.tokens(ids[:, :-1].clamp(min=0)), first_state)
        scores = (outputs @ self.keys(states).transpose(1, 2)) * outputs.size(-1) ** -0.5
        context = scores.masked_fill(padding[:, None], -torch.inf).softmax(-1) @ states
        logits, wanted = self.next_token(torch.cat([outputs, context], -1)).float(), ids[:, 1:]
        surprisal = functional.cross_entropy(
            logits.transpose(1, 2), wanted, ignore_index=-1, reduction="none"
        )
        return surprisal.sum(1), ((logits.argmax(-1) == wanted) | (wanted < 0)).all(1)

    def on_trees(self, trees: Sequence[Tree]) -> tuple[Tensor, Tensor]:
        """Score real sentences against their own templates."""
        return self(*self.word_vectors.padded(plain_leaves(trees)), list(map(Template.of, trees)))
