"""`advsup attack`."""

from typing import Annotated

from typer import Option

from advsup.cli import options
from advsup.experiments.attack import attack as run_attack
from advsup.progress import notify
from advsup.report.terminal import print_run


def attack(
    dataset: options.Dataset,
    split: options.Split = None,
    model: Annotated[
        str,
        Option(
            help="bilstm (shipped, for SST), a saved model's folder, hf:NAME or file.py:function."
        ),
    ] = "bilstm",
    paraphraser: options.Paraphraser = "sup",
    parser: options.Parser = "builtin",
    top_k: options.TopK = 10,
    threshold: options.Threshold = 0.5,
    judge: options.Judge = None,
    limit: options.Limit = None,
    seed: options.Seed = 0,
    label_map: Annotated[
        str | None,
        Option(help="Pairs the data's labels with the model's: good=positive,bad=negative."),
    ] = None,
    data_dir: options.DataDir = None,
    out: options.RunOut = None,
) -> None:
    """Attack a model with paraphrases, and report how often it fails."""
    run = run_attack(
        model,
        dataset,
        split=split,
        paraphraser=paraphraser,
        parser=parser,
        top_k=top_k,
        threshold=threshold,
        judge=judge,
        limit=limit,
        seed=seed,
        label_map=label_map,
        data_dir=data_dir,
        out=out,
    )
    print_run(run)
    notify(f"Saved in {run.folder}")
