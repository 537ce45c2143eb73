"""`advsup train`."""

import json
import os
from pathlib import Path
from typing import Any

import typer

from advsup.cli.options import ATTACK_OPTIONS, for_call, option
from advsup.progress import notify
from advsup.training.command import OPTIONS, train

app = typer.Typer(no_args_is_help=True, help="Train one of the built-in models.")
_OPTIONS = ATTACK_OPTIONS | {
    "out": option(Path, "The folder for the model. An unfinished run there is resumed."),
    "recipe": option(Path | None, "A TOML file of settings. Default: the shipped model's."),
    "seed": option(int | None, "Overrides the recipe's seed."),
    "corpus": option(
        Path | None, "Your own lines of text, or bracketed trees. Default: the shipped model's."
    ),
    "start_from": option(
        str | None, "Adapt this model: shipped, or a saved model's folder.", "--from"
    ),
    "epochs": option(float | None, "Passes of pre-training or, with --from, of fine-tuning."),
    "vectors": option(Path | None, "A GloVe text file for the word vectors to start from."),
    "cache": option(Path | None, "The folder for parsed sentences. Default: parses/ in --out."),
    "labels": option(Path, "Readers' labels, as row ids and edits."),
    "wordings": option(Path, "Other wordings of training texts, as row ids and edits."),
}


@app.command()
@for_call(train, _OPTIONS, out=Path("models/parser"))
def parser(**options: Any) -> None:
    """Train the constituency parser on treebanks."""
    _train("parser", **options)


@app.command()
@for_call(train, _OPTIONS, **OPTIONS["sup"], out=Path("models/sup"))
def sup(**options: Any) -> None:
    """Train the paraphraser on unlabelled sentences, or adapt it to yours."""
    _train("sup", **options)


@app.command()
@for_call(train, _OPTIONS, **OPTIONS["classifier"], out=Path("models/classifier"))
def classifier(**options: Any) -> None:
    """Train the BiLSTM on SST's labelled phrases, or on your data."""
    _train("classifier", **options)


@app.command()
@for_call(train, _OPTIONS, **OPTIONS["check"], out=Path("models/check"))
def check(**options: Any) -> None:
    """Train the validity check's adapter on judged pairs."""
    _train("check", **options)


@app.command()
@for_call(train, _OPTIONS, **OPTIONS["natural"], out=Path("models/natural"))
def natural(**options: Any) -> None:
    """Train the natural paraphraser's adapter on rewordings."""
    _train("natural", **options)


def _train(kind: Any, out: Path, **given: Any) -> None:
    scores = train(kind, out=out, **given)
    if os.environ.get("RANK", "0") == "0":  # once, under torchrun
        typer.echo(json.dumps(scores, indent=1))
        notify(f"Saved in {out}")
