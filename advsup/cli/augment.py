"""`advsup augment`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from advsup.cli import options
from advsup.experiments.augment import augment as run_augment
from advsup.experiments.retraining import DEFAULT_METHOD, METHODS
from advsup.progress import notify
from advsup.report.terminal import print_run
from advsup.runs.folder import MODEL_FOLDER


def augment(
    dataset: Annotated[str, Option(help="Only sst.")] = "sst",
    model: Annotated[str, Option(help="Only bilstm.")] = "bilstm",
    threshold: options.Threshold = 0.5,
    runs: Annotated[int, Option(help="How many seeds to train and average over.")] = 3,
    method: Annotated[
        str, Option(help=f"{', '.join(METHODS)}. The paper's is plain.")
    ] = DEFAULT_METHOD,
    data_format: Annotated[
        str, Option(help="Of the augmented data: csv, jsonl or parquet.")
    ] = "csv",
    recipe: Annotated[Path | None, Option(help="A TOML file of settings for both BiLSTMs.")] = None,
    split: Annotated[
        str | None, Option(help="To attack: dev (the default), test or reserved.")
    ] = None,
    paraphraser: options.Paraphraser = "sup",
    parser: options.Parser = "builtin",
    top_k: options.TopK = 10,
    judge: options.Judge = None,
    limit: options.Limit = None,
    seed: options.Seed = 0,
    data_dir: options.DataDir = None,
    out: options.RunOut = None,
) -> None:
    """Retrain the model on paraphrases, and attack it before and after."""
    run = run_augment(
        model,
        dataset,
        threshold=threshold,
        runs=runs,
        method=method,
        data_format=data_format,
        recipe=recipe,
        split=split,
        paraphraser=paraphraser,
        parser=parser,
        top_k=top_k,
        judge=judge,
        limit=limit,
        seed=seed,
        data_dir=data_dir,
        out=out,
    )
    print_run(run)
    notify(f"Saved in {run.folder}. The best model is {run.folder / MODEL_FOLDER}")
