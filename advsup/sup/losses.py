"""The stage-1 objective (the paper's equations 4 to 7), and the loss that teaches declining."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional

from advsup.neural import pieces
from advsup.sup.encoders import Encoded
from advsup.sup.inputs import Sources, template_paths
from advsup.sup.model import Sup
from advsup.sup.noise import Lesson, actions
from advsup.syntax.template import Template


@dataclass(frozen=True)
class LossWeights:
    """The first three are the paper's."""

    reconstruction: float = 5.0
    kl: float = 0.3
    bag_of_words: float = 0.5
    fit: float = 5.0
    kl_midpoint: int = 2500
    kl_slope: float = 0.001

    def total(self, losses: dict[str, Tensor], step: int) -> Tensor:
        annealing = 1 / (1 + math.exp(-self.kl_slope * (step - self.kl_midpoint)))
        return (
            self.reconstruction * losses["reconstruction"]
            + self.kl * annealing * losses["kl"]
            + self.bag_of_words * losses["bag_of_words"]
            + self.fit * losses["fit"]
        )


def stage_one_losses(
    model: Sup, lessons: Sequence[Lesson], common: Sequence[Template], drop_features: float = 0.0
) -> dict[str, Tensor]:
    """Each loss as a mean over the lessons. `common` are the templates to judge fit against."""
    vocabulary = model.vocabulary
    sources = Sources.of([lesson.source for lesson in lessons], vocabulary)
    keeps_features = torch.rand(len(lessons), 1, 1) >= drop_features
    encoded = model.sentence_encoder(replace(sources, features=sources.features * keeps_features))
    latent = encoded.mean + (0.5 * encoded.log_variance).exp() * torch.randn_like(encoded.mean)

    wanted = (Template.of(target) for lesson in lessons for target in lesson.targets)
    templates = {one: at for at, one in enumerate(dict.fromkeys([*common, *wanted]))}
    syntax = model.tree_encoder(template_paths(list(templates), vocabulary))

    rows, template_ids, steps = [], [], []
    for row, lesson in enumerate(lessons):
        for target in lesson.targets:
            if found := actions(lesson.source, target, vocabulary.word_ids):
                rows.append(row)
                template_ids.append(templates[Template.of(target)])
                steps.append(found)
    reconstruction = torch.zeros(())
    if steps:
        reconstruction = reconstruction_loss(
            model, encoded, rows, syntax[template_ids], latent[rows], pieces.pad(steps, -1)
        )
    return {
        "reconstruction": reconstruction / len(lessons),
        "kl": kl_loss(encoded.mean, encoded.log_variance),
        "bag_of_words": bag_of_words_loss(model.bag_of_words(latent), _bags(model, lessons)),
        "fit": _fit_loss(model.fit_logits(encoded, syntax), lessons, templates),
    }


def reconstruction_loss(
    model: Sup, encoded: Encoded, rows: list[int], syntax: Tensor, latent: Tensor, steps: Tensor
) -> Tensor:
    """The summed negative log-likelihood of `steps`, (targets, steps), padded with -1.

    Target t is written from source `rows[t]` with `syntax[t]` and `latent[t]`.
    """
    previous = functional.pad(steps[:, :-1].clamp(min=0), (1, 0))
    position = previous - model.decoder.words
    copies = position[..., None] == torch.arange(encoded.padding.size(1))
    used = (copies.cumsum(1) > 0) | encoded.padding[rows][:, None]
    last_copy = (torch.arange(steps.size(1)) * (position >= 0)).cummax(1).values
    cursor = (position.gather(1, last_copy) + 1).clamp(min=0)
    states = encoded.states.index_select(0, torch.tensor(rows))
    log_probabilities, _ = model.decoder(previous, used, cursor, states, syntax, latent)
    return functional.nll_loss(
        log_probabilities.flatten(0, 1), steps.flatten(), ignore_index=-1, reduction="sum"
    )


def kl_loss(mean: Tensor, log_variance: Tensor) -> Tensor:
    """KL(q(z|x) || N(0, I)), from two of (batch, latent), as a mean over the batch."""
    return 0.5 * (mean**2 + log_variance.exp() - 1 - log_variance).sum(-1).mean()


def bag_of_words_loss(logits: Tensor, counts: Tensor) -> Tensor:
    """Equation 7 on two of (batch, words), with a softmax.

    With the printed sigmoid, predicting every word at once would minimise it.
    """
    return functional.cross_entropy(logits.float(), counts / counts.sum(-1, True).clamp(min=1))


def _bags(model: Sup, lessons: Sequence[Lesson]) -> Tensor:
    ids = model.vocabulary.bag_ids
    first_pieces = [[pieces.word_pieces(word)[0] for word in one.source.words()] for one in lessons]
    words = pieces.pad(
        [[ids.get(piece, len(ids)) for piece in row] for row in first_pieces], len(ids)
    )
    counts = torch.zeros(len(lessons), len(ids) + 1).scatter_add(1, words, torch.ones(words.shape))
    return counts[:, :-1]


def _fit_loss(logits: Tensor, lessons: Sequence[Lesson], templates: dict[Template, int]) -> Tensor:
    fits = torch.zeros(logits.shape)
    for row, lesson in enumerate(lessons):
        fits[row, [templates[template] for template in lesson.fitting]] = 1
    known = torch.maximum(fits, torch.tensor([[float(lesson.complete)] for lesson in lessons]))
    loss = functional.binary_cross_entropy_with_logits(logits, fits, known, reduction="sum")
    return loss / len(lessons)
