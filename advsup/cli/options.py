"""The options that several commands share."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from advsup.cli.project_settings import COMMANDS, project_defaults

DATASETS = (
    "A CSV, TSV, JSON, Parquet or xlsx file, a labelling tool's export, a folder, hf:NAME, "
    "or demo, sst, trec, cr or agnews."
)


def option(kind: Any, help: str, *names: str, **details: Any) -> Any:
    return Annotated[kind, Option(*names, help=help, **details)]


# How the command line spells each field of `AttackSettings`, which holds the defaults.
ATTACK_OPTIONS = {
    "model": option(
        str,
        "bilstm (shipped, for SST), a saved model's folder, hf:NAME, a .joblib or .pkl file, "
        "file.py:name, chat:MODEL@URL, or a URL.",
    ),
    "dataset": option(str, DATASETS),
    "split": option(str | None, "The split to attack. Default: dev, or else test."),
    "text_column": option(str | None, "The column of texts. Default: found."),
    "label_column": option(
        str | None, "The column of labels, or none to ignore them. Default: found."
    ),
    "context_column": option(
        str | None, "The other text of a pair. The model reads both, and this one stays as it is."
    ),
    "multi_label": option(bool, "Each text has a set of labels, and a changed set is a flip."),
    "prompt": option(Path | None, "A chat model's prompt: a file with {text} where a text goes."),
    "encoding": option(
        str | None, "The data's encoding, such as cp1252 or utf-16. Default: found."
    ),
    "separator": option(
        str | None, "What stands between the columns, such as ; or tab, or none. Default: found."
    ),
    "label_map": option(
        str | None, "Pairs the data's labels with the model's: good=positive,bad=negative."
    ),
    "effort": option(
        str | None,
        "paper (SUP, once a template), quick (a search with the small models) or full (adds "
        "natural). Default: quick; on sst, or with one of its parts given, paper.",
    ),
    "paraphraser": option(
        str | None,
        "sup, rules, lexical, phrases, natural, natural-t, hf:NAME, chat:MODEL@URL, file.py:name, "
        "a trained model's folder, or file:PATH (a table of paraphrases, or a run to replay); "
        "several with commas.",
    ),
    "keep": option(
        str | None, "Terms that no paraphrase may change: with commas, or a file with one a line."
    ),
    "parser": option(str, "builtin, stanza, or a trained parser's folder."),
    "top_k": option(int | None, "How many of the most frequent templates to try. Default: 10."),
    "threshold": option(
        float | None,
        "The least BLEU against the source, from 0 to 1. Default: 0.5; with --budget, 0.",
    ),
    "budget": option(
        int | None, "Search, and ask the model about at most this many paraphrases of an example."
    ),
    "check": option(
        str,
        "What decides whether a paraphrase kept the meaning: builtin, builtin:FOLDER (an adapter "
        "that you trained), hf:NAME (an entailment model), chat:MODEL@URL, file.py:name, or none.",
    ),
    "verdicts": option(
        Path | None,
        "Your marks of failures and causes as real or not, as the HTML report exports them.",
    ),
    "judge": option(
        str | None,
        "The model behind Valid: hf:NAME, zero-shot:NAME, file.py:function, a saved model's "
        "folder, or none. For sst and demo, a sentiment model by default.",
    ),
    "limit": option(int | None, "Attack a seeded sample of this many examples."),
    "seed": option(int, "Seeds every random choice."),
    "data_dir": option(Path | None, "The folder of named data sets. Default: $ADVSUP_DATA."),
    "out": option(
        Path | None, "The run folder. Default: a new one under runs/. Resumes if unfinished."
    ),
    "device": option(
        str, "auto (a CUDA GPU if there is one, else the CPU), cpu, cuda, cuda:N or mps."
    ),
    "ray": option(
        str | None,
        "Work on a Ray cluster: the one at HOST:PORT, auto for this machine's, or, with no "
        "address, a new local one.",
        metavar="[ADDRESS]",
    ),
}


def for_call(call: Callable[..., Any], spellings: dict[str, Any], **defaults: Any) -> Any:
    """Let a command's `**options` be those arguments of a library call that `spellings` has.

    They follow the command's own arguments. `defaults` add to the call's, or overrule them.
    """
    of_call = {one.name: one.default for one in signature(call).parameters.values()}

    def decorate(command: Any) -> Any:
        *own, _ = signature(command).parameters.values()
        taken = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=spellings[name])
            for name, default in (defaults | of_call | defaults).items()
            if name in spellings
        ]
        command.__signature__ = Signature(own + taken)
        return command

    return decorate


class RunCommand(TyperCommand):
    """`attack` and `augment`, whose defaults a project may set."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if "--help" not in args:
            commands = (ctx.parent.command.commands[name] for name in COMMANDS)
            options = {it.name: {one.name for one in it.params} for it in commands}
            ctx.default_map = project_defaults(str(self.name), options)
        # Typer has no option whose value is optional, so a bare --ray is given one here.
        is_bare = [following.startswith("-") for following in [*args, "-"][1:]]
        words = zip(args, is_bare, strict=True)
        filled = ["--ray=local" if word == "--ray" and bare else word for word, bare in words]
        return super().parse_args(ctx, filled)
