"""`advsup evaluate`."""

from typing import Annotated

from typer import Option

from advsup.cli import options
from advsup.evaluation.command import evaluate as run_evaluate
from advsup.progress import notify
from advsup.reporting.terminal import print_run


def evaluate(
    dataset: Annotated[
        str, Option(help="paranmt, quora, or a table with the columns source and reference.")
    ],
    split: Annotated[
        str | None, Option(help="For paranmt and quora: test (the default) or dev.")
    ] = None,
    paraphraser: Annotated[
        str, Option(help="sup, rules, copy (the input), a trained model's folder or file:PATH.")
    ] = "sup",
    parser: options.Parser = "builtin",
    limit: Annotated[int | None, Option(help="Score a seeded sample of this many pairs.")] = None,
    seed: options.Seed = 0,
    may_decline: Annotated[
        bool,
        Option(
            "--may-decline",
            help="Let SUP decline a template, as in an attack. The source is then scored.",
        ),
    ] = False,
    data_dir: options.DataDir = None,
    out: options.RunOut = None,
    device: options.Device = "auto",
) -> None:
    """Score a paraphraser against references: ESM, BLEU and S-BERT."""
    run = run_evaluate(
        dataset,
        split=split,
        paraphraser=paraphraser,
        parser=parser,
        limit=limit,
        seed=seed,
        may_decline=may_decline,
        data_dir=data_dir,
        out=out,
        device=device,
    )
    print_run(run)
    notify(f"Saved in {run.folder}")
