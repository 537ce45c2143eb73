"""Training a model without and with paraphrases, and attacking both."""

import random
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from more_itertools import interleave_longest, map_reduce

from advsup.attacks.data import AttackData
from advsup.attacks.protocol import Attack
from advsup.attacks.questions import settle
from advsup.attacks.results import describe
from advsup.data.examples import Example, Split, sample
from advsup.data.loading import is_named
from advsup.data.sst import training_phrases
from advsup.errors import AdvsupError
from advsup.files import Output
from advsup.retraining.account import account
from advsup.retraining.added_rows import WORK_FOLDER, AddedRows, paraphrase_rows
from advsup.retraining.augmented_file import (
    AugmentRun,
    file_name,
    require_original,
    write_augmented,
)
from advsup.retraining.chosen_trainer import ChosenTrainer, Paraphrased
from advsup.retraining.measure_on import yardsticks
from advsup.retraining.measuring import Measurer
from advsup.retraining.methods import METHODS, Choice, choose_method, retrain
from advsup.retraining.pickling import save_pickle
from advsup.retraining.same_candidates import with_saved_answers
from advsup.retraining.settings import AugmentSettings
from advsup.retraining.summary import summarise
from advsup.retraining.tuning import Fold, Tuner, draw_folds
from advsup.retraining.varying import Variations
from advsup.runs.folder import BEFORE_FILE, MODEL_FOLDER
from advsup.runs.loop import Executor
from advsup.runs.records import Outcome
from advsup.runs.writer import RunWriter, open_run, write_outcomes
from advsup.training.partition import HELD_OUT, partition, word_bag
from advsup.victims.huggingface import TransformersClassifier
from advsup.victims.protocol import Classifier
from advsup.victims.scikit import ScikitClassifier

_RESERVED_PARAPHRASED = 400


