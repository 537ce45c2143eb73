"""`advsup report`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from advsup.progress import notify
from advsup.reporting.formats import make_report
from advsup.reporting.selection import select_runs
from advsup.reporting.terminal import print_report


def report(
    dirs: Annotated[
        list[Path] | None,
        Argument(
            metavar="[DIR]...",
            help="Run folders. Default: under runs/, the latest attack, the latest augment run of "
            "each method, and the latest evaluation of each paraphraser on each set.",
        ),
    ] = None,
    format: Annotated[str, Option(help="table, markdown, latex, json or html.")] = "table",
    out: Annotated[Path | None, Option(help="Write to this file, not standard output.")] = None,
) -> None:
    """Show finished runs beside the paper's tables: Valid, Acc and Failure, or ESM and BLEU."""
    if out:
        _, path = make_report(dirs, format, out)
        notify(f"Saved in {path}")
    elif format == "table":
        print_report(select_runs(dirs))
    else:
        # These formats are UTF-8 whatever the terminal's encoding.
        typer.echo(make_report(dirs, format, None)[0].encode(), nl=False)
