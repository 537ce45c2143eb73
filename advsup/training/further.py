"""Training a finished model further, on paraphrases of what it has learnt."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import torch
from torch import Tensor, nn

from advsup.data.examples import Example
from advsup.neural.batching import map_by_length
from advsup.neural.training import Schedule, fit
from advsup.training.augmentation import Augmentation

# From some texts to a new wording of each, which may be the text itself.
Vary = Callable[[Sequence[str], random.Random], list[str]]
_PIECES_ANSWERED = 2000
# It brings the tie's gradients to about the size of the labels', so that they are seldom clipped.
_TIE_SCALE = 0.1


class Student(Protocol):
    """It is a network that is trained in place."""

    model: nn.Module

    def lengths(self, texts: Sequence[str]) -> list[int]:
        """Count each text's pieces."""

    def logits(self, texts: Sequence[str], with_dropout: bool) -> Tensor:
        """Give (texts, labels)."""

    def losses(self, logits: Tensor, labels: Sequence[str]) -> Tensor:
        """Give each text's loss on its label: (texts,)."""

    def plan(self, lengths: Sequence[int]) -> tuple[list[list[int]], Schedule]:
        """Give the rows of each step, and the schedule."""


@dataclass(frozen=True)
class Further:
    """With `is_tied`, a paraphrase is taught the scores that its source had, and not its label.

    Those targets hold the model where it was on the texts that it knows, which keeps its accuracy.
    `vary` rewords each row again whenever it is drawn.
    """

    extra: Augmentation
    is_tied: bool = False
    vary: Vary | None = None


def train_further(
    student: Student, examples: Sequence[Example], further: Further, checkpoint: Path, title: str
) -> None:
    extra = further.extra
    sources = [*examples, *(source for source, _ in extra.pairs)]
    texts = [one.text for one in examples] + [text for _, text in extra.pairs]
    weights = torch.tensor(extra.weights(examples))
    batches, schedule = student.plan(student.lengths(texts))
    usual_batch = sum(map(len, batches)) / len(batches)
    held = _answers(student, examples) if further.is_tied else {}

    def loss_at(step: int) -> Tensor:
        batch = batches[step]
        drawn = [texts[at] for at in batch]
        if further.vary:
            drawn = further.vary(drawn, random.Random(f"{schedule.seed}/{step}"))
        # Without dropout, a paraphrase's scores differ from its source's only through its words.
        logits = student.logits(drawn, with_dropout=not further.is_tied)
        if not further.is_tied:
            losses = student.losses(logits, [str(sources[at].label) for at in batch])
            return (losses * weights[batch]).sum() / usual_batch
        change = logits - torch.stack([held[sources[at].text] for at in batch])
        return _TIE_SCALE * (change.square().sum(-1) * weights[batch]).mean()

    # A bare list of weights, since tied ones would appear twice in the model's own state.
    trained = nn.ParameterList(one for one in student.model.parameters() if one.requires_grad)
    identity = {"data": hashlib.sha256(repr(texts).encode()).hexdigest()}
    fit(trained, loss_at, schedule, title=title, checkpoint=checkpoint, settings=identity)
    student.model.eval().zero_grad()


@torch.no_grad()
def _answers(student: Student, examples: Sequence[Example]) -> dict[str, Tensor]:
    texts = list(dict.fromkeys(one.text for one in examples))
    found = map_by_length(
        lambda some: student.logits(some, with_dropout=False).unbind(),
        texts,
        student.lengths(texts),
        _PIECES_ANSWERED,
    )
    return dict(zip(texts, found, strict=True))