class BeforeAndAfter:
    def __init__(
        self,
        settings: AugmentSettings,
        data: AttackData,
        attack: Attack,
        original: Classifier | None,
    ) -> None:
        self.method = choose_method(
            settings.method, isinstance(original, ScikitClassifier), settings.is_papers_experiment
        )
        settings.refuse_training_split()
        parts = partition(data.dataset, data.split, data.split_names, data.read, settings.seed)
        if settings.split and not data.split.labels:
            raise AdvsupError(f"The split {data.split.name} has no labels. Choose another --split.")
        require_original(parts.source)
        self.yardsticks = yardsticks(settings, parts.source)
        kept_out = frozenset(chain(*(one.word_bags() for one in self.yardsticks)))
        parts = parts.without(kept_out)
        is_users = isinstance(original, ScikitClassifier | TransformersClassifier)
        as_published = is_named(data.dataset, "sst") and not is_users
        # What the baseline learns from: the training rows or, for the BiLSTM on SST, their phrases.
        self.originals = training_phrases(settings.data_dir) if as_published else parts.training
        if kept_out:
            self.originals = [one for one in self.originals if word_bag(one.text) not in kept_out]
        training = replace(parts.source, examples=parts.training)
        sized_for = None if as_published else self.originals
        chosen = ChosenTrainer.create(original, training, settings, sized_for)
        self.chosen = replace(chosen, variations=Variations.of(attack, parts.unseen))
        self.examples = list(map(self.chosen.relabelled, self.originals))
        # Its split is the one that both models are attacked on.
        self.data = replace(data, split=next(iter(parts.measured.values())))
        self.judge = self.data.judge(self.chosen.trainer.name)
        self.settings, self.parts, self.attack = settings, parts, replace(attack, needs_labels=True)
        self._picking = self.attack
        # A transformers model has seen every fold already, and SST needs none.
        has_folds = METHODS[self.method].is_tuned and not is_named(data.dataset, "sst")
        is_fresh = not isinstance(original, TransformersClassifier)
        self._picks_for_each_fold = has_folds and is_fresh and bool(settings.budget)
        self._baseline = lru_cache(1)(self._train_baseline)

    def carry_out(
        self, pickle_to: Output | None, executor: Executor | None, started: float
    ) -> AugmentRun:
        settings, access = self.settings, self.data.access
        with open_run(
            "augment", self._describe(), settings.out, started, settings.has_only_names, access
        ) as run:
            self._work = run.folder / WORK_FOLDER
            path = run.folder / file_name(self.parts.source, settings.data_format)
            outcomes, results, retrained = self._train_and_measure(run, path, executor)
            saved = save_pickle(retrained, pickle_to, access) if pickle_to else None
            settings.marks.save_in(run.folder)
            finished = run.finish(outcomes, results)
            shutil.rmtree(self._work)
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
        if self.yardsticks:
            described["measure_on"] = [f"{one.name}@{one.fingerprint}" for one in self.yardsticks]
        if renamed := {a: b for a, b in self.chosen.own_labels.items() if a != b}:
            described["label_map"] = renamed
        return described

    def _train_and_measure(
        self, run: RunWriter, data_file: Path, executor: Executor | None
    ) -> tuple[list[Outcome], dict[str, Any], Any]:
        """Give the best retrained model's outcomes, the run's results, and that model."""
        chosen, parts, settings = self.chosen, self.parts, self.settings
        if self._picks_for_each_fold:  # and no row is paraphrased twice for that
            self._picking = with_saved_answers(self.attack, self._work / "training")
        rows = self._drawn(parts.training, settings.search_rows)
        made = self._paraphrase(rows, parts.source, self._guide(), self._work, executor)
        if not made.count:
            shutil.rmtree(self._work)  # it would block the corrected command
            raise AdvsupError(
                "No paraphrase of a training sentence passed the filter. "
                "Lower --threshold, or choose another --paraphraser."
            )
        added, choice, tuning = list(made), None, dict[str, Any]()
        offered = _by_row(added)
        if METHODS[self.method].is_tuned:
            choice, tuning["tuning"] = self._tuner(offered, executor).choose()
            added = [replace(it, paraphrases=it.paraphrases[: choice.paraphrases]) for it in added]
        shares = choice.amount + 1 if choice else 0
        warnings = made.warnings()
        warnings += write_augmented(
            data_file, parts.source, self.originals, added, parts.held_out, shares
        )

        measurer = Measurer(self.attack, self.data, parts, self.judge, self.yardsticks, self._work)
        before, after, best, best_score = [], [], 0, -1
        for at, seed in enumerate(range(settings.seed, settings.seed + settings.runs)):
            before.append(measurer.measure(chosen.victim(self._baseline(seed))))
            model = self._retrain(offered, choice, seed)
            after.append(
                before[-1] if choice == Choice() else measurer.measure(chosen.victim(model))
            )
            score = measurer.robust_accuracy(chosen.victim(model)) if settings.runs > 1 else 0
            if score > best_score:
                best, best_score, kept, rival = at, score, model, self._baseline(seed)

        notes = {"settings": chosen.trainer.settings(settings.seed + best), "method": self.method}
        retrained = chosen.trainer.hand_back(kept, run.folder / MODEL_FOLDER, notes)
        results = summarise(before, after, best, self.attack, measurer) | tuning
        results |= account(
            added,
            (before[best].attacked, measurer.prober(chosen.victim(rival))),
            (after[best].attacked, measurer.prober(chosen.victim(kept))),
        )
        write_outcomes(run.folder / BEFORE_FILE, before[best].attacked)
        added_rows = sum(len(one.paraphrases) for one in added)
        results["counts"] |= {"training_rows": len(self.examples), "augmented_rows": added_rows}
        results["warnings"] += [*self._warnings(kept), *warnings]
        return after[best].attacked, results | {"best_seed": settings.seed + best}, retrained

    def _warnings(self, model: Classifier) -> list[str]:
        splits = (self.parts.source, *self.parts.measured.values())
        warnings = [*dict.fromkeys(line for one in splits for line in one.omissions)]
        warnings += self.chosen.warnings
        if HELD_OUT in self.parts.measured and isinstance(model, TransformersClassifier):
            warnings.append(
                "Both models start from yours. If it was trained on this file, it has seen the "
                "held-out rows: give a folder with the train and test splits that it had."
            )
        return warnings

    def _train_baseline(self, seed: int) -> Classifier:
        return self.chosen.train(Choice(), self.originals, {}, seed, self._work / f"seed-{seed}")

    def _retrain(self, offered: Paraphrased, choice: Choice | None, seed: int) -> Classifier:
        chosen, folder = self.chosen, self._work / f"seed-{seed}"
        if choice == Choice():
            return self._baseline(seed)
        if choice:
            return chosen.train(choice, self.originals, offered, seed, folder)
        pairs = [(chosen.relabelled(row), it) for row, texts in offered.items() for it in texts]
        return retrain(chosen.trainer, self.examples, pairs, METHODS[self.method], seed, folder)

    def _tuner(self, offered: Paraphrased, executor: Executor | None) -> Tuner:
        """SST has reserved sentences to choose on, so the first seed's models serve for both."""
        seed, chosen = self.settings.seed, self.chosen
        # A noisy spelling takes the second place.
        choices = [it for it in chosen.choices if it.amount > bool(self.settings.noises)]
        if not is_named(self.data.dataset, "sst"):
            folds = draw_folds(self.originals, chosen.trainer.is_cheap, seed, self._work)
            return Tuner(
                chosen, [self._filled(one, offered) for one in folds], offered, seed, choices
            )
        reserved = self.data.read("reserved")
        most = min(_RESERVED_PARAPHRASED, self.settings.search_rows)
        rows = self._drawn(reserved.examples, most)
        probes = self._paraphrase(rows, reserved, self._guide(), self._work / "reserved", executor)
        fold = Fold(self.originals, reserved.examples, self._work / f"seed-{seed}", offered)
        return Tuner(chosen, [fold], _by_row(probes), seed, choices)

    def _filled(self, fold: Fold, offered: Paraphrased) -> Fold:
        rows = [row for row in fold.training if row in offered]
        if not (self._picks_for_each_fold and rows):
            return replace(fold, added={row: offered[row] for row in rows})
        guide = self.chosen.train(Choice(), fold.training, {}, self.settings.seed, fold.folder)
        return replace(
            fold, added=_by_row(self._paraphrase(rows, self.parts.source, guide, fold.folder))
        )

    def _guide(self) -> Classifier | None:
        """With a budget, the first baseline picks among the paraphrases."""
        return self._baseline(self.settings.seed) if self.settings.budget else None

    def _drawn(self, rows: Sequence[Example], most: int) -> Sequence[Example]:
        draw = _sample_by_label if METHODS[self.method].is_tuned else sample
        return draw(rows, most, self.settings.seed) if self.settings.budget else rows

    def _paraphrase(
        self,
        rows: Sequence[Example],
        split: Split,
        guide: Classifier | None,
        folder: Path,
        executor: Executor | None = None,
    ) -> AddedRows:
        victim = self.chosen.victim(guide) if guide else None
        if victim:
            rows = settle(victim, rows, split, self.attack.why_skipped)
        method, file = METHODS[self.method], folder / "added.jsonl"
        return paraphrase_rows(
            self._picking, victim, rows, method, self.parts.unseen, file, executor
        )


def _sample_by_label(rows: Sequence[Example], most: int, seed: int) -> list[Example]:
    """Take a row of each label in turn, since a model knows the fewest words of its rare labels."""
    rng, groups = random.Random(seed), map_reduce(rows, lambda row: row.label).values()
    turns = interleave_longest(*(rng.sample(group, len(group)) for group in groups))
    return sorted(islice(turns, most), key=lambda row: row.id)


def _by_row(added: Iterable[Outcome]) -> Paraphrased:
    return {Example(it.id, it.text, it.label): [one.text for one in it.paraphrases] for it in added}
