"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

DATASETS = (
    "A CSV, TSV, JSON, Parquet or xlsx file, a folder of splits, hf:NAME, "
    "or demo, sst, trec, cr or agnews."
)
Dataset = Annotated[str, Option(help=DATASETS)]
Split = Annotated[str | None, Option(help="The split to attack. Default: dev, or else test.")]
TextColumn = Annotated[str | None, Option(help="The column of texts. Default: found.")]
LabelColumn = Annotated[
    str | None, Option(help="The column of labels, or none to ignore them. Default: found.")
]
Encoding = Annotated[
    str | None, Option(help="The data's encoding, such as cp1252 or utf-16. Default: found.")
]
Separator = Annotated[
    str | None, Option(help="What stands between the columns, such as ; or tab. Default: found.")
]
Paraphraser = Annotated[
    str,
    Option(
        help="sup, rules, lexical, a trained model's folder, or file:PATH (a table of "
        "paraphrases, or a run to replay); several with commas."
    ),
]
Parser = Annotated[str, Option(help="builtin, stanza, or a trained parser's folder.")]
TopK = Annotated[int, Option(help="How many of the most frequent templates to try.")]
Threshold = Annotated[float, Option(help="The least BLEU against the source, from 0 to 1.")]
AttackThreshold = Annotated[
    float | None,
    Option(help="The least BLEU against the source, from 0 to 1. Default: 0.5; with --budget, 0."),
]
Budget = Annotated[
    int | None,
    Option(help="Search, and ask the model about at most this many paraphrases of an example."),
]
Judge = Annotated[
    str | None,
    Option(
        help="The model behind Valid: hf:NAME, zero-shot:NAME, file.py:function, a saved "
        "model's folder, or none. For sst and demo, a sentiment model by default."
    ),
]
Limit = Annotated[int | None, Option(help="Attack a seeded sample of this many examples.")]
Seed = Annotated[int, Option(help="Seeds every random choice.")]
DataDir = Annotated[
    Path | None, Option(help="The folder of named data sets. Default: $ADVSUP_DATA.")
]
RunOut = Annotated[
    Path | None,
    Option(help="The run folder. Default: a new one under runs/. Resumes if unfinished."),
]
Device = Annotated[
    str, Option(help="auto (a CUDA GPU if there is one, else the CPU), cpu, cuda, cuda:N or mps.")
]
Ray = Annotated[
    str | None,
    Option(
        metavar="[ADDRESS]",
        help="Work on a Ray cluster: the one at HOST:PORT, auto for this machine's, or, with no "
        "address, a new local one.",
    ),
]


class CommandWithRay(TyperCommand):
    """Typer has no option whose value is optional, so a bare --ray is given one here."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_bare = [following.startswith("-") for following in [*args, "-"][1:]]
        words = zip(args, is_bare, strict=True)
        filled = ["--ray=local" if word == "--ray" and bare else word for word, bare in words]
        return super().parse_args(ctx, filled)
