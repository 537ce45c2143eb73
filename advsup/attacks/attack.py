"""`advsup attack`."""

import time
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from advsup.attacks.attacker import Attacker
from advsup.attacks.chunks import chunks_of
from advsup.attacks.confirming import require_same_model
from advsup.attacks.executor import Executor
from advsup.attacks.judging import judge_failures
from advsup.attacks.protocol import Checking, classify
from advsup.attacks.questions import settle, with_rows
from advsup.attacks.search.attack import EXAMPLES_AT_ONCE
from advsup.attacks.setup import AttackOptions, AttackSetup, choose_threshold
from advsup.attacks.worker import Job, Target
from advsup.data.examples import Example, sample_positions
from advsup.data.loading import Dataset
from advsup.data.location import access_to
from advsup.diagnosis.gate import apply_gate, check_limit
from advsup.isolation import isolating
from advsup.neural.devices import using
from advsup.progress import progress
from advsup.reporting.junit import JUnitFile
from advsup.runs.breakdown import breakdown
from advsup.runs.failures import write_failures
from advsup.runs.folder import Run
from advsup.runs.metrics import attack_counts, attack_metrics, attack_warnings, template_metrics
from advsup.runs.records import Outcome
from advsup.runs.tally import Share, Tally
from advsup.runs.writer import RunWriter, open_run
from advsup.validity.check import Verdict
from advsup.victims.loading import Model, load_classifier
from advsup.victims.querying import Victim, read_label_map

_EXAMPLES_PER_CHUNK = 256
_EXAMPLES_CHECKED, _PARAPHRASES_CHECKED = 50, 10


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
    report = JUnitFile(junit, out) if junit else None
    with report.showing_errors(access_to(dataset)) if report else nullcontext(), using(device):
        check_limit(fail_above)
        threshold = choose_threshold(threshold, budget)
        options = AttackOptions(
            dataset, split, paraphraser, parser, top_k, threshold, judge, limit, seed, data_dir,
            text_column, label_column, budget, encoding, separator,
        )  # fmt: skip
        names, data = read_label_map(label_map), options.load_split()
        classifier = load_classifier(model)
        if options.replay.files and not set(options.replay.labels) <= set(data.labels):
            victim = Victim(classifier, {*options.replay.labels, *data.labels}, names)
        else:
            victim = Victim.for_split(classifier, data, names)
        setup = AttackSetup.load(options, data, classifier.name, names)
        settings = setup.settings() | {"model": classifier.name, "label_map": names}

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
                checked = checked_share(outcomes, tally, setup.verify)
                results["gate"] = apply_gate(tally, fail_above, checked, replay)
            write_failures(run.folder, outcomes, victim.labels)
            if report:
                title = f"advsup attack on {data.dataset}"
                report.write(title, outcomes, results.get("gate"), options.access)
            return run.finish(None, results)


def _attack_the_rest(
    run: RunWriter, setup: AttackSetup, target: Target, executor: Executor | None, device: str
) -> None:
    examples = settle(target.victim, setup.examples, setup.split, setup.why_skipped)
    if done := run.outcomes.mend(example.id for example in examples):
        require_same_model(run, done, examples, target.victim)
    if done == len(examples):
        return
    size, next_id = EXAMPLES_AT_ONCE if setup.search else _EXAMPLES_PER_CHUNK, examples[done].id
    # A chunk that was saved in part is worked on whole, as it would have been.
    chunks = (chunk for chunk in chunks_of(examples, size) if chunk[-1].id >= next_id)
    with progress("Attacking", len(examples), done) as advance:
        for found in Job(Attacker.attack, setup, target, device).run(executor, chunks):
            new = [outcome for outcome in found if outcome.id >= next_id]
            run.append(new)
            advance(len(new))


def checked_share(outcomes: Iterable[Outcome], tally: Tally, check: Checking) -> Share:
    """Of a sample of the paraphrased examples, those with a paraphrase that the check accepts.

    Only such an example could have had a verified failure. An attack checks nothing but flips.
    """
    drawn = set(sample_positions(tally.shares["coverage"].count, _EXAMPLES_CHECKED, seed=0))
    paraphrased = (outcome for outcome in outcomes if outcome.paraphrases)
    waiting = [it for at, it in enumerate(paraphrased) if at in drawn and not it.verified_flips]
    for turn in range(_PARAPHRASES_CHECKED):
        pairs = {it.id: (it.text, one.text) for it in waiting for one in it.paraphrases[turn:][:1]}
        verdicts = isolating(check, list(pairs.values()), lambda _, cause: Verdict(False, cause))
        passed = {at for at, verdict in zip(pairs, verdicts, strict=True) if verdict.accepted}
        waiting = [outcome for outcome in waiting if outcome.id not in passed]
    return Share(len(drawn) - len(waiting), len(drawn))


def _results(
    tally: Tally, replay: dict[str, int] | None, setup: AttackSetup, victim: Victim
) -> dict[str, Any]:
    options, metrics, counts = setup.options, attack_metrics(tally), attack_counts(tally)
    rows_by_label = {label: rows for label, rows in tally.labels.items() if label}
    warnings = attack_warnings(tally, replay) + victim.warnings(tally.answers, rows_by_label)
    warnings += setup.split.omissions
    if options.limit is None and setup.split.labels:
        test = tally if setup.split.name == "test" else _test_tally(options, victim)
        if test:
            metrics["test_accuracy"] = attack_metrics(test)["accuracy"]
            counts["test_errors"] = test.statuses["error"]
            counts["test_skipped"] = test.statuses["skipped"]
        if test and test is not tally and (first := test.first.get("error")):
            warnings.append(
                f"Errors on the test split: {test.statuses['error']}, so Acc stands on "
                f"{test.scored:,} of its {test.total:,} rows. "
                f"The first is id {first.id}: {str(first.reason).rstrip('.')}."
            )
    if unmatched := setup.unmatched_rows():
        warnings.append(f"Rows of the paraphrase file that match no example: {unmatched}.")
    return {
        "counts": counts | {"unmatched": unmatched},
        "metrics": metrics,
        "templates": template_metrics(tally, setup.templates),
        **breakdown(tally, options.budget),
        "warnings": warnings,
    } | ({"replay": replay} if replay else {})


def _test_tally(options: AttackOptions, victim: Victim) -> Tally | None:
    """The model's answers on the test split, if there is one with labels."""
    if not (test := options.other_split("test")) or not test.labels:
        return None

    def skip(example: Example) -> str | None:
        return None if example.label and example.text.strip() else "it has no label or no text"

    chunks = chunks_of(with_rows(victim, test.examples, test), _EXAMPLES_PER_CHUNK)
    return Tally.of(outcome for chunk in chunks for outcome in classify(chunk, victim, skip))
