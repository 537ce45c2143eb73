"""`advsup compare`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from advsup.progress import notify
from advsup.reporting.comparison import make_comparison


def compare(
    old: Annotated[Path, Argument(help="The run folder of the old model.")],
    new: Annotated[Path, Argument(help="The run folder of the new model, on the same texts.")],
    format: Annotated[str, Option(help="table, markdown, json or html.")] = "table",
    out: Annotated[Path | None, Option(help="Write to this file, not standard output.")] = None,
) -> None:
    """Say whether a new model is better: the failures that it fixed, added and kept."""
    text, path = make_comparison(old, new, format, out)
    if path:
        notify(f"Saved in {path}")
    else:
        # The formats for files are UTF-8 whatever the terminal's encoding.
        typer.echo(text if format == "table" else text.encode(), nl=False)
