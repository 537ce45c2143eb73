"""Stage 2: Gumbel-softmax generation under another template, and equations 8 and 9."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from advsup.neural.pieces import pad
from advsup.sup.decoder import Decoder
from advsup.sup.evaluator import Evaluator
from advsup.sup.inputs import plain_leaves
from advsup.sup.losses import before_each, reconstruction_loss
from advsup.sup.model import Sup
from advsup.sup.word_decoder import TiedDecoder
from advsup.sup.word_vectors import WordVectors
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree

_MOST_EXTRA_WORDS = 5
# A word that the soft sentence lost altogether costs this much, not infinitely much.
_LEAST_PROBABILITY = 1e-6


@dataclass(frozen=True)
class SoftSentences:
    """In the paper's GS(y), each position weighs every word that could be written or copied."""

    weights: Tensor  # (sentences, positions, actions)
    padding: Tensor  # (sentences, positions)
    words: Sequence[str]
    sources: Sequence[Tree]

    def vectors(self, word_vectors: WordVectors) -> Tensor:
        """Mix the word vectors at each position by their weights: (sentences, positions, width)."""
        written, copied = self.weights.tensor_split([len(self.words)], -1)
        mixed = written @ word_vectors(self.words)
        if copied.size(-1):
            mixed = mixed + copied @ word_vectors.padded(plain_leaves(self.sources))[0]
        return mixed


def generate_softly(
    model: Sup, trees: Sequence[Tree], templates: Sequence[Template], temperature: float
) -> SoftSentences:
    """Write each sentence under its template, until the end mark has the most weight."""
    encoded, (decoder, words) = model.encode(trees), _writer(model, trees)
    syntax = model.syntax([model.control(template, insist=True) for template in templates])
    draft = decoder.start(encoded, torch.arange(len(trees)), syntax.vectors, encoded.sample())
    ended, weights, padding = torch.zeros(len(trees), dtype=torch.bool), [], []
    for position in range(encoded.padding.size(1) + _MOST_EXTRA_WORDS):
        scores, draft = decoder.step(draft)
        soft = functional.gumbel_softmax(scores, temperature)
        action = soft.argmax(-1)
        if position:  # an encoder needs at least one position
            ended = ended | (action == 0)
        if ended.all():
            break
        weights.append(soft)
        padding.append(ended)
        draft = decoder.write(draft, action, soft)
    return SoftSentences(torch.stack(weights, 1), torch.stack(padding, 1), words, trees)


def _writer(model: Sup, trees: Sequence[Tree]) -> tuple[Decoder, Sequence[str]]:
    """Give a decoder with its words. Mixing a whole vocabulary would take most of a step's time."""
    decoder, words = model.decoder, model.vocabulary.words
    if not isinstance(decoder, TiedDecoder):
        return decoder, words
    needed = [word for tree in trees for word in decoder.actions(tree, tree)]
    few, among = decoder.narrowed(torch.tensor(needed))
    return few, [words[at] for at in among.tolist()]


def syntax_control_loss(
    evaluator: Evaluator, soft: SoftSentences, templates: Sequence[Template]
) -> Tensor:
    """Compute equation 8 as a mean over the sentences. The evaluator must be frozen."""
    return evaluator(soft.vectors(evaluator.word_vectors), soft.padding, templates)[0].mean()


def freeze(evaluator: Evaluator) -> Evaluator:
    # It has no dropout, and cuDNN gives a GRU's gradients only in training mode.
    return evaluator.requires_grad_(False).train()


def cycle_loss(model: Sup, soft: SoftSentences) -> Tensor:
    """Compute equation 9: write each source again, from its soft rewrite and own template."""
    trees, decoder = soft.sources, model.decoder
    encoded = model.sentence_encoder(soft.vectors(model.word_vectors), soft.padding)
    syntax = model.syntax([model.control(Template.of(tree), insist=True) for tree in trees])
    draft = decoder.start(encoded, torch.arange(len(trees)), syntax.vectors, encoded.sample())
    if not model.architecture.pointer:
        steps = pad([decoder.actions(tree, tree) or [] for tree in trees], -1)
        return reconstruction_loss(decoder, draft, steps) / len(trees)

    # A pointer reaches a word by adding it, or by copying any position that may hold it.
    ids = model.vocabulary.word_ids
    rows = [[*(ids.get(word, -1) for word in words), 0] for words in plain_leaves(trees)]
    added, real = pad(rows, -1), pad([[1] * len(row) for row in rows]).bool()
    by_adding = (added[..., None] == torch.arange(decoder.words)).float()
    written, copied = soft.weights.transpose(1, 2).tensor_split([decoder.words], 1)
    copied = functional.pad(copied, (0, 0, 0, 1)) * ~soft.padding[:, None]
    # The end mark is never copied.
    held = (copied + by_adding @ written) * (added != 0)[..., None]

    weight, position = copied.max(-1)
    taught = torch.where(weight > 0.5, decoder.words + position, added)
    probabilities = decoder.follow(draft, before_each(taught)).exp()
    likelihood = (probabilities * torch.cat([by_adding, held], -1)).sum(-1)
    return -(likelihood + _LEAST_PROBABILITY).log()[real].sum() / len(trees)
