"""Measuring each model of an augment run in the same way, and summing up over seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from advsup.attacks.judging import judge_failures
from advsup.attacks.protocol import classify
from advsup.attacks.setup import AttackSetup
from advsup.data.examples import Example, sample
from advsup.data.loading import is_named
from advsup.data.location import data_root
from advsup.diagnosis.comparison import mean_rate, paired_change
from advsup.paraphrase.from_file import FileParaphraser
from advsup.paraphrase.pipeline import Pipeline
from advsup.retraining.learner import Learner
from advsup.retraining.workbench import MAIN, Workbench
from advsup.runs.breakdown import breakdown
from advsup.runs.metrics import (
    Rate,
    attack_counts,
    attack_metrics,
    attack_warnings,
    template_metrics,
)
from advsup.runs.records import Outcome
from advsup.syntax.frequent import STORED
from advsup.training.partition import HELD_OUT, Partition
from advsup.victims.protocol import Classifier

_RESERVED_SEARCHED = 200


@dataclass(frozen=True)
class Trial:
    """What became of one model."""

    attacked: list[Outcome]
    pooled: list[Outcome]
    metrics: dict[str, Rate]
    held_out: dict[str, dict[str, Rate]]
    # How many rows of the test split were scored, were errors and were skipped.
    test_counts: dict[str, int]


class Examiner:
    def __init__(self, setup: AttackSetup, parts: Partition, learner: Learner, work: Path) -> None:
        self.setup, self._held_out = setup, _held_out_pipelines(setup)
        pipelines = {MAIN: setup.pipeline} | self._held_out
        self.bench = Workbench(work, pipelines, setup.check, learner.victim)
        options, splits = setup.options, dict(parts.measured)
        # The splits of the paired change.
        self.pooled = sorted(splits.keys() & {"dev", "test"}) or [setup.split.name]
        if setup.search:  # too costly for a second split
            self.pooled = [setup.split.name]
        self._learner, self._searches = learner, count()
        if is_named(options.dataset, "sst"):
            splits["reserved"] = options.load_split("reserved")
        self._splits = {
            name: sample(split.examples, options.limit, options.seed)
            for name, split in splits.items()
        }

    def examine(self, model: Classifier) -> Trial:
        setup = self.setup
        attacked = self._attack(model, setup.examples)
        judge_failures(attacked, setup.judge, setup.options.seed)
        pooled = {
            name: attacked
            if name == setup.split.name
            else self.bench.attack(model, self._splits[name])
            for name in self.pooled
        }
        metrics = attack_metrics(attacked)
        test, test_counts = pooled.get("test") or pooled.get(HELD_OUT), {}
        if not test and "test" in self._splits:
            test = classify(self._splits["test"], self._learner.victim(model))
        if test:
            metrics["test_accuracy"], counts = attack_metrics(test)["accuracy"], attack_counts(test)
            test_counts = {
                "test_scored": metrics["test_accuracy"]["total"],
                "test_errors": counts["errors"],
                "test_skipped": counts["skipped"],
            }
        held_out = {
            name: attack_metrics(self.bench.attack(model, setup.examples, name))
            for name in self._held_out
        }
        return Trial(attacked, list(chain(*pooled.values())), metrics, held_out, test_counts)

    def robust_accuracy(self, model: Classifier) -> int:
        """How many of SST's reserved sentences the model gets right and keeps right.

        This picks the best seed. Other data has no rows to spare for it, so its seeds tie.
        """
        if not is_named(self.setup.options.dataset, "sst"):
            return 0
        most = _RESERVED_SEARCHED if self.setup.search else None
        outcomes = self._attack(model, sample(self._splits["reserved"], most, 0))
        return sum(outcome.is_correct and not outcome.verified_flips for outcome in outcomes)

    def _attack(self, model: Classifier, examples: Sequence[Example]) -> list[Outcome]:
        if search := self.setup.search:
            # A resumed run makes its searches in the same order.
            return self.bench.search(search, model, examples, str(next(self._searches)))
        return self.bench.attack(model, examples)


def _held_out_pipelines(setup: AttackSetup) -> dict[str, Pipeline]:
    """Attacks that training never sees. Few of their paraphrases pass BLEU, so it is off."""
    pipelines, top_k = {}, setup.options.top_k
    further = setup.options.templates(min(2 * top_k, STORED))[top_k:]
    if further and setup.templates and not setup.search:  # a search trains on those too
        name = f"templates {top_k + 1}-{top_k + len(further)}"
        pipelines[name] = replace(setup.pipeline, templates=further, threshold=0)
    if is_named(setup.options.dataset, "sst") and (root := data_root(setup.options.data_dir)):
        for path in sorted(root.glob(f"peers/*.sst2_{setup.split.name}.tsv")):
            pipelines[path.name] = Pipeline([FileParaphraser(path)], [], 0)
    return pipelines


def summarise(
    before: Sequence[Trial],
    after: Sequence[Trial],
    best: int,
    setup: AttackSetup,
    splits: Sequence[str],
) -> dict[str, Any]:
    """The results for `summary.json`. Counts and warnings are the best retrained model's."""
    sides, budget = {"before": before, "after": after}, setup.options.budget
    parts = {
        side: [breakdown(one.attacked, budget) for one in trials] for side, trials in sides.items()
    }
    pooled = [[trial.pooled for trial in trials] for trials in (before, after)]
    failures = {
        "failure": lambda one: one.flips,
        "verified_failure": lambda one: one.verified_flips,
    }
    # Acc is a mean over the models, so it is as weak as the one that scored the fewest rows.
    tested = min(
        (one.test_counts for one in (*before, *after)), key=lambda one: one.get("test_scored", 0)
    )
    warnings = attack_warnings(after[best].attacked)
    if errors := tested.get("test_errors"):
        warnings.append(
            f"Errors on the test split: {errors}. Acc stands on {tested['test_scored']} rows."
        )
    return {
        "counts": attack_counts(after[best].attacked) | tested,
        "metrics": {
            side: _means([one.metrics for one in trials]) for side, trials in sides.items()
        },
        "templates": {
            side: _template_means(trials, setup.templates) for side, trials in sides.items()
        },
        **{
            key: {side: _row_means([one[key] for one in seeds]) for side, seeds in parts.items()}
            for key in parts["before"][0]
        },
        "change": {
            name: {"splits": "+".join(splits)} | paired_change(pooled[0], pooled[1], fails)
            for name, fails in failures.items()
        },
        "held_out": [_held_out_row(name, before, after) for name in before[0].held_out],
        "warnings": warnings,
    }


def _means(seeds: Sequence[dict[str, Rate]]) -> dict[str, Rate]:
    return {name: mean_rate([rates[name] for rates in seeds]) for name in seeds[0]}


def _held_out_row(name: str, before: Sequence[Trial], after: Sequence[Trial]) -> dict[str, Any]:
    old, new = (_means([trial.held_out[name] for trial in trials]) for trials in (before, after))
    return {
        "name": name,
        "coverage": old["coverage"],
        "before": old["verified_failure"],
        "after": new["verified_failure"],
    }


def _template_means(trials: Sequence[Trial], templates: Sequence[str]) -> list[dict[str, Any]]:
    return _row_means([template_metrics(trial.attacked, templates) for trial in trials])


def _row_means(seeds: Sequence[Sequence[dict[str, Any]]]) -> list[dict[str, Any]]:
    """A table of Failure from each seed's."""
    means = []
    for rows in zip(*seeds, strict=False):
        mean = rows[0] | {
            name: mean_rate([row[name] for row in rows]) for name in ("failure", "verified_failure")
        }
        if "paraphrases" in mean:
            mean["paraphrases"] = round(sum(row["paraphrases"] for row in rows) / len(rows))
        means.append(mean)
    return means
