"""`advsup augment`."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from advsup.data.examples import Example
from advsup.data.sst import load_sst, training_phrases
from advsup.data.writing import check_format, write_rows
from advsup.errors import AdvsupError
from advsup.experiments.retraining import (
    DEFAULT_METHOD,
    Method,
    find_method,
    retrain,
    trained_model,
)
from advsup.experiments.setup import AttackOptions, AttackSetup
from advsup.experiments.trials import Examiner, summarise
from advsup.experiments.workbench import MAIN, Workbench
from advsup.neural.recipes import apply_recipe
from advsup.paraphrase.bleu import Paraphrase
from advsup.runs.folder import BEFORE_FILE, MODEL_FOLDER, Run
from advsup.runs.writer import open_run, write_outcomes
from advsup.victims.loading import Model

_WORK_FOLDER = "work"


def augment(
    model: Model = "bilstm",
    dataset: str | Path = "sst",
    *,
    threshold: float = 0.5,
    runs: int = 3,
    method: str = DEFAULT_METHOD,
    data_format: str = "csv",
    recipe: str | Path | None = None,
    split: str | None = None,
    paraphraser: str | Path = "sup",
    parser: str | Path = "builtin",
    top_k: int = 10,
    judge: Model | None = None,
    limit: int | None = None,
    seed: int = 0,
    data_dir: str | Path | None = None,
    out: str | Path | None = None,
) -> Run:
    """Train the BiLSTM without and with paraphrases, for each of `runs` seeds, and attack both.

    The arguments are the options of `advsup augment`. The run folder also holds the augmented
    data and, in `model/`, the best retrained model.
    """
    from advsup.victims.training import ClassifierSettings

    started = time.monotonic()
    _check_request(model, dataset, split, runs)
    check_format(data_format)
    mix, training = find_method(method), apply_recipe(ClassifierSettings(), recipe)
    options = AttackOptions(
        dataset, split, paraphraser, parser, top_k, threshold, judge, limit, seed, data_dir
    )
    setup = AttackSetup.load(options, options.load_split(), "bilstm")
    sentences, phrases = load_sst("train", data_dir).examples, training_phrases(data_dir)
    settings = setup.settings() | {
        "model": "bilstm",
        "runs": runs,
        "method": method,
        "mix": asdict(mix),
        "training": asdict(replace(training, seed=seed)),
    }

    with open_run("augment", settings, out, started) as run:
        work = run.folder / _WORK_FOLDER
        examiner = Examiner(setup, work)
        made = _training_paraphrases(examiner.bench, sentences, mix)
        _write_data(run.folder / f"augmented.{data_format}", phrases, made)
        pairs = [(source, paraphrase.text) for source, paraphrase in made]

        before, after, retrained = [], [], []
        for number in range(seed, seed + runs):
            seeded, folder = replace(training, seed=number), work / f"seed-{number}"
            before.append(examiner.examine(trained_model(phrases, seeded, folder / "baseline")))
            retrained.append(retrain(phrases, pairs, mix, seeded, folder))
            after.append(examiner.examine(retrained[-1]))

        best = max(range(runs), key=lambda at: examiner.robust_accuracy(retrained[at]))
        notes = {"settings": asdict(replace(training, seed=seed + best)), "method": method}
        retrained[best].save(run.folder / MODEL_FOLDER, notes)
        write_outcomes(run.folder / BEFORE_FILE, before[best].attacked)
        results = summarise(before, after, best, setup.templates)
        results["counts"] |= {"training_rows": len(phrases), "augmented_rows": len(pairs)}
        finished = run.finish(after[best].attacked, results | {"best_seed": seed + best})
        shutil.rmtree(work)
        return finished


def _check_request(model: Model, dataset: str | Path, split: str | None, runs: int) -> None:
    if model != "bilstm" or dataset != "sst":
        raise AdvsupError(
            "augment retrains only the BiLSTM on SST: leave out --model and --dataset. "
            "For paraphrases of your own data, use `advsup paraphrase --json`."
        )
    if split == "train":
        raise AdvsupError("augment trains on that split. Attack dev, test or reserved instead.")
    if runs < 1:
        raise AdvsupError(f"--runs is {runs}. Give 1 or more.")


def _training_paraphrases(
    bench: Workbench, sentences: Sequence[Example], method: Method
) -> list[tuple[Example, Paraphrase]]:
    groups = bench.paraphrase[MAIN]([sentence.text for sentence in sentences])
    made = [(source, one) for source, group in zip(sentences, groups, strict=True) for one in group]
    if method.verified_only:
        verdicts = bench.check([(source.text, one.text) for source, one in made])
        made = [pair for pair, verdict in zip(made, verdicts, strict=True) if verdict.accepted]
    if not made:
        raise AdvsupError(
            "No paraphrase of a training sentence passed the filter. "
            "Lower --threshold, or choose another --paraphraser."
        )
    return made


def _write_data(
    path: Path, originals: Sequence[Example], made: Sequence[tuple[Example, Paraphrase]]
) -> None:
    """Originals first. A paraphrase's `source_id` is the `id` of its original in this file."""
    ids = {example.text: example.id for example in originals}
    rows: list[tuple[object, ...]] = [(one.text, one.label, None, None) for one in originals]
    rows += [
        (one.text, source.label, ids[source.text], one.template and str(one.template))
        for source, one in made
    ]
    columns = ("id", "text", "label", "source_id", "template")
    write_rows(path, [dict(zip(columns, (at, *row), strict=True)) for at, row in enumerate(rows)])
