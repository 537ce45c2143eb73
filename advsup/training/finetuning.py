"""Fine-tuning a copy of a transformers model, with or without paraphrases."""

import copy
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from more_itertools import chunked
from torch import Tensor, nn
from torch.nn import functional

from advsup.data.examples import Example
from advsup.data.labels import label_name, labels_in
from advsup.neural.training import Schedule, fit
from advsup.progress import notify
from advsup.training.augmentation import Augmentation
from advsup.training.bilstm import consistency_loss
from advsup.victims.checkpoint import Checkpoint


@dataclass(frozen=True)
class FineTuningSettings:
    epochs: int = 2
    batch_size: int = 16
    learning_rate: float = 2e-5
    seed: int = 0


def trainable_copy(original: Checkpoint) -> Checkpoint:
    """Layers that the user froze stay frozen, unless that is all of them."""
    twin = copy.copy(original)
    twin.model, twin.tokenizer = copy.deepcopy(original.model).float(), original.tokenizer
    if hasattr(twin.model, "merge_and_unload"):
        # peft would save the adapter alone, and lose what its base model learns.
        twin.model = twin.model.merge_and_unload().requires_grad_()
    if not any(weight.requires_grad for weight in twin.model.parameters()):
        twin.model.requires_grad_()
    twin.model.eval()
    return twin


def fine_tune(
    start: Checkpoint,
    examples: Sequence[Example],
    settings: FineTuningSettings,
    progress_file: Path,
    extra: Augmentation,
    title: str,
    has_sets: bool = False,
) -> None:
    """Trains `start` in place. Each example's label is one of the model's own, or a set of them."""
    sources = [source for source, _ in extra.pairs]
    rows = _encode(start, [one.text for one in examples] + [text for _, text in extra.pairs])
    labels = [str(one.label) for one in [*examples, *sources]]
    weights = torch.tensor(extra.weights(examples))
    row_of = {example.id: row for example, row in zip(examples, rows, strict=False)}
    pairs = [(row_of[one.id], row) for one, row in zip(sources, rows[len(examples) :], strict=True)]
    batches = _batches([len(row["input_ids"]) for row in rows], settings)

    def loss_at(step: int) -> Tensor:
        batch = batches[step]
        start.model.train()
        logits = start.forward([rows[at] for at in batch])
        losses = _losses(start, logits, [labels[at] for at in batch], has_sets)
        loss = (losses * weights[batch]).sum() / settings.batch_size
        start.model.eval()
        if extra.consistency and pairs:
            rng = random.Random(f"{settings.seed}/{step}")
            drawn = rng.choices(pairs, k=max(1, settings.batch_size // 4))
            both = start.forward([pair[side] for side in (0, 1) for pair in drawn])
            tie: Any = functional.mse_loss if has_sets else consistency_loss
            loss = loss + extra.consistency * tie(*both.chunk(2))
        return loss

    # A bare list of weights, since tied ones would appear twice in the model's own state.
    trained = nn.ParameterList(one for one in start.model.parameters() if one.requires_grad)
    schedule = Schedule(len(batches), settings.learning_rate, settings.seed, clip=1.0)
    fit(
        trained, loss_at, schedule, title=title, checkpoint=progress_file, settings=asdict(settings)
    )
    start.model.zero_grad()


class TransformersStudent:
    """Further training is at five times the rate, since the usual one hardly moves a model that
    already fits its rows."""

    def __init__(self, start: Checkpoint, settings: FineTuningSettings, has_sets: bool) -> None:
        self.model: nn.Module = start.model
        self._start, self._settings, self._has_sets = start, settings, has_sets

    def lengths(self, texts: Sequence[str]) -> list[int]:
        return [len(row["input_ids"]) for row in _encode(self._start, texts)]

    def logits(self, texts: Sequence[str], with_dropout: bool) -> Tensor:
        self.model.train(with_dropout)
        return self._start.forward(_encode(self._start, texts, is_quiet=True))

    def losses(self, logits: Tensor, labels: Sequence[str]) -> Tensor:
        return _losses(self._start, logits, labels, self._has_sets)

    def plan(self, lengths: Sequence[int]) -> tuple[list[list[int]], Schedule]:
        own = self._settings
        batches = _batches(lengths, own)
        return batches, Schedule(len(batches), 5 * own.learning_rate, own.seed, clip=1.0)


def _losses(start: Checkpoint, logits: Tensor, labels: Sequence[str], has_sets: bool) -> Tensor:
    """Give the loss of each of (texts, labels) on its label, or its set of them: (texts,)."""
    if not has_sets:
        targets = torch.tensor(list(map(start.labels.index, labels)))
        return functional.cross_entropy(logits, targets, reduction="none")
    names = list(map(label_name, start.labels))
    targets = torch.tensor([[float(it in own) for it in names] for own in map(labels_in, labels)])
    return functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").mean(1)


def _encode(checkpoint: Checkpoint, texts: Sequence[str], is_quiet: bool = False) -> list[Any]:
    rows, longest = checkpoint.encode(texts), checkpoint.longest
    too_long = [at for at, row in enumerate(rows) if len(row["input_ids"]) > longest]
    if too_long and not is_quiet:
        notify(f"Training reads only the first {longest} tokens of {len(too_long)} longer texts.")
    if too_long:
        cutter = copy.copy(checkpoint)
        cutter.cut_at = longest
        for at, row in zip(too_long, cutter.encode([texts[at] for at in too_long]), strict=True):
            rows[at] = row
    return rows


def _batches(lengths: Sequence[int], settings: FineTuningSettings) -> list[list[int]]:
    """Rows of about one length go together, which halves the padding."""
    rng, batches = random.Random(settings.seed), []
    for _ in range(settings.epochs):
        order = sorted(range(len(lengths)), key=lambda at: lengths[at] * rng.uniform(0.7, 1.3))
        epoch = list(chunked(order, settings.batch_size))
        batches += rng.sample(epoch, len(epoch))
    return batches
