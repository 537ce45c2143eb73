"""`advsup augment`."""

from pathlib import Path
from typing import Any

from typer import echo

from advsup.api import augment as run_augment
from advsup.cli.options import ATTACK_OPTIONS, for_call, option
from advsup.progress import notify
from advsup.reporting.terminal import print_run
from advsup.retraining.augmented_file import AugmentRun
from advsup.retraining.methods import METHODS
from advsup.runs.folder import MODEL_FOLDER
from advsup.text.printable import printable

_OPTIONS = ATTACK_OPTIONS | {
    "model": option(
        str,
        "As for attack. The BiLSTM, a scikit-learn pipeline or a transformers model is retrained; "
        "for any other, only the data is written.",
    ),
    "split": option(
        str | None, "To attack: dev, or else test. With --data-only, to augment: train."
    ),
    "label_map": option(str | None, "As for attack. The retrained model keeps its own labels."),
    "search_rows": option(
        int, "With a budget: paraphrase a seeded sample of this many training rows."
    ),
    "measure_on": option(
        list[Path] | None,
        "Labelled texts, such as people's rewordings, to score before and after, and never to "
        "train on. It may be given several times.",
        metavar="FILE",
    ),
    "noise": option(str | None, "Also train on typos, case, punctuation, greetings or all."),
    "runs": option(int, "How many seeds to train and average over."),
    "method": option(
        str | None,
        f"{', '.join(METHODS)}. The paper's is plain. Default: tuned, which chooses how much to "
        "add; in the paper's experiment, consistent; for --data-only with no model, verified.",
    ),
    "data_only": option(bool, "Write the augmented file, and train nothing.", "--data-only"),
    "data_format": option(
        str | None, "csv, jsonl, parquet or xlsx. Default: the data's own format, or else csv."
    ),
    "save_model": option(
        Path | None, "A .joblib or .pkl file for a retrained scikit-learn pipeline."
    ),
    "recipe": option(Path | None, "A TOML file of settings for both models."),
}


@for_call(run_augment, _OPTIONS)
def augment(**options: Any) -> None:
    """Retrain the model on paraphrases, and attack it before and after."""
    run = run_augment(**options)
    if run.model is None:
        _print_data(run)
        return
    print_run(run)
    if run.model_file or (run.folder / MODEL_FOLDER).exists():
        where = f"The retrained model is {run.model_file or run.folder / MODEL_FOLDER}"
    else:
        where = "The refitted pipeline would be a pickle, so it is saved only with --save-model."
    notify(f"Saved in {run.folder}. {where}")


def _print_data(run: AugmentRun) -> None:
    counts, coverage = run.summary["counts"], run.metrics["coverage"]
    echo(
        f"{printable(str(run.data))}: {counts['training_rows']:,} original rows and "
        f"{counts['augmented_rows']:,} paraphrases. "
        f"Rows with a paraphrase: {coverage['count']:,} of the {coverage['total']:,} tried."
    )
    for warning in run.summary["warnings"]:
        notify(f"Warning: {warning}")
