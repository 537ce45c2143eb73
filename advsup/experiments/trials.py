"""Measuring each model of an augment run in the same way, and summing up over seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from advsup.data.examples import sample
from advsup.data.loading import is_named
from advsup.data.location import data_root
from advsup.experiments.judging import judge_failures
from advsup.experiments.learner import Learner
from advsup.experiments.partition import HELD_OUT, Partition
from advsup.experiments.setup import AttackSetup
from advsup.experiments.workbench import MAIN, Workbench
from advsup.paraphrase.from_file import FileParaphraser
from advsup.paraphrase.pipeline import Pipeline
from advsup.runs.comparison import mean_rate, paired_change
from advsup.runs.metrics import (
    Rate,
    attack_counts,
    attack_metrics,
    attack_warnings,
    template_metrics,
)
from advsup.runs.records import Outcome
from advsup.syntax.frequent import STORED
from advsup.victims.protocol import Classifier


@dataclass(frozen=True)
class Trial:
    """What became of one model."""

    attacked: list[Outcome]
    pooled: list[Outcome]
    metrics: dict[str, Rate]
    held_out: dict[str, dict[str, Rate]]


class Examiner:
    def __init__(self, setup: AttackSetup, parts: Partition, learner: Learner, work: Path) -> None:
        self.setup, self._held_out = setup, _held_out_pipelines(setup)
        pipelines = {MAIN: setup.pipeline} | self._held_out
        self.bench = Workbench(work, pipelines, setup.check, learner.victim)
        options, splits = setup.options, dict(parts.measured)
        # The splits of the paired change.
        self.pooled = sorted(splits.keys() & {"dev", "test"}) or [setup.split.name]
        if is_named(options.dataset, "sst"):
            splits["reserved"] = options.load_split("reserved")
        self._splits = {
            name: sample(split.examples, options.limit, options.seed)
            for name, split in splits.items()
        }

    def examine(self, model: Classifier) -> Trial:
        setup = self.setup
        attacked = self.bench.attack(model, setup.examples)
        judge_failures(attacked, setup.judge, setup.options.seed)
        pooled = {
            name: attacked
            if name == setup.split.name
            else self.bench.attack(model, self._splits[name])
            for name in self.pooled
        }
        metrics = attack_metrics(attacked)
        if test := pooled.get("test") or pooled.get(HELD_OUT):
            metrics["test_accuracy"] = attack_metrics(test)["accuracy"]
        held_out = {
            name: attack_metrics(self.bench.attack(model, setup.examples, name))
            for name in self._held_out
        }
        return Trial(attacked, list(chain(*pooled.values())), metrics, held_out)

    def robust_accuracy(self, model: Classifier) -> int:
        """How many of SST's reserved sentences the model gets right and keeps right.

        This picks the best seed. Other data has no rows to spare for it, so its seeds tie.
        """
        if not is_named(self.setup.options.dataset, "sst"):
            return 0
        outcomes = self.bench.attack(model, self._splits["reserved"])
        return sum(outcome.is_correct and not outcome.verified_flips for outcome in outcomes)


def _held_out_pipelines(setup: AttackSetup) -> dict[str, Pipeline]:
    """Attacks that training never sees. Few of their paraphrases pass BLEU, so it is off."""
    pipelines, top_k = {}, setup.options.top_k
    further = setup.options.templates(min(2 * top_k, STORED))[top_k:]
    if further and setup.templates:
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
    templates: Sequence[str],
    splits: Sequence[str],
) -> dict[str, Any]:
    """The results for `summary.json`. Counts and warnings are the best retrained model's."""
    sides = {"before": before, "after": after}
    pooled = [[trial.pooled for trial in trials] for trials in (before, after)]
    failures = {
        "failure": lambda one: one.flips,
        "verified_failure": lambda one: one.verified_flips,
    }
    return {
        "counts": attack_counts(after[best].attacked),
        "metrics": {
            side: _means([one.metrics for one in trials]) for side, trials in sides.items()
        },
        "templates": {side: _template_means(trials, templates) for side, trials in sides.items()},
        "change": {
            name: {"splits": "+".join(splits)} | paired_change(pooled[0], pooled[1], fails)
            for name, fails in failures.items()
        },
        "held_out": [_held_out_row(name, before, after) for name in before[0].held_out],
        "warnings": attack_warnings(after[best].attacked),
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
    seeds = [template_metrics(trial.attacked, templates) for trial in trials]
    return [
        {
            "template": rows[0]["template"],
            "paraphrases": round(sum(row["paraphrases"] for row in rows) / len(rows)),
            **{
                name: mean_rate([row[name] for row in rows])
                for name in ("failure", "verified_failure")
            },
        }
        for rows in zip(*seeds, strict=False)
    ]
