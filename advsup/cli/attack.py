"""`advsup attack`."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import typer

from advsup.api import attack as run_attack
from advsup.attacks.replay import Replay
from advsup.cli.options import ATTACK_OPTIONS, DATASETS, RunCommand, for_call, option
from advsup.diagnosis.gate import condition
from advsup.errors import AdvsupError
from advsup.progress import notify
from advsup.reporting.junit import withdraw_verdict
from advsup.reporting.terminal import print_run
from advsup.text.printable import printable

_OPTIONS = ATTACK_OPTIONS | {
    "dataset": option(str | None, f"{DATASETS} Only a replay can do without."),
    "fail_above": option(
        float | None,
        "Exit with status 1 if Verified Failure is above this, or cannot be trusted. "
        "With --baseline, the share of the texts that may get worse. Default there: 0.",
        metavar="PERCENT",
    ),
    "baseline": option(
        Path | None,
        "An earlier run: try its failures too, and exit with status 1 only if texts got worse.",
        metavar="DIR",
    ),
    "baseline_model": option(
        str | None, "The baseline's model, if it is no longer where that run found it."
    ),
    "baseline_prompt": option(Path | None, "The prompt of a baseline that is a chat model."),
    "noise": option(
        str | None, "Also try typos, case, punctuation, greetings or all, and report them apart."
    ),
    "junit": option(Path | None, "Also write the results as JUnit XML."),
}


class GateFailed(Exception):
    """The one way to exit with status 1."""


class AttackCommand(RunCommand):
    """A mistyped option must not leave the last run's JUnit file to be taken for this one's."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = [part for word in args for part in re.split("(?<=^--junit)=", word)]
        for name, value in pairwise(words):
            if name == "--junit" and "--help" not in words:
                withdraw_verdict(Path(value).expanduser())
        return super().parse_args(ctx, args)


@for_call(run_attack, _OPTIONS)
def attack(**options: Any) -> None:
    """Attack a model with paraphrases, and report how often it fails."""
    if options["dataset"] is None and not Replay.named_by(options["paraphraser"]).files:
        raise AdvsupError("Give --dataset: your file, or `advsup attack --dataset demo` to try it.")
    run = run_attack(**options)
    print_run(run)
    notify(f"Saved in {run.folder}")
    if not (gate := run.summary.get("gate")):
        return
    if run.passed:
        verdict = f"The gate passed: {condition(run.summary)}."
        typer.echo("\n  ".join(map(printable, [verdict, *gate["evidence"]])))
        return
    typer.echo("\n  ".join(map(printable, ["The gate failed:", *gate["reasons"]])))
    raise GateFailed
