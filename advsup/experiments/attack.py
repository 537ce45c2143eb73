"""`advsup attack`."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from advsup.data.examples import Split
from advsup.data.sst import load_sst
from advsup.experiments.judging import judge_failures
from advsup.experiments.protocol import attack_examples
from advsup.experiments.setup import AttackOptions, AttackSetup
from advsup.progress import progress
from advsup.runs.folder import Run
from advsup.runs.metrics import (
    Rate,
    attack_counts,
    attack_metrics,
    attack_warnings,
    rate,
    template_metrics,
)
from advsup.runs.records import Outcome
from advsup.runs.writer import open_run
from advsup.victims.loading import Model, load_classifier
from advsup.victims.querying import Victim, read_label_map

_EXAMPLES_PER_CHUNK = 256


def attack(
    model: Model = "bilstm",
    dataset: str | Path = "demo",
    *,
    split: str | None = None,
    paraphraser: str | Path = "sup",
    parser: str | Path = "builtin",
    top_k: int = 10,
    threshold: float = 0.5,
    judge: Model | None = None,
    limit: int | None = None,
    seed: int = 0,
    label_map: str | Mapping[str, str] | None = None,
    data_dir: str | Path | None = None,
    out: str | Path | None = None,
) -> Run:
    """Attack `model` with one paraphrase for each of the top-k templates, and save the run.

    The arguments are the options of `advsup attack`. `model` and `judge` may also be functions
    from a list of texts to a list of labels, or of `{label: score}`.
    """
    started = time.monotonic()
    options = AttackOptions(
        dataset, split, paraphraser, parser, top_k, threshold, judge, limit, seed, data_dir
    )
    names, data = read_label_map(label_map), options.load_split()
    victim = Victim(load_classifier(model), data.labels, names)
    setup = AttackSetup.load(options, data, victim.classifier.name, names)
    settings = setup.settings() | {"model": victim.classifier.name, "label_map": names}

    # A function's name does not say what it computes, so its runs resume only through `out`.
    with open_run("attack", settings, out, started, isinstance(model, str | Path)) as run:
        outcomes = run.saved_outcomes()
        with progress("Attacking", len(setup.examples), len(outcomes)) as advance:
            for start in range(len(outcomes), len(setup.examples), _EXAMPLES_PER_CHUNK):
                chunk = setup.examples[start : start + _EXAMPLES_PER_CHUNK]
                found = attack_examples(chunk, victim, setup.pipeline, setup.check.check)
                run.append(found)
                outcomes += found
                advance(len(chunk))
        judge_failures(outcomes, setup.judge, seed)

        metrics, warnings = attack_metrics(outcomes), attack_warnings(outcomes)
        if dataset == "sst" and limit is None:
            metrics["test_accuracy"] = accuracy(victim, load_sst("test", data_dir))
        warnings += _label_warnings(outcomes, data)
        if unmatched := setup.unmatched_rows():
            warnings.append(f"Rows of the paraphrase file that match no example: {unmatched}.")
        results = {
            "counts": attack_counts(outcomes) | {"unmatched": unmatched},
            "metrics": metrics,
            "templates": template_metrics(outcomes, setup.templates),
            "warnings": warnings,
        }
        return run.finish(outcomes, results)


def _label_warnings(outcomes: Sequence[Outcome], data: Split) -> list[str]:
    """A model that names its labels only by giving them may match the data's in part."""
    scored = [outcome for outcome in outcomes if outcome.is_scored]
    given = {str(row.prediction) for row in scored}
    given |= {attempt.prediction for row in scored for attempt in row.paraphrases}
    warnings = []
    if len(data.labels) > 1 and (unknown := given.difference(data.labels)):
        warnings.append(
            f"The model's answer {min(unknown)[:30]!r} is no label of the data, so it counts as "
            "wrong. If it is another name for one, use --label-map."
        )
    elif len(given) > 1 and (unused := {str(row.label) for row in scored} - given):
        warnings.append(
            f"The model never answers {min(unused)[:30]!r}, so the rows with that label count as "
            "misclassified. Check its spelling."
        )
    return warnings


def accuracy(victim: Victim, split: Split) -> Rate:
    answers = victim.ask([example.text for example in split.examples])
    pairs = zip(answers, split.examples, strict=True)
    return rate(answer == example.label for answer, example in pairs if isinstance(answer, str))
