"""`advsup attack`."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from advsup.api import attack as run_attack
from advsup.attacks.replay import names_a_replay
from advsup.cli import options
from advsup.errors import AdvsupError
from advsup.progress import notify
from advsup.reporting.junit import withdraw_verdict
from advsup.reporting.terminal import print_run


class GateFailed(Exception):
    """The one way to exit with status 1."""


class AttackCommand(options.CommandWithRay):
    """A mistyped option must not leave the last run's JUnit file to be taken for this one's."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = [part for word in args for part in re.split("(?<=^--junit)=", word)]
        for option, value in pairwise(words):
            if option == "--junit" and "--help" not in words:
                withdraw_verdict(Path(value).expanduser())
        return super().parse_args(ctx, args)


def attack(
    dataset: Annotated[
        str | None, Option(help=f"{options.DATASETS} Only a replay can do without.")
    ] = None,
    split: options.Split = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    encoding: options.Encoding = None,
    separator: options.Separator = None,
    model: Annotated[
        str,
        Option(
            help="bilstm (shipped, for SST), a saved model's folder, hf:NAME, a .joblib or .pkl "
            "file, file.py:name, or a URL."
        ),
    ] = "bilstm",
    paraphraser: options.Paraphraser = "sup",
    parser: options.Parser = "builtin",
    top_k: options.TopK = 10,
    threshold: options.AttackThreshold = None,
    budget: options.Budget = None,
    judge: options.Judge = None,
    limit: options.Limit = None,
    seed: options.Seed = 0,
    label_map: Annotated[
        str | None,
        Option(help="Pairs the data's labels with the model's: good=positive,bad=negative."),
    ] = None,
    fail_above: Annotated[
        float | None,
        Option(
            metavar="PERCENT",
            help="Exit with status 1 if Verified Failure is above this, or cannot be trusted.",
        ),
    ] = None,
    junit: Annotated[Path | None, Option(help="Also write the results as JUnit XML.")] = None,
    data_dir: options.DataDir = None,
    out: options.RunOut = None,
    device: options.Device = "auto",
    ray: options.Ray = None,
) -> None:
    """Attack a model with paraphrases, and report how often it fails."""
    if dataset is None and not names_a_replay(paraphraser):
        raise AdvsupError("Give --dataset: your file, or `advsup attack --dataset demo` to try it.")
    run = run_attack(
        model,
        dataset,
        split=split,
        text_column=text_column,
        label_column=label_column,
        encoding=encoding,
        separator=separator,
        paraphraser=paraphraser,
        parser=parser,
        top_k=top_k,
        threshold=threshold,
        budget=budget,
        judge=judge,
        limit=limit,
        seed=seed,
        label_map=label_map,
        fail_above=fail_above,
        junit=junit,
        data_dir=data_dir,
        out=out,
        device=device,
        ray=ray,
    )
    print_run(run)
    notify(f"Saved in {run.folder}")
    if fail_above is None:
        return
    gate = run.summary["gate"]
    if run.passed:
        verdict = f"The gate passed: Verified Failure is at most {fail_above:g}%."
        typer.echo("\n  ".join([verdict, *gate["evidence"]]))
        return
    typer.echo("\n  ".join(["The gate failed:", *gate["reasons"]]))
    raise GateFailed
