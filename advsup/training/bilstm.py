"""Training the BiLSTM, with or without paraphrases."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from advsup.data.examples import Example
from advsup.errors import AdvsupError
from advsup.neural import devices, pieces
from advsup.neural.batching import length_batches, training_batches
from advsup.neural.recipes import apply_recipe
from advsup.neural.training import Schedule, fit, mixed_precision
from advsup.training.augmentation import Augmentation
from advsup.victims.bilstm import BiLstm, BiLstmClassifier, encode
from advsup.victims.protocol import Classifier

_STEPS_PER_EPOCH, _ENOUGH_STEPS = 100, 800
_SMALLEST_BATCH, _MOST_EPOCHS = 100, 30


@dataclass(frozen=True)
class ClassifierSettings:
    """The model is the one after the last step, so no dev set has a say in it."""

    hidden: int = 150
    dropout: float = 0.4
    epochs: int = 4
    batch_pieces: int = 1200
    learning_rate: float = 2e-3
    seed: int = 0


def choose_settings(
    recipe: str | Path | None, examples: Sequence[Example] | None = None
) -> ClassifierSettings:
    """Lay the recipe over the defaults. Those suit SST's 77,000 phrases, and give a few thousand
    `examples` too few steps, so these get smaller batches and more epochs."""
    defaults = ClassifierSettings()
    if examples:
        total = sum(map(len, encode([example.text for example in examples])))
        batch = min(max(total // _STEPS_PER_EPOCH, _SMALLEST_BATCH), defaults.batch_pieces)
        epochs = min(max(round(_ENOUGH_STEPS * batch / total), defaults.epochs), _MOST_EPOCHS)
        defaults = replace(defaults, batch_pieces=batch, epochs=epochs)
    settings = apply_recipe(defaults, recipe)
    if not (settings.epochs and settings.hidden and settings.dropout < 1):
        raise AdvsupError(f"In {recipe}, epochs and hidden must be above 0, and dropout below 1.")
    return settings


def train_classifier(
    examples: Sequence[Example],
    settings: ClassifierSettings,
    checkpoint: Path,
    augmentation: Augmentation | None = None,
    title: str = "Training the BiLSTM",
) -> BiLstmClassifier:
    extra = augmentation or Augmentation()
    labels = sorted({example.label for example in examples if example.label})
    labelled = [(one.text, one.label) for one in examples if one.label]
    labelled += [(text, source.label) for source, text in extra.pairs if source.label]
    rows = encode([text for text, _ in labelled])
    device = devices.current()
    targets = torch.tensor([labels.index(label) for _, label in labelled], device=device)
    weights = torch.tensor(extra.weights([one for one in examples if one.label]), device=device)
    batches = training_batches(
        list(map(len, rows)), settings.batch_pieces, settings.epochs, settings.seed
    )
    usual_batch = len(rows) * settings.epochs / len(batches)
    pair_batches = _pair_batches(extra, settings) if extra.consistency else []

    torch.manual_seed(settings.seed)
    model = BiLstm(len(labels), settings.hidden, settings.dropout).to(device)

    def loss_at(step: int) -> Tensor:
        batch = batches[step]
        with mixed_precision():
            logits = model(pieces.pad([rows[index] for index in batch], device=device)).float()
        losses = functional.cross_entropy(logits, targets[batch], reduction="none")
        loss = (losses * weights[batch]).sum() / usual_batch
        if pair_batches:
            ids = random.Random(f"{settings.seed}/{step}").choice(pair_batches)
            # Without dropout, the two texts differ in nothing but their words.
            # The LSTMs stay in training mode, outside which cuDNN gives no gradients.
            model.dropout.eval()
            with mixed_precision():
                pair_logits = model(ids.to(device)).float()
            model.train()
            loss = loss + extra.consistency * consistency_loss(*pair_logits.chunk(2))
        return loss

    data = hashlib.sha256(repr((labelled, extra.original_weight, extra.consistency)).encode())
    fit(
        model,
        loss_at,
        Schedule(len(batches), settings.learning_rate, settings.seed),
        title=title,
        checkpoint=checkpoint,
        settings=asdict(settings) | {"data": data.hexdigest()},
    )
    # Score the model as it will be saved.
    return BiLstmClassifier(model.half().float(), labels)


class BiLstmStudent:
    """Further training takes half as many epochs, at three quarters of the rate."""

    def __init__(self, classifier: BiLstmClassifier, settings: ClassifierSettings) -> None:
        self.model: nn.Module = classifier.model
        self._labels, self._settings = classifier.labels, settings
        self._dropout = classifier.model.dropout
        self._dropout.p = settings.dropout

    def lengths(self, texts: Sequence[str]) -> list[int]:
        return list(map(len, encode(texts)))

    def logits(self, texts: Sequence[str], with_dropout: bool) -> Tensor:
        # The LSTMs stay in training mode, outside which cuDNN gives no gradients.
        self.model.train()
        self._dropout.train(with_dropout)
        with mixed_precision():
            return (
                self.model(pieces.pad(encode(texts), device=devices.of(self.model))).float().cpu()
            )

    def losses(self, logits: Tensor, labels: Sequence[str]) -> Tensor:
        targets = torch.tensor(list(map(self._labels.index, labels)))
        return functional.cross_entropy(logits, targets, reduction="none")

    def plan(self, lengths: Sequence[int]) -> tuple[list[list[int]], Schedule]:
        own = self._settings
        batches = training_batches(lengths, own.batch_pieces, (own.epochs + 1) // 2, own.seed)
        return batches, Schedule(len(batches), 0.75 * own.learning_rate, own.seed)


def consistency_loss(source_logits: Tensor, paraphrase_logits: Tensor) -> Tensor:
    """Give the mean squared change in log-odds between two tensors of (pairs, classes).

    A loss on probabilities would vanish on training sentences, of which the model is sure.
    """
    change = source_logits - paraphrase_logits
    return 2 * (change - change.mean(-1, keepdim=True)).square().sum(-1).mean()


def _pair_batches(extra: Augmentation, settings: ClassifierSettings) -> list[Tensor]:
    """Each batch is (2 * pairs, pieces): the sources, and then their paraphrases."""
    sources = encode([source.text for source, _ in extra.pairs])
    paraphrases = encode([text for _, text in extra.pairs])
    lengths = [len(one) + len(other) for one, other in zip(sources, paraphrases, strict=True)]
    batches = length_batches(lengths, settings.batch_pieces // 2, random.Random(settings.seed))
    return [
        pieces.pad([side[index] for side in (sources, paraphrases) for index in batch])
        for batch in batches
    ]


def accuracy(classifier: Classifier, examples: Sequence[Example]) -> float:
    examples = [example for example in examples if example.label]
    predictions = classifier.predict([example.text for example in examples])
    right = sum(
        one.label == example.label for one, example in zip(predictions, examples, strict=True)
    )
    return round(100 * right / len(examples), 2)
