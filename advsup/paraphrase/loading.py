"""Paraphrasers by name, by path, or as Python functions."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from advsup.errors import AdvsupError
from advsup.neural.saving import read_config
from advsup.paraphrase.chat import ChatParaphraser
from advsup.paraphrase.from_file import FileParaphraser, read_paraphrase_table
from advsup.paraphrase.function import FunctionParaphraser
from advsup.paraphrase.lexical import LexicalParaphraser
from advsup.paraphrase.natural import NaturalParaphraser, OwnModelParaphraser
from advsup.paraphrase.natural.templated import TemplatedParaphraser
from advsup.paraphrase.phrases import PhraseParaphraser
from advsup.paraphrase.protocol import Paraphraser
from advsup.paraphrase.rules import RuleParaphraser
from advsup.paraphrase.saved_failures import SavedFailures, file_of_run, holds_failures
from advsup.paraphrase.sup import SupParaphraser
from advsup.syntax.cached_parser import CachedParser
from advsup.syntax.parsers import Parser, load_parser
from advsup.user_code.functions import names_a_function

# Names with commas between them, a folder, a function, a `Paraphraser`, or a list of those.
ParaphraserChoice: TypeAlias = Any

BUILT_IN: dict[str, Callable[[Parser], Paraphraser]] = {
    "sup": SupParaphraser,
    "rules": RuleParaphraser,
    "lexical": lambda parser: LexicalParaphraser(CachedParser(parser)),
    "phrases": lambda _: PhraseParaphraser(),
    "natural": lambda _: NaturalParaphraser(),
    "natural-t": TemplatedParaphraser,
}


def load_paraphrasers(
    choice: ParaphraserChoice, parser: str | Path = "builtin"
) -> list[Paraphraser]:
    return [_load(one, parser) for one in each_choice(choice)]


def each_choice(choice: ParaphraserChoice) -> list[Any]:
    """The single paraphrasers that a choice names, each once and none of them loaded."""
    if isinstance(choice, str):
        return list(dict.fromkeys(map(str.strip, choice.split(","))))
    if isinstance(choice, list | tuple):
        return [one for part in choice for one in each_choice(part)] or [""]
    return [str(choice) if isinstance(choice, Path) else choice]


def named_files(choice: ParaphraserChoice) -> list[Path]:
    """The paths that a choice gives as `file:PATH`."""
    names = (one for one in each_choice(choice) if isinstance(one, str))
    return [Path(one.removeprefix("file:")).expanduser() for one in names if one[:5] == "file:"]


def load_file(path: Path) -> FileParaphraser | SavedFailures:
    title, file = path.resolve().name, file_of_run(path)
    table = read_paraphrase_table(file)
    return (SavedFailures if holds_failures(table) else FileParaphraser)(file, table, title)


def _load(choice: Any, parser: str | Path) -> Paraphraser:
    if not isinstance(choice, str):
        is_built = isinstance(choice, Paraphraser) and not isinstance(choice, type)
        return choice if is_built else FunctionParaphraser(choice)
    if choice in BUILT_IN:
        return BUILT_IN[choice](load_parser(parser))
    if choice.startswith("file:"):
        return load_file(Path(choice.removeprefix("file:")).expanduser())
    if choice.startswith("hf:"):
        return OwnModelParaphraser(choice.removeprefix("hf:"))
    if choice.startswith("chat:"):
        return ChatParaphraser(choice.removeprefix("chat:"))
    if choice.startswith("natural:"):
        folder = Path(choice.removeprefix("natural:")).expanduser()
        if read_config(folder, "natural").get("settings", {}).get("templates"):
            return TemplatedParaphraser(load_parser(parser), folder)
        return NaturalParaphraser(folder)
    if names_a_function(choice):
        return FunctionParaphraser(choice)
    if choice and Path(choice).is_dir():
        return SupParaphraser(load_parser(parser), Path(choice))
    raise AdvsupError(
        f"Unknown paraphraser {choice!r}. Choose {', '.join(BUILT_IN)}, hf:NAME, chat:MODEL@URL, "
        "file:PATH, file.py:name, or a folder that `advsup train sup` wrote."
    )
