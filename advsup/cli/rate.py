"""`advsup rate`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from typer import Argument, Option

from advsup.cli import options
from advsup.progress import notify
from advsup.rating.command import rate as run_rate
from advsup.reporting.ratings import rating_tables
from advsup.reporting.terminal_table import draw_table, plain
from advsup.runs.folder import RATINGS_FILE


def rate(
    dirs: Annotated[
        list[Path],
        Argument(metavar="DIR...", help="The folders of attack, augment or evaluate runs."),
    ],
    sheet: Annotated[
        list[Path] | None, Option(help="A filled sheet to read back. Repeat it for each rater.")
    ] = None,
    scale: Annotated[
        str | None,
        Option(
            help="label (the default) asks for a text's label; quality, for 2, 1 or 0. "
            "Evaluate runs are always rated for quality, and for following the template."
        ),
    ] = None,
    model_labelled: Annotated[
        bool,
        Option("--model-labelled", help="With --sheet: a model gave the answers. Reports say so."),
    ] = False,
    limit: Annotated[int, Option(help="How many paraphrases to sample from each run.")] = 100,
    seed: options.Seed = 0,
    out: Annotated[
        Path | None, Option(help="The new sheet. Default: label-sheet.csv or quality-sheet.csv.")
    ] = None,
) -> None:
    """Write a blind sheet for raters, or read their answers back."""
    result = run_rate(
        dirs,
        sheet=sheet,
        scale=scale,
        model_labelled=model_labelled,
        limit=limit,
        seed=seed,
        out=out,
    )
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
