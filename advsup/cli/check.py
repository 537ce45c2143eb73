"""`advsup check`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from advsup.checking.command import check as run_check
from advsup.checking.pairs import CheckedPairs
from advsup.cli.options import ATTACK_OPTIONS, for_call
from advsup.progress import notify
from advsup.reporting.terminal import print_run
from advsup.runs.folder import Run
from advsup.text.printable import printable

_REJECTIONS_SHOWN, _CHARACTERS_SHOWN = 10, 300


@for_call(run_check, ATTACK_OPTIONS)
def check(
    pairs: Annotated[
        Path,
        Argument(
            metavar="PAIRS|DIR",
            help="A table with the columns source, candidate (or paraphrase) and, to count the "
            "check's errors, same (1 or 0). Or the folder of a finished attack.",
        ),
    ],
    as_json: Annotated[
        bool, Option("--json", help="Print a line of JSON for each row, or each flip of a run.")
    ] = False,
    **options: Any,
) -> None:
    """Say which paraphrases keep the meaning, in a table or a run."""
    found = run_check(pairs, **options)
    if isinstance(found, Run):
        (_print_flips if as_json else print_run)(found)
        notify(f"Saved in {found.folder}")
    elif as_json:
        for verdict in found:
            _print_json(verdict.accepted, verdict.score, verdict.reason)
        for line in _errors(found):
            notify(line)
    else:
        total = _share(sum(verdict.accepted for verdict in found), len(found))
        title = "Accepted" + ", with the meaning not checked" * (options["check"] == "none")
        for line in (f"{title}: {total}", *_errors(found), *_rejections(found)):
            typer.echo(printable(line))


def _print_flips(run: Run) -> None:
    for flip in (flip for outcome in run.each_example() for flip in outcome.flips):
        _print_json(bool(flip.verified), flip.score, flip.reason)
    for warning in run.summary["warnings"]:
        notify(f"Warning: {warning}")


def _print_json(accepted: bool, score: float | None, reason: str | None) -> None:
    reason = None if accepted else reason
    typer.echo(json.dumps({"accepted": accepted, "score": score, "reason": reason}))


def _errors(found: CheckedPairs) -> Iterator[str]:
    good, bad = found.good_rejected, found.bad_accepted
    if good.total or bad.total:
        yield f"Good pairs rejected: {_share(good.count, good.total)}"
        yield f"Bad pairs accepted: {_share(bad.count, bad.total)}"


def _rejections(found: CheckedPairs) -> Iterator[str]:
    rejected = [at for at, verdict in enumerate(found) if not verdict.accepted]
    for at in rejected[:_REJECTIONS_SHOWN]:
        yield from ("", f"Row {at + 1}: {found[at].reason}")
        for side, text in zip(("source", "candidate"), found.pairs[at], strict=True):
            cut = "..." * (len(text) > _CHARACTERS_SHOWN)
            yield f"  {side:<10} {text[:_CHARACTERS_SHOWN]}{cut}"
    if (more := len(rejected) - _REJECTIONS_SHOWN) > 0:
        yield from ("", f"{more:,} more were rejected. --json gives every row's verdict.")


def _share(count: int, total: int) -> str:
    return f"{count:,} of {total:,}" + (f" ({count / total:.1%})" if total else "")
