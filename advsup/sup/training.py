"""Stage 1: pre-training on unlabelled sentences, then fine-tuning on the target domain."""

import gc
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from torch import Tensor

from advsup.neural.batching import training_batches
from advsup.neural.training import Schedule, fit, mixed_precision
from advsup.sup.losses import LossWeights, stage_one_losses
from advsup.sup.model import Sizes, Sup
from advsup.sup.noise import Noise, make_lesson
from advsup.sup.vocabulary import Vocabulary
from advsup.syntax.template import Template, top_templates
from advsup.syntax.tree import Tree

_COMMON_TEMPLATES = 40
_CORPUS = {
    "rotten_tomatoes.txt.gz": 25_000,
    "subj.txt": 8_000,
    "imdb.txt.gz": 20_000,
    "news_1b.txt.gz": 6_000,
    "yelp.txt.gz": 6_000,
    "wikitext2.txt": 1_000,
    "quora_questions.txt": 1_000,
}


@dataclass(frozen=True)
class Phase:
    epochs: int
    learning_rate: float


@dataclass(frozen=True)
class SupSettings:
    # How many sentences to draw from each file in the corpus folder.
    corpus: dict[str, int] = field(default_factory=_CORPUS.copy)
    pretraining: Phase = Phase(7, 2e-3)
    fine_tuning: Phase = Phase(4, 3e-4)
    batch_words: int = 1600
    sizes: Sizes = field(default_factory=Sizes)
    noise: Noise = field(default_factory=Noise)
    weights: LossWeights = field(default_factory=LossWeights)
    seed: int = 0


def train_stage_one(
    corpus: Sequence[Tree], domain: Sequence[Tree], out: Path, settings: SupSettings
) -> Sup:
    """Train on parsed sentences and save the model to `out`. Checkpoints go there meanwhile."""
    gc.freeze()  # the collector would otherwise walk millions of tree nodes again and again
    torch.manual_seed(settings.seed)
    model = Sup(Vocabulary.of([*corpus, *domain]), settings.sizes)
    common = [
        one for trees in (domain, corpus) for one, _ in top_templates(trees, _COMMON_TEMPLATES)
    ]
    phases = {
        "pre-training": (corpus, settings.pretraining),
        "fine-tuning": (domain, settings.fine_tuning),
    }
    steps_done = 0
    for name, (trees, phase) in phases.items():
        steps_done += _run_phase(
            model, trees, common, phase, settings, out / f"{name}.safetensors", steps_done
        )
    model.save(out, {"settings": asdict(settings), "sentences": [len(corpus), len(domain)]})
    for name in phases:
        (out / f"{name}.safetensors").unlink(missing_ok=True)
    gc.unfreeze()
    return model


def _run_phase(
    model: Sup,
    trees: Sequence[Tree],
    common: Sequence[Template],
    phase: Phase,
    settings: SupSettings,
    checkpoint: Path,
    steps_done: int,
) -> int:
    lengths = [len(tree.leaves()) for tree in trees]
    batches = training_batches(lengths, settings.batch_words, phase.epochs, settings.seed)

    def loss_at(step: int) -> Tensor:
        rng = random.Random(f"{settings.seed}/{steps_done + step}")
        lessons = [make_lesson(trees[index], settings.noise, rng) for index in batches[step]]
        with mixed_precision():
            losses = stage_one_losses(model, lessons, common, settings.noise.drop_features)
        return settings.weights.total(losses, steps_done + step)

    fit(
        model,
        loss_at,
        Schedule(len(batches), phase.learning_rate, settings.seed),
        title=f"SUP {checkpoint.stem}",
        checkpoint=checkpoint,
        settings=asdict(settings) | {"words": sum(lengths)},
    )
    return len(batches)
