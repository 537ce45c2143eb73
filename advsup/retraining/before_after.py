"""Training a model without and with paraphrases, and attacking both."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from advsup.attacks.executor import Executor
from advsup.attacks.setup import AttackOptions, AttackSetup
from advsup.data.examples import Example, sample
from advsup.data.folders import split_name
from advsup.data.loading import is_named
from advsup.data.sst import training_phrases
from advsup.errors import AdvsupError
from advsup.files import Output
from advsup.retraining.added_rows import AddedRows, fault_warnings
from advsup.retraining.augmented_file import (
    Added,
    repeat_warnings,
    require_original,
    write_augmented,
)
from advsup.retraining.data_only import WORK_FOLDER
from advsup.retraining.learner import Learner, export
from advsup.retraining.methods import METHODS, retrain
from advsup.retraining.summary import Examiner, summarise
from advsup.runs.folder import BEFORE_FILE, MODEL_FOLDER, Run
from advsup.runs.writer import RunWriter, write_outcomes
from advsup.training.partition import HELD_OUT, Partition, partition, word_bag
from advsup.victims.huggingface import TransformersClassifier
from advsup.victims.protocol import Classifier
from advsup.victims.scikit import ScikitClassifier


@dataclass(frozen=True)
class Plan:
    setup: AttackSetup
    parts: Partition
    learner: Learner
    # What the baseline learns from: the training rows or, for the BiLSTM on SST, their phrases.
    originals: Sequence[Example]
    method: str
    runs: int
    search_rows: int

    @classmethod
    def create(
        cls,
        original: Classifier | None,
        options: AttackOptions,
        label_map: Mapping[str, str],
        recipe: str | Path | None,
        method: str,
        runs: int,
        search_rows: int,
    ) -> "Plan":
        if options.split and split_name(options.split) == "train":
            raise AdvsupError("augment trains on that split. Attack another, or leave out --split.")
        columns, chosen = (options.text_column, options.label_column), options.load_split()
        reading = {"encoding": options.encoding, "separator": options.separator}
        parts = partition(options.data, options.seed, options.data_dir, *columns, chosen, **reading)
        if options.split and not chosen.labels:
            raise AdvsupError(f"The split {chosen.name} has no labels. Choose another --split.")
        require_original(parts.source)
        is_users = isinstance(original, ScikitClassifier | TransformersClassifier)
        as_published = is_named(options.dataset, "sst") and not is_users
        originals = training_phrases(options.data_dir) if as_published else parts.training
        sized_for = None if as_published else originals
        training = replace(parts.source, examples=parts.training)
        learner = Learner.create(original, training, label_map, recipe, sized_for)
        attacked = next(iter(parts.measured.values()))
        setup = AttackSetup.load(options, attacked, learner.trainer.name, dict(label_map))
        return cls(setup, parts, learner, originals, method, runs, search_rows)

    def settings(self) -> dict[str, Any]:
        trainer, source = self.learner.trainer, self.parts.source
        settings = self.setup.settings() | {
            "model": trainer.name,
            "runs": self.runs,
            "method": self.method,
            "mix": asdict(METHODS[self.method]),
            "training": trainer.settings(self.setup.options.seed),
        }
        if self.setup.search:
            settings["search_rows"] = self.search_rows
        if source.rows is not None:
            settings["training_data"] = source.fingerprint()
        if renamed := {a: b for a, b in self.learner.own_labels.items() if a != b}:
            settings["label_map"] = renamed
        return settings

    def carry_out(
        self,
        run: RunWriter,
        data_file: str,
        export_to: Output | None,
        executor: Executor | None,
        device: str,
    ) -> tuple[Run, Any, Path | None]:
        """The finished run, the retrained model that it keeps, and where that was exported."""
        from advsup.training.bilstm import Augmentation

        learner, trainer, first = self.learner, self.learner.trainer, self.setup.options.seed
        work = run.folder / WORK_FOLDER
        examiner = Examiner(self.setup, self.parts, learner, work)
        examples = list(map(learner.relabelled, self.originals))

        @lru_cache(1)
        def baseline(seed: int) -> Classifier:
            return trainer.train(examples, Augmentation(), seed, work / f"seed-{seed}" / "baseline")

        made, warnings = self._paraphrase(examiner, baseline, work, executor, device)
        added = [one for one in made if word_bag(one.text) not in self.parts.unseen]
        warnings += repeat_warnings(len(made) - len(added))
        if not added:
            shutil.rmtree(work)  # so that it does not block the corrected command
            raise AdvsupError(
                "No paraphrase of a training sentence passed the filter. "
                "Lower --threshold, or choose another --paraphraser."
            )
        source, held_out = self.parts.source, self.parts.held_out
        warnings += write_augmented(run.folder / data_file, source, self.originals, added, held_out)
        pairs = [(learner.relabelled(one.source), one.text) for one in added]

        before, after, best, best_score = [], [], 0, -1
        for at, seed in enumerate(range(first, first + self.runs)):
            folder = work / f"seed-{seed}"
            before.append(examiner.examine(baseline(seed)))
            model = retrain(trainer, examples, pairs, METHODS[self.method], seed, folder)
            after.append(examiner.examine(model))
            score = examiner.robust_accuracy(model) if self.runs > 1 else 0
            if score > best_score:
                best, best_score, kept = at, score, model

        notes = {"settings": trainer.settings(first + best), "method": self.method}
        retrained = trainer.hand_back(kept, run.folder / MODEL_FOLDER, notes)
        write_outcomes(run.folder / BEFORE_FILE, before[best].attacked)
        results = summarise(before, after, best, self.setup, examiner.pooled)
        results["counts"] |= {"training_rows": len(examples), "augmented_rows": len(pairs)}
        splits = (source, *self.parts.measured.values())
        results["warnings"] += dict.fromkeys(line for one in splits for line in one.omissions)
        results["warnings"] += [*learner.warnings, *warnings]
        if HELD_OUT in self.parts.measured and isinstance(kept, TransformersClassifier):
            results["warnings"].append(
                "Both models start from yours. If it was trained on this file, it has seen the "
                "held-out rows: give a folder with the train and test splits that it had."
            )
        saved = export(retrained, export_to, self.setup.options.access) if export_to else None
        finished = run.finish(after[best].attacked, results | {"best_seed": first + best})
        shutil.rmtree(work)
        return finished, retrained, saved

    def _paraphrase(
        self,
        examiner: Examiner,
        baseline: Callable[[int], Classifier],
        work: Path,
        executor: Executor | None,
        device: str,
    ) -> tuple[list[Added], list[str]]:
        """The paraphrases of the training rows, and warnings about rows that failed."""
        verified = METHODS[self.method].verified_only
        if search := self.setup.search:
            # A search needs a model to guide it: the first seed's baseline.
            rows = sample(self.parts.training, self.search_rows, search.seed)
            model = baseline(self.setup.options.seed)
            return examiner.bench.search_rows(search, model, rows, verified), []
        made = AddedRows(work, self.parts.training)
        made.make(self.setup, None, verified, executor, device)
        return list(made), fault_warnings(made.faults())
