"""The training of SUP: pre-training, fine-tuning on a domain, and stage 2."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from advsup.neural import processes, saving
from advsup.neural.training import Schedule, fit, mixed_precision
from advsup.sup.corpus import Batches, Corpus
from advsup.sup.evaluator import Evaluator
from advsup.sup.lessons import make_lesson
from advsup.sup.losses import stage_one_losses, total_loss
from advsup.sup.model import Sup
from advsup.sup.settings import Phase, SupSettings
from advsup.sup.stage_two import cycle_loss, freeze, generate_softly, syntax_control_loss
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree

_COMMON_TEMPLATES = 60
Losses = dict[str, Tensor]


@dataclass
class History:
    """A history records what has gone into a model, over all its training runs."""

    steps: int = 0
    sentences: int = 0
    sentences_seen: int = 0
    # Processor time of one process, less parsing and the evaluator.
    minutes: float = 0.0
    stage_two: list[str] = field(default_factory=list)
    # Exact templates, in percent, on sentences that the evaluator did not train on.
    evaluator_accuracy: float | None = None


@dataclass
class Trainer:
    """Each phase keeps a checkpoint in `out`, and a repeated run goes on from there."""

    model: Sup
    settings: SupSettings
    history: History
    out: Path
    device: torch.device
    # Tells this run from one that started from other weights or word vectors.
    origin: str = ""

    def stage_one(self, name: str, corpus: Corpus, phase: Phase) -> None:
        """Train on the paper's equation 4."""
        common = _templates(corpus, _COMMON_TEMPLATES)
        self._train_model(name, corpus, phase, partial(self._lesson_losses, common))

    def stage_two(self, corpus: Corpus, cache: Path) -> None:
        """Train on equation 10. The evaluator is kept in `cache`, for runs on the same corpus."""
        phase, weights = self.settings.stage_two, self.settings.weights
        if not phase.epochs:
            return
        common, choices = _templates(corpus, _COMMON_TEMPLATES), _templates(corpus, phase.templates)
        evaluator = self._evaluator(corpus, cache) if weights.syntax_control else None

        def losses_of(trees: Sequence[Tree], rng: random.Random) -> Losses:
            losses = self._lesson_losses(common, trees, rng)
            del losses["bag_of_words"]
            if evaluator or weights.cycle:
                others = [other_template(tree, choices, rng) for tree in trees]
                soft = generate_softly(self.model, trees, others, phase.temperature)
                if evaluator:
                    losses["syntax_control"] = syntax_control_loss(evaluator, soft, others)
                if weights.cycle:
                    losses["cycle"] = cycle_loss(self.model, soft)
            return losses

        self._train_model("stage-2", corpus, phase, losses_of)
        used = {"cvae": True, "sc": weights.syntax_control, "cr": weights.cycle}
        self.history.stage_two = [name for name, weight in used.items() if weight]

    def finish(self) -> None:
        """Save the model, and only then remove the checkpoints."""
        if not processes.rank():
            notes = {"settings": asdict(self.settings), "history": asdict(self.history)}
            self.model.save(self.out, notes)
            for checkpoint in self.out.glob("checkpoint-*.safetensors"):
                checkpoint.unlink()
        processes.wait_for_all()

    def _lesson_losses(
        self, common: Sequence[Template], trees: Sequence[Tree], rng: random.Random
    ) -> Losses:
        model, noise = self.model, self.settings.noise
        rules, droppable = model.architecture.rules, model.vocabulary.word_ids
        lessons = [make_lesson(tree, noise, rules, droppable, rng) for tree in trees]
        return stage_one_losses(model, lessons, common, noise)

    def _train_model(
        self,
        name: str,
        corpus: Corpus,
        phase: Phase,
        losses_of: Callable[[Sequence[Tree], random.Random], Losses],
    ) -> None:
        history, settings = self.history, self.settings

        def loss_of(trees: Sequence[Tree], step: int) -> Tensor:
            rng = random.Random(f"{settings.seed}/{history.steps + step}/{processes.rank()}")
            return total_loss(losses_of(trees, rng), settings.weights, history.steps + step)

        batches = Batches(corpus, phase.epochs, settings.batch, settings.seed + history.steps)
        seconds = self._fit(self.model, name, batches, loss_of, phase, settings.constant_rate)
        history.steps += len(batches)
        history.sentences_seen += round(phase.epochs * len(corpus))
        history.minutes = round(history.minutes + seconds / 60, 1)

    def _evaluator(self, corpus: Corpus, cache: Path) -> Evaluator:
        phase, vocabulary = self.settings.evaluator, self.model.vocabulary
        made_from = (corpus.fingerprint, phase, vocabulary.labels, self.settings.seed)
        folder = cache / f"evaluator-{hashlib.sha256(repr(made_from).encode()).hexdigest()[:12]}"
        torch.manual_seed(self.settings.seed)
        evaluator = Evaluator(vocabulary, phase.width).to(self.device)
        is_cached = (folder / saving.CONFIG_FILE).exists()
        processes.wait_for_all()
        if not is_cached:
            training, held_out = corpus.split()
            batches = Batches(training, phase.epochs, self.settings.batch, self.settings.seed)
            self._fit(
                evaluator,
                "evaluator",
                batches,
                lambda trees, _: evaluator.on_trees(trees)[0].mean(),
                phase,
            )
            if not processes.rank():
                with torch.no_grad(), self.device:
                    found = (
                        evaluator.on_trees(held_out)[1].float().mean().item() if held_out else None
                    )
                notes = {"accuracy": found and round(100 * found, 1)}
                saving.save_model(evaluator, folder, "evaluator", notes)
            processes.wait_for_all()
        saving.load_weights(evaluator, folder)
        self.history.evaluator_accuracy = saving.read_config(folder, "evaluator")["accuracy"]
        return freeze(evaluator)

    def _fit(
        self,
        module: nn.Module,
        name: str,
        batches: Batches,
        loss_of: Callable[[Sequence[Tree], int], Tensor],
        phase: Phase,
        constant_rate: bool = False,
    ) -> float:
        # Inside the device's context, the tensors that a loss makes are made on it.
        context = mixed_precision if self.device.type == "cpu" else lambda: self.device

        def loss_at(step: int) -> Tensor:
            with context():
                return loss_of(processes.own_share(batches[step]), step)

        schedule = Schedule(len(batches), phase.learning_rate, self.settings.seed)
        return fit(
            module.to(self.device),
            loss_at,
            schedule.as_plain_adam() if constant_rate else schedule,
            title=f"SUP {name}",
            checkpoint=self.out / f"checkpoint-{name}.safetensors",
            settings=asdict(self.settings)
            | {"data": batches.corpus.fingerprint, "from": self.origin},
        )


def other_template(tree: Tree, choices: Sequence[Template], rng: random.Random) -> Template:
    """Draw a template other than the tree's own, uniformly: the paper's s'."""
    own = Template.of(tree)
    return rng.choice([template for template in choices if template != own] or [own])


def _templates(corpus: Corpus, count: int) -> list[Template]:
    return [template for template, _ in corpus.census.top_templates(count)]
