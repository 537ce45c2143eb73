"""`advsup.attack` and `advsup.augment`, which join the parts that the other packages supply."""

import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from advsup.attacks.cost import most_queries
from advsup.attacks.data import AttackData
from advsup.attacks.judging import judge_run
from advsup.attacks.replay import attack_paraphrasers
from advsup.attacks.results import describe
from advsup.attacks.running import attack_examples, choose_attack
from advsup.attacks.settings import AttackSettings, taking
from advsup.chat.client import counting_tokens
from advsup.data.loading import Dataset
from advsup.data.location import access_to
from advsup.diagnosis.baseline import Baseline
from advsup.diagnosis.causes import MOST_CAUSES
from advsup.diagnosis.gate import check_limit
from advsup.diagnosis.results import diagnose
from advsup.diagnosis.undoing import MOST_UNDONE
from advsup.neural.devices import using
from advsup.progress import notify
from advsup.reporting.junit import junit_file
from advsup.retraining import command as retraining
from advsup.retraining.augmented_file import AugmentRun
from advsup.retraining.settings import AugmentSettings
from advsup.runs.failures import write_failures
from advsup.runs.folder import Run
from advsup.runs.loop import Executor
from advsup.runs.writer import open_run
from advsup.validity.loading import load_check
from advsup.victims.chat import ChatClassifier
from advsup.victims.loading import Model
from advsup.victims.whereabouts import whereabouts


@taking(AttackSettings)
def attack(
    model: Model = "bilstm",
    dataset: Dataset = None,
    *,
    fail_above: float | None = None,
    baseline_model: Model | None = None,
    baseline_prompt: str | Path | None = None,
    junit: str | Path | None = None,
    **options: Any,
) -> Run:
    """Attack `model` with paraphrases, as hard as `effort` says, and save the run.

    The arguments are the options of `advsup attack`. `model`, `paraphraser`, `check` and `judge`
    may also be Python objects, and `dataset` a list, a DataFrame or a Dataset; it defaults to the
    sources of a replay, or else to `demo`. With `fail_above` or `baseline`, the run's
    `passed` is the gate's verdict.
    `ray` is a Ray cluster's address, or True for the open Ray session or else a new local cluster.
    """
    started = time.monotonic()
    with junit_file(junit, options.get("out"), access_to(dataset)) as report, ExitStack() as stack:
        check_limit(fail_above)
        settings = AttackSettings(model, dataset, **options)
        executor = _executor(settings)
        stack.enter_context(using(settings.local_device))
        tokens = stack.enter_context(counting_tokens())

        data = AttackData.load(settings)
        baseline = Baseline.load(data, baseline_model, baseline_prompt)
        paraphrasers = attack_paraphrasers(settings)
        victim, model_source = data.victim(settings.load_model()), whereabouts(model)
        method = choose_attack(data, paraphrasers, load_check(settings.check))
        judge = data.judge(victim.classifier.name)
        if isinstance(victim.classifier, ChatClassifier):
            notify(most_queries(method, data, (MOST_UNDONE, MOST_CAUSES)))

        about, resumable = describe(method, data, judge, victim), settings.has_only_names
        with open_run("attack", about, settings.out, started, resumable, data.access) as run:
            attack_examples(method, victim, data.examples, data.split, run.outcomes, executor)
            judge_run(run.outcomes, judge, settings.seed)
            results = diagnose(run.outcomes, method, data, victim, fail_above, baseline)
            write_failures(run.folder, run.outcomes, victim.labels)
            settings.marks.save_in(run.folder)
            if report:
                report.write(data.split.dataset, run.outcomes, results, data.access)
            results |= {"model_source": model_source, "flags": settings.flags} | (
                {"tokens": tokens()} if tokens() else {}
            )
            return run.finish(None, results)


@taking(AugmentSettings)
def augment(model: Model = "bilstm", dataset: Dataset = "sst", **options: Any) -> AugmentRun:
    """Train `model` without and with paraphrases, for each of `runs` seeds, and attack both.

    The arguments are the options of `advsup augment`. The model that is passed in is not changed.
    With a budget, the attacks search, and the model picks paraphrases for `search_rows` rows.
    With `data_only`, or a model that cannot be trained, only the augmented file is written.
    `ray` is as for `attack`. The cluster paraphrases the training rows; the rest is local.
    """
    started, settings = time.monotonic(), AugmentSettings(model, dataset, **options)
    executor = _executor(settings)
    with using(settings.local_device), counting_tokens():
        data = AttackData.load(settings)
        paraphrasers = attack_paraphrasers(settings)
        return retraining.augment(settings, data, paraphrasers, executor, started)


def _executor(settings: AttackSettings) -> Executor | None:
    if settings.ray is False or settings.ray is None:
        return None
    from advsup.integrations.ray import RayExecutor

    return RayExecutor("local" if settings.ray is True else settings.ray, settings.device)
