"""`advsup train`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from advsup.cli import options
from advsup.experiments.train import train
from advsup.progress import notify

app = typer.Typer(no_args_is_help=True, help="Train one of the built-in models.")
_SUMMARIES: dict[Literal["parser", "sup", "classifier"], str] = {
    "parser": "Train the constituency parser on treebanks.",
    "sup": "Pre-train SUP on unlabelled sentences, then fine-tune it on SST's.",
    "classifier": "Train the BiLSTM on SST's labelled phrases.",
}


def _add_command(kind: Literal["parser", "sup", "classifier"]) -> None:
    @app.command(kind, help=_SUMMARIES[kind])
    def command(
        out: Annotated[
            Path, Option(help="The folder for the model. An unfinished run there is resumed.")
        ] = Path("models") / kind,
        recipe: Annotated[
            Path | None, Option(help="A TOML file of settings. Default: the shipped model's.")
        ] = None,
        seed: Annotated[int | None, Option(help="Overrides the recipe's seed.")] = None,
        data_dir: options.DataDir = None,
    ) -> None:
        scores = train(kind, out=out, recipe=recipe, seed=seed, data_dir=data_dir)
        typer.echo(json.dumps(scores, indent=1))
        notify(f"Saved in {out}")


for _kind in _SUMMARIES:
    _add_command(_kind)
