"""The stage-1 objective (the paper's equations 4 to 7), and the loss that teaches declining."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from advsup.neural.pieces import pad
from advsup.sup.decoder import Decoder, Draft
from advsup.sup.inputs import plain_leaves
from advsup.sup.lessons import Lesson
from advsup.sup.model import Sup
from advsup.sup.settings import LossWeights, Noise
from advsup.sup.vocabulary import UNKNOWN_ID
from advsup.syntax.template import Template


def total_loss(losses: dict[str, Tensor], weights: LossWeights, step: int) -> Tensor:
    """Sum the losses, each times the weight of its name, with KL annealed (equations 4, 5, 10)."""
    annealing = 1 / (1 + math.exp(min(50, -weights.kl_slope * (step - weights.kl_midpoint))))
    terms = (
        getattr(weights, name) * (annealing if name == "kl" else 1) * loss
        for name, loss in losses.items()
    )
    return sum(terms, torch.zeros(()))


def stage_one_losses(
    model: Sup, lessons: Sequence[Lesson], common: Sequence[Template], noise: Noise
) -> dict[str, Tensor]:
    """Average each loss over the lessons. `common` are the templates to judge fit against."""
    encoded = model.encode([lesson.source for lesson in lessons], noise.drop_features)
    latent = encoded.sample()
    losses = {
        "reconstruction": torch.zeros(()),
        "kl": kl_loss(encoded.mean, encoded.log_variance),
        "bag_of_words": bag_of_words_loss(model.bag_logits(latent), _bags(model, lessons)),
    }

    rows, controls, steps = [], [], []
    for row, lesson in enumerate(lessons):
        for target in lesson.targets:
            if found := model.decoder.actions(lesson.source, target):
                rows.append(row)
                controls.append(model.control(model.structure_of(target), lesson.insist))
                steps.append(found)
    if steps:
        syntax, sources = model.syntax(controls), torch.tensor(rows)
        draft = model.decoder.start(encoded, sources, syntax.vectors, latent[sources])
        word_dropout = 0 if model.architecture.pointer else noise.word_dropout
        surprisal = reconstruction_loss(model.decoder, draft, pad(steps, -1), word_dropout)
        if syntax.posterior and syntax.surprisal is not None:
            surprisal = surprisal + syntax.surprisal.sum()
            losses["kl"] += kl_loss(syntax.posterior.mean, syntax.posterior.log_variance)
        losses["reconstruction"] = surprisal / len(lessons)

    if model.architecture.rules:
        fitting = (template for lesson in lessons for template in lesson.fitting)
        templates = list(dict.fromkeys([*common, *fitting]))
        vectors = model.syntax([model.control(template) for template in templates]).vectors
        losses["fit"] = _fit_loss(model.fit_logits(encoded, vectors), lessons, templates)
    return losses


def before_each(steps: Tensor) -> Tensor:
    """Give the action before each of `steps`, (rows, steps). The end mark starts a sentence."""
    return functional.pad(steps[:, :-1].clamp(min=0), (1, 0))


def reconstruction_loss(
    decoder: Decoder, draft: Draft, steps: Tensor, word_dropout: float = 0.0
) -> Tensor:
    """Return the summed negative log-likelihood of `steps`, (rows, steps), padded with -1."""
    previous = before_each(steps)
    if word_dropout:
        hidden = (torch.rand(previous.shape) < word_dropout) & (previous > 0)
        previous = previous.masked_fill(hidden, UNKNOWN_ID)
    return decoder.surprisal(draft, previous, steps)


def kl_loss(mean: Tensor, log_variance: Tensor) -> Tensor:
    """Compute KL(q(z|x) || N(0, I)) from two of (batch, latent), as a mean over the batch."""
    return 0.5 * (mean**2 + log_variance.exp() - 1 - log_variance).sum(-1).mean()


def bag_of_words_loss(logits: Tensor, counts: Tensor) -> Tensor:
    """Compute equation 7 on two of (batch, words), with a softmax.

    With the printed sigmoid, predicting every word at once would minimise it.
    """
    return functional.cross_entropy(logits.float(), counts / counts.sum(-1, True).clamp(min=1))


def _bags(model: Sup, lessons: Sequence[Lesson]) -> Tensor:
    vocabulary, size = model.vocabulary, model.vocabulary.bag_size
    sentences = plain_leaves([lesson.source for lesson in lessons])
    words = pad([list(map(vocabulary.bag_id, sentence)) for sentence in sentences], size)
    counts = torch.zeros(len(lessons), size + 1).scatter_add(1, words, torch.ones(words.shape))
    return counts[:, :-1]


def _fit_loss(logits: Tensor, lessons: Sequence[Lesson], templates: Sequence[Template]) -> Tensor:
    columns = {template: at for at, template in enumerate(templates)}
    fits = torch.zeros(logits.shape)
    for row, lesson in enumerate(lessons):
        if lesson.fitting:
            fits[row, [columns[template] for template in lesson.fitting]] = 1
    known = torch.maximum(fits, torch.tensor([[float(lesson.complete)] for lesson in lessons]))
    loss = functional.binary_cross_entropy_with_logits(logits, fits, known, reduction="sum")
    return loss / len(lessons)
