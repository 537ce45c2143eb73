"""The options that several commands share."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

DATASETS = (
    "A CSV, TSV, JSON, Parquet or xlsx file, a labelling tool's export, a folder, hf:NAME, "
    "or demo, sst, trec, cr or agnews."
)


def option(kind: Any, help: str, *names: str, **details: Any) -> Any:
    return Annotated[kind, Option(*names, help=help, **details)]


Dataset = Annotated[str, Option(help=DATASETS)]
TextColumn = Annotated[str | None, Option(help="The column of texts. Default: found.")]
LabelColumn = Annotated[
    str | None, Option(help="The column of labels, or none to ignore them. Default: found.")
]
Encoding = Annotated[
    str | None, Option(help="The data's encoding, such as cp1252 or utf-16. Default: found.")
]
Separator = Annotated[
    str | None,
    Option(help="What stands between the columns, such as ; or tab, or none. Default: found."),
]
Paraphraser = Annotated[
    str,
    Option(
        help="sup, rules, lexical, file.py:name, a trained model's folder, or file:PATH (a table "
        "of paraphrases, or a run to replay); several with commas."
    ),
]
Parser = Annotated[str, Option(help="builtin, stanza, or a trained parser's folder.")]
TopK = Annotated[int, Option(help="How many of the most frequent templates to try.")]
Threshold = Annotated[float, Option(help="The least BLEU against the source, from 0 to 1.")]
Check = Annotated[
    str,
    Option(
        help="What decides whether a paraphrase kept the meaning: builtin, hf:NAME (an entailment "
        "model), file.py:name, or none."
    ),
]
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

# How the command line spells each field of `AttackSettings`, which holds the defaults.
ATTACK_OPTIONS = {
    "model": option(
        str,
        "bilstm (shipped, for SST), a saved model's folder, hf:NAME, a .joblib or .pkl file, "
        "file.py:name, or a URL.",
    ),
    "dataset": Dataset,
    "split": option(str | None, "The split to attack. Default: dev, or else test."),
    "text_column": TextColumn,
    "label_column": LabelColumn,
    "encoding": Encoding,
    "separator": Separator,
    "label_map": option(
        str | None, "Pairs the data's labels with the model's: good=positive,bad=negative."
    ),
    "paraphraser": Paraphraser,
    "parser": Parser,
    "top_k": TopK,
    "threshold": option(
        float | None,
        "The least BLEU against the source, from 0 to 1. Default: 0.5; with --budget, 0.",
    ),
    "budget": option(
        int | None, "Search, and ask the model about at most this many paraphrases of an example."
    ),
    "check": Check,
    "judge": option(
        str | None,
        "The model behind Valid: hf:NAME, zero-shot:NAME, file.py:function, a saved model's "
        "folder, or none. For sst and demo, a sentiment model by default.",
    ),
    "limit": option(int | None, "Attack a seeded sample of this many examples."),
    "seed": Seed,
    "data_dir": DataDir,
    "out": RunOut,
    "device": Device,
    "ray": option(
        str | None,
        "Work on a Ray cluster: the one at HOST:PORT, auto for this machine's, or, with no "
        "address, a new local one.",
        metavar="[ADDRESS]",
    ),
}


def for_call(call: Callable[..., Any], spellings: dict[str, Any]) -> Callable[[Any], Any]:
    """Give a command that takes `**options` an option for each argument of a library call."""

    def decorate(command: Any) -> Any:
        parameters = inspect.signature(call).parameters.values()
        command.__signature__ = inspect.Signature(
            [
                one.replace(kind=one.KEYWORD_ONLY, annotation=spellings[one.name])
                for one in parameters
            ]
        )
        return command

    return decorate


class CommandWithRay(TyperCommand):
    """Typer has no option whose value is optional, so a bare --ray is given one here."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_bare = [following.startswith("-") for following in [*args, "-"][1:]]
        words = zip(args, is_bare, strict=True)
        filled = ["--ray=local" if word == "--ray" and bare else word for word, bare in words]
        return super().parse_args(ctx, filled)
