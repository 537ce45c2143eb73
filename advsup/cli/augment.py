"""`advsup augment`."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

from advsup.api import augment as run_augment
from advsup.cli import options
from advsup.progress import notify
from advsup.reporting.terminal import print_run
from advsup.retraining.command import AugmentRun
from advsup.retraining.methods import DEFAULT_METHOD, METHODS
from advsup.retraining.training_rows import DEFAULT_ROWS
from advsup.runs.folder import MODEL_FOLDER
from advsup.text.printable import printable


def augment(
    dataset: options.Dataset = "sst",
    model: Annotated[
        str,
        Option(
            help="As for attack. The BiLSTM, a scikit-learn pipeline or a transformers model is "
            "retrained; for any other, only the data is written."
        ),
    ] = "bilstm",
    threshold: options.AttackThreshold = None,
    budget: options.Budget = None,
    search_rows: Annotated[
        int, Option(help="With --budget: search a seeded sample of this many training rows.")
    ] = DEFAULT_ROWS,
    runs: Annotated[int, Option(help="How many seeds to train and average over.")] = 3,
    method: Annotated[
        str | None,
        Option(
            help=f"{', '.join(METHODS)}. The paper's is plain. Default: {DEFAULT_METHOD}; "
            "for scikit-learn and --data-only, verified."
        ),
    ] = None,
    data_only: Annotated[
        bool, Option("--data-only", help="Write the augmented file, and train nothing.")
    ] = False,
    data_format: Annotated[
        str | None,
        Option(help="csv, jsonl, parquet or xlsx. Default: the data's own, or else csv."),
    ] = None,
    save_model: Annotated[
        Path | None, Option(help="A .joblib or .pkl file for a retrained scikit-learn pipeline.")
    ] = None,
    recipe: Annotated[Path | None, Option(help="A TOML file of settings for both models.")] = None,
    split: Annotated[
        str | None,
        Option(help="To attack: dev, or else test. With --data-only, to augment: train."),
    ] = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    encoding: options.Encoding = None,
    separator: options.Separator = None,
    label_map: Annotated[
        str | None, Option(help="As for attack. The retrained model keeps its own labels.")
    ] = None,
    paraphraser: options.Paraphraser = "sup",
    parser: options.Parser = "builtin",
    top_k: options.TopK = 10,
    judge: options.Judge = None,
    limit: options.Limit = None,
    seed: options.Seed = 0,
    data_dir: options.DataDir = None,
    out: options.RunOut = None,
    device: options.Device = "auto",
    ray: options.Ray = None,
) -> None:
    """Retrain the model on paraphrases, and attack it before and after."""
    run = run_augment(
        model,
        dataset,
        threshold=threshold,
        budget=budget,
        search_rows=search_rows,
        runs=runs,
        method=method,
        data_only=data_only,
        data_format=data_format,
        save_model=save_model,
        recipe=recipe,
        split=split,
        text_column=text_column,
        label_column=label_column,
        encoding=encoding,
        separator=separator,
        label_map=label_map,
        paraphraser=paraphraser,
        parser=parser,
        top_k=top_k,
        judge=judge,
        limit=limit,
        seed=seed,
        data_dir=data_dir,
        out=out,
        device=device,
        ray=ray,
    )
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
