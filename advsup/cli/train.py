"""`advsup train`."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from advsup.cli import options
from advsup.progress import notify
from advsup.training.command import train

app = typer.Typer(no_args_is_help=True, help="Train one of the built-in models.")
Out = Annotated[Path, Option(help="The folder for the model. An unfinished run there is resumed.")]
Recipe = Annotated[
    Path | None, Option(help="A TOML file of settings. Default: the shipped model's.")
]
Seed = Annotated[int | None, Option(help="Overrides the recipe's seed.")]


@app.command()
def parser(
    out: Out = Path("models/parser"),
    recipe: Recipe = None,
    seed: Seed = None,
    data_dir: options.DataDir = None,
    device: options.Device = "auto",
) -> None:
    """Train the constituency parser on treebanks."""
    _train("parser", **locals())


@app.command()
def sup(
    corpus: Annotated[
        Path | None,
        Option(help="Your own lines of text, or bracketed trees. Default: the shipped model's."),
    ] = None,
    start_from: Annotated[
        str | None, Option("--from", help="Adapt this model: shipped, or a saved model's folder.")
    ] = None,
    epochs: Annotated[
        float | None, Option(help="Passes of pre-training or, with --from, of fine-tuning.")
    ] = None,
    vectors: Annotated[
        Path | None, Option(help="A GloVe text file for the word vectors to start from.")
    ] = None,
    parser: options.Parser = "builtin",
    cache: Annotated[
        Path | None, Option(help="The folder for parsed sentences. Default: parses/ in --out.")
    ] = None,
    out: Out = Path("models/sup"),
    recipe: Recipe = None,
    seed: Seed = None,
    data_dir: options.DataDir = None,
    device: options.Device = "auto",
) -> None:
    """Train the paraphraser on unlabelled sentences, or adapt it to yours."""
    _train("sup", **locals())


@app.command()
def classifier(
    dataset: options.Dataset = "sst",
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    encoding: options.Encoding = None,
    separator: options.Separator = None,
    out: Out = Path("models/classifier"),
    recipe: Recipe = None,
    seed: Seed = None,
    data_dir: options.DataDir = None,
    device: options.Device = "auto",
) -> None:
    """Train the BiLSTM on SST's labelled phrases, or on your data."""
    _train("classifier", **locals())


def _train(kind: Any, out: Path, **given: Any) -> None:
    scores = train(kind, out=out, **given)
    if os.environ.get("RANK", "0") == "0":  # once, under torchrun
        typer.echo(json.dumps(scores, indent=1))
        notify(f"Saved in {out}")
