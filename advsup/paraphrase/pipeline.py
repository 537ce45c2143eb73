"""Paraphrasers by name, joined to their templates and the BLEU filter."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from advsup.errors import AdvsupError
from advsup.paraphrase.bleu import Paraphrase, bleu_filter, check_threshold
from advsup.paraphrase.by_template import RuleParaphraser, SupParaphraser
from advsup.paraphrase.from_file import FileParaphraser
from advsup.paraphrase.protocol import Paraphraser
from advsup.syntax.parsers import load_parser
from advsup.syntax.template import Template


@dataclass(frozen=True)
class Pipeline:
    """Texts in, filtered paraphrases out. The attack and the TextAttack adapter share it."""

    paraphrasers: Sequence[Paraphraser]
    templates: Sequence[Template]
    threshold: float

    def __post_init__(self) -> None:
        check_threshold(self.threshold)

    def __call__(self, texts: Sequence[str]) -> list[list[Paraphrase]]:
        made = [paraphraser.paraphrase(texts, self.templates) for paraphraser in self.paraphrasers]
        return [
            bleu_filter(text, (one for group in groups for one in group), self.threshold)
            for text, *groups in zip(texts, *made, strict=True)
        ]


def load_paraphrasers(names: str | Path, parser: str | Path = "builtin") -> list[Paraphraser]:
    """From `--paraphraser`: names with commas between them."""
    return [_load(name.strip(), parser) for name in str(names).split(",")]


def _load(name: str, parser: str | Path) -> Paraphraser:
    if name == "sup":
        return SupParaphraser(load_parser(parser))
    if name == "rules":
        return RuleParaphraser(load_parser(parser))
    if name.startswith("file:"):
        return FileParaphraser(Path(name.removeprefix("file:")).expanduser())
    if name and Path(name).is_dir():
        return SupParaphraser(load_parser(parser), Path(name))
    raise AdvsupError(
        f"Unknown paraphraser {name!r}. "
        "Choose sup, rules, file:PATH, or a folder that `advsup train sup` wrote."
    )
