"""`advsup attack`."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from advsup.data.examples import Split
from advsup.data.loading import Dataset
from advsup.experiments.attacker import Attacker
from advsup.experiments.chunks import chunks_of
from advsup.experiments.executor import Executor
from advsup.experiments.judging import judge_failures
from advsup.experiments.search.attack import EXAMPLES_AT_ONCE
from advsup.experiments.setup import AttackOptions, AttackSetup, choose_threshold
from advsup.experiments.worker import Job, Target, acquaint
from advsup.neural.devices import using
from advsup.progress import progress
from advsup.runs.breakdown import breakdown
from advsup.runs.failures import write_failures
from advsup.runs.folder import Run
from advsup.runs.gate import apply_gate, check_limit
from advsup.runs.junit import junit_path, write_junit
from advsup.runs.metrics import (
    Rate,
    attack_counts,
    attack_metrics,
    attack_warnings,
    label_warnings,
    rate,
    template_metrics,
)
from advsup.runs.tally import Tally
from advsup.runs.writer import RunWriter, open_run
from advsup.victims.labels import class_numbers
from advsup.victims.loading import Model, load_classifier
from advsup.victims.querying import Victim, read_label_map

_EXAMPLES_PER_CHUNK = 256


def attack(
    model: Model = "bilstm",
    dataset: Dataset = None,
    *,
    split: str | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    paraphraser: str | Path = "sup",
    parser: str | Path = "builtin",
    top_k: int = 10,
    threshold: float | None = None,
    budget: int | None = None,
    judge: Model | None = None,
    limit: int | None = None,
    seed: int = 0,
    label_map: str | Mapping[str, str] | None = None,
    fail_above: float | None = None,
    junit: str | Path | None = None,
    data_dir: str | Path | None = None,
    out: str | Path | None = None,
    device: str = "auto",
    executor: Executor | None = None,
) -> Run:
    """The work of `advsup.attack`, which describes the arguments."""
    started = time.monotonic()
    check_limit(fail_above)
    if junit:
        junit_path(junit, out)
    threshold = choose_threshold(threshold, budget)
    options = AttackOptions(
        dataset, split, paraphraser, parser, top_k, threshold, judge, limit, seed, data_dir,
        text_column, label_column, budget, encoding, separator,
    )  # fmt: skip
    with using(device):
        names, data = read_label_map(label_map), options.load_split()
        labels = options.replay.labels if data.source == "replay" else data.labels
        victim = Victim(load_classifier(model), labels, names or class_numbers(data.class_names))
        setup = AttackSetup.load(options, data, victim.classifier.name, names)
        settings = setup.settings() | {"model": victim.classifier.name, "label_map": names}

        # A function's name does not say what it computes, so its runs resume only through `out`.
        has_name = isinstance(model, str | Path)
        with open_run("attack", settings, out, started, has_name, options.access) as run:
            _attack_the_rest(run, setup, Target(victim, model), executor, device)
            outcomes = run.outcomes
            judged = judge_failures(outcomes, setup.judge, seed)
            outcomes.replace({at: outcome.to_json() for at, outcome in judged.items()})
            tally = Tally.of(outcomes)
            replay = options.replay.counts(outcomes) if options.replay.files else None
            results = _results(tally, replay, setup, victim)
            if fail_above is not None:
                results["gate"] = apply_gate(tally, fail_above, replay)
            write_failures(run.folder, outcomes, labels)
            if junit:
                title = f"advsup attack on {data.dataset}"
                write_junit(junit, title, outcomes, results.get("gate"))
            return run.finish(None, results)


def _attack_the_rest(
    run: RunWriter, setup: AttackSetup, target: Target, executor: Executor | None, device: str
) -> None:
    run.outcomes.mend()
    done, last_id = 0, -1
    answered: dict[str | None, str] = {}
    for outcome in run.outcomes:
        done, last_id = done + 1, outcome.id
        if outcome.is_scored:
            answered.setdefault(outcome.prediction, outcome.text)
    size = EXAMPLES_AT_ONCE if setup.search else _EXAMPLES_PER_CHUNK
    # A victim learns from its first answers that the model works, and what its labels are.
    if answered:
        target.victim.ask(list(answered.values()))
    elif executor:
        acquaint(target.victim, chunks_of(setup.examples, size))
    if done == len(setup.examples):
        return
    # A chunk that was saved in part is worked on whole, as it would have been.
    chunks = (chunk for chunk in chunks_of(setup.examples, size) if chunk[-1].id > last_id)
    with progress("Attacking", len(setup.examples), done) as advance:
        for found in Job(Attacker.attack, setup, target, device).run(executor, chunks):
            new = [outcome for outcome in found if outcome.id > last_id]
            run.append(new)
            advance(len(new))


def _results(
    tally: Tally, replay: dict[str, int] | None, setup: AttackSetup, victim: Victim
) -> dict[str, Any]:
    options, metrics = setup.options, attack_metrics(tally)
    warnings = attack_warnings(tally, replay) + label_warnings(tally, victim.labels)
    if options.limit is None and victim.labels:
        if setup.split.name == "test":
            metrics["test_accuracy"] = metrics["accuracy"]
        elif (test := options.other_split("test")) and test.labels:
            metrics["test_accuracy"] = accuracy(victim, test)
    if unmatched := setup.unmatched_rows():
        warnings.append(f"Rows of the paraphrase file that match no example: {unmatched}.")
    return {
        "counts": attack_counts(tally) | {"unmatched": unmatched},
        "metrics": metrics,
        "templates": template_metrics(tally, setup.templates),
        **breakdown(tally, options.budget),
        "warnings": warnings,
    } | ({"replay": replay} if replay else {})


def accuracy(victim: Victim, split: Split) -> Rate:
    examples = (example for example in split.examples if example.label and example.text.strip())
    return rate(
        answer == example.label
        for chunk in chunks_of(examples, _EXAMPLES_PER_CHUNK)
        for answer, example in zip(victim.ask([one.text for one in chunk]), chunk, strict=True)
        if isinstance(answer, str)
    )
