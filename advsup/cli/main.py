"""The `advsup` command."""

import io
import os
import sys
import traceback
from contextlib import suppress
from typing import Annotated

import typer

from advsup.cli import attack, augment, check, compare, evaluate, paraphrase, rate, report, train
from advsup.cli.options import RunCommand
from advsup.credentials import masked
from advsup.errors import AdvsupError
from advsup.progress import notify
from advsup.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(cls=attack.AttackCommand)(attack.attack)
app.command(cls=RunCommand)(augment.augment)
app.command()(report.report)
app.command()(compare.compare)
app.command()(paraphrase.paraphrase)
app.command()(check.check)
app.command()(evaluate.evaluate)
app.command()(rate.rate)
app.add_typer(train.app, name="train")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"advsup {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find the rewordings that break a text classifier, and retrain it against them."""


def main() -> None:
    """Whatever stops a command exits with status 2, since 1 is kept for a failed gate."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Spell out what the terminal cannot encode, and meet a closed pipe here, not at exit.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        app(prog_name="advsup")
    except attack.GateFailed:
        sys.exit(1)
    except SystemExit as stop:
        sys.exit(2 if stop.code else 0)
    except KeyboardInterrupt:
        sys.exit(2)
    except BaseException as error:  # Python itself would exit with 1
        with suppress(OSError, ValueError):  # standard error may be closed or full too
            if os.environ.get("ADVSUP_DEBUG"):
                print(masked(traceback.format_exc()), end="", file=sys.stderr)
            else:
                notify(f"Error: {_explain(error)}")
        sys.exit(2)


def _explain(error: BaseException) -> str:
    if isinstance(error, AdvsupError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error}. Put that right, then repeat the command."
    return f"{type(error).__name__}: {error}. Set ADVSUP_DEBUG=1 to see where it came from."
