"""`advsup rate`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console

from advsup.cli.options import ATTACK_OPTIONS, for_call, option
from advsup.progress import notify
from advsup.rating.command import rate as run_rate
from advsup.reporting.ratings import rating_tables
from advsup.reporting.terminal_table import draw_table, plain
from advsup.runs.folder import RATINGS_FILE

_OPTIONS = {
    "dirs": Annotated[
        list[Path],
        typer.Argument(metavar="DIR...", help="The folders of attack, augment or evaluate runs."),
    ],
    "sheet": option(list[Path] | None, "A filled sheet to read back. Repeat it for each rater."),
    "scale": option(
        str | None,
        "label (the default) asks for a text's label; quality, for 2, 1 or 0. "
        "Evaluate runs are always rated for quality, and for following the template.",
    ),
    "model_labelled": option(
        bool, "With --sheet: a model gave the answers. Reports say so.", "--model-labelled"
    ),
    "limit": option(int, "How many paraphrases to sample from each run."),
    "seed": ATTACK_OPTIONS["seed"],
    "out": option(Path | None, "The new sheet. Default: label-sheet.csv or quality-sheet.csv."),
}


@for_call(run_rate, _OPTIONS)
def rate(**options: Any) -> None:
    """Write a blind sheet for raters, or read their answers back."""
    result = run_rate(**options)
    if isinstance(result, Path):
        typer.echo(result)
        notify("Read the filled copies back with: advsup rate DIR --sheet FILE --sheet FILE")
        notify("If a model filled them in, add --model-labelled.")
        return
    console = Console()
    for folder, ratings in result.items():
        console.print(plain(str(folder), "bold underline"), end="\n\n", soft_wrap=True)
        for table in rating_tables(ratings):
            draw_table(console, table)
        notify(f"Saved in {folder / RATINGS_FILE}")
