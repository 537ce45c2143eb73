"""Training a model without and with paraphrases, and attacking both."""

import shutil
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from advsup.attacks.data import AttackData
from advsup.attacks.protocol import Attack
from advsup.attacks.questions import settle
from advsup.attacks.results import describe
from advsup.data.examples import Example, sample
from advsup.data.loading import is_named
from advsup.data.sst import training_phrases
from advsup.errors import AdvsupError
from advsup.files import Output
from advsup.retraining.added_rows import WORK_FOLDER, paraphrase_rows
from advsup.retraining.augmented_file import (
    AugmentRun,
    file_name,
    require_original,
    write_augmented,
)
from advsup.retraining.chosen_trainer import ChosenTrainer
from advsup.retraining.measuring import Measurer
from advsup.retraining.methods import METHODS, choose_method, retrain
from advsup.retraining.pickling import save_pickle
from advsup.retraining.settings import AugmentSettings
from advsup.retraining.summary import summarise
from advsup.runs.folder import BEFORE_FILE, MODEL_FOLDER
from advsup.runs.loop import Executor
from advsup.runs.records import Outcome
from advsup.runs.writer import RunWriter, open_run, write_outcomes
from advsup.training.partition import HELD_OUT, partition
from advsup.victims.huggingface import TransformersClassifier
from advsup.victims.protocol import Classifier
from advsup.victims.scikit import ScikitClassifier


class BeforeAndAfter:
    def __init__(
        self,
        settings: AugmentSettings,
        data: AttackData,
        attack: Attack,
        original: Classifier | None,
    ) -> None:
        self.method = choose_method(settings.method, isinstance(original, ScikitClassifier))
        settings.refuse_training_split()
        parts = partition(data.dataset, data.split, data.split_names, data.read, settings.seed)
        if settings.split and not data.split.labels:
            raise AdvsupError(f"The split {data.split.name} has no labels. Choose another --split.")
        require_original(parts.source)
        is_users = isinstance(original, ScikitClassifier | TransformersClassifier)
        as_published = is_named(data.dataset, "sst") and not is_users
        # What the baseline learns from: the training rows or, for the BiLSTM on SST, their phrases.
        self.originals = training_phrases(settings.data_dir) if as_published else parts.training
        training = replace(parts.source, examples=parts.training)
        sized_for = None if as_published else self.originals
        self.chosen = ChosenTrainer.create(original, training, settings, sized_for)
        # Its split is the one that both models are attacked on.
        self.data = replace(data, split=next(iter(parts.measured.values())))
        self.judge = self.data.judge(self.chosen.trainer.name)
        self.settings, self.parts, self.attack = settings, parts, replace(attack, needs_labels=True)

    def carry_out(
        self, pickle_to: Output | None, executor: Executor | None, started: float
    ) -> AugmentRun:
        settings, access = self.settings, self.data.access
        with open_run(
            "augment", self._describe(), settings.out, started, settings.has_only_names, access
        ) as run:
            path = run.folder / file_name(self.parts.source, settings.data_format)
            outcomes, results, retrained = self._train_and_measure(run, path, executor)
            saved = save_pickle(retrained, pickle_to, access) if pickle_to else None
            finished = run.finish(outcomes, results)
            shutil.rmtree(run.folder / WORK_FOLDER)
        return AugmentRun(finished.folder, finished.summary, path, retrained, saved)

    def _describe(self) -> dict[str, Any]:
        settings, trainer, source = self.settings, self.chosen.trainer, self.parts.source
        described = describe(self.attack, self.data, self.judge) | {
            "model": trainer.name,
            "runs": settings.runs,
            "method": self.method,
            "mix": asdict(METHODS[self.method]),
            "training": trainer.settings(settings.seed),
        }
        if settings.budget:
            described["search_rows"] = settings.search_rows
        if source.rows is not None:
            described["training_data"] = source.fingerprint()
        if renamed := {a: b for a, b in self.chosen.own_labels.items() if a != b}:
            described["label_map"] = renamed
        return described

    def _train_and_measure(
        self, run: RunWriter, data_file: Path, executor: Executor | None
    ) -> tuple[list[Outcome], dict[str, Any], Any]:
        """Give the best retrained model's outcomes, the run's results, and that model."""
        from advsup.training.bilstm import Augmentation

        chosen, trainer, first = self.chosen, self.chosen.trainer, self.settings.seed
        work, parts = run.folder / WORK_FOLDER, self.parts
        examples = list(map(chosen.relabelled, self.originals))

        @lru_cache(1)
        def baseline(seed: int) -> Classifier:
            return trainer.train(examples, Augmentation(), seed, work / f"seed-{seed}" / "baseline")

        added, warnings = self._paraphrase(lambda: baseline(first), run.folder, executor)
        warnings += write_augmented(data_file, parts.source, self.originals, added, parts.held_out)
        sources = ((chosen.relabelled(Example(it.id, it.text, it.label)), it) for it in added)
        pairs = [(source, one.text) for source, it in sources for one in it.paraphrases]

        measurer = Measurer(self.attack, self.data, parts, self.judge, work)
        before, after, best, best_score = [], [], 0, -1
        for at, seed in enumerate(range(first, first + self.settings.runs)):
            before.append(measurer.measure(chosen.victim(baseline(seed))))
            folder = work / f"seed-{seed}"
            model = retrain(trainer, examples, pairs, METHODS[self.method], seed, folder)
            after.append(measurer.measure(chosen.victim(model)))
            score = measurer.robust_accuracy(chosen.victim(model)) if self.settings.runs > 1 else 0
            if score > best_score:
                best, best_score, kept = at, score, model

        notes = {"settings": trainer.settings(first + best), "method": self.method}
        retrained = trainer.hand_back(kept, run.folder / MODEL_FOLDER, notes)
        write_outcomes(run.folder / BEFORE_FILE, before[best].attacked)
        results = summarise(before, after, best, self.attack, measurer.pooled_splits)
        results["counts"] |= {"training_rows": len(examples), "augmented_rows": len(pairs)}
        splits = (parts.source, *parts.measured.values())
        results["warnings"] += dict.fromkeys(line for one in splits for line in one.omissions)
        results["warnings"] += [*chosen.warnings, *warnings]
        if HELD_OUT in parts.measured and isinstance(kept, TransformersClassifier):
            results["warnings"].append(
                "Both models start from yours. If it was trained on this file, it has seen the "
                "held-out rows: give a folder with the train and test splits that it had."
            )
        return after[best].attacked, results | {"best_seed": first + best}, retrained

    def _paraphrase(
        self, baseline: Callable[[], Classifier], run_folder: Path, executor: Executor | None
    ) -> tuple[list[Outcome], list[str]]:
        """Give the training rows that have paraphrases, and warnings about the others."""
        rows, victim = self.parts.training, None
        if self.settings.budget:  # a search needs a model to guide it
            victim = self.chosen.victim(baseline())
            rows = sample(rows, self.settings.search_rows, self.settings.seed)
            rows = settle(victim, rows, self.parts.source, self.attack.why_skipped)
        method, unseen = METHODS[self.method], self.parts.unseen
        added = paraphrase_rows(self.attack, victim, rows, method, unseen, run_folder, executor)
        if not added.count:
            shutil.rmtree(run_folder / WORK_FOLDER)  # it would block the corrected command
            raise AdvsupError(
                "No paraphrase of a training sentence passed the filter. "
                "Lower --threshold, or choose another --paraphraser."
            )
        return list(added), added.warnings()
