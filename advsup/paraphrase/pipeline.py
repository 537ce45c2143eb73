"""Paraphrasers by name, joined to their templates and the BLEU filter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from advsup.errors import AdvsupError
from advsup.paraphrase.bleu import Paraphrase, bleu_filter, check_threshold
from advsup.paraphrase.by_template import RuleParaphraser, SupParaphraser
from advsup.paraphrase.from_file import FileParaphraser
from advsup.paraphrase.lexical import LexicalParaphraser
from advsup.paraphrase.protocol import Candidate, Paraphraser
from advsup.syntax.cached_parser import CachedParser
from advsup.syntax.parsers import load_parser
from advsup.syntax.template import Template
from advsup.text.language import why_not_english
from advsup.text.layout import laid_out_like
from advsup.text.protected import damage
from advsup.text.sentences import why_unusable


@dataclass(frozen=True)
class Pipeline:
    """Texts in, filtered paraphrases out. The attack and the TextAttack adapter share it."""

    paraphrasers: Sequence[Paraphraser]
    templates: Sequence[Template]
    threshold: float

    def __post_init__(self) -> None:
        check_threshold(self.threshold)

    def why_unusable(self, text: str) -> str | None:
        """The reason that these paraphrasers can do nothing with `text`, if there is one."""
        need_english = all(getattr(one, "is_english", False) for one in self.paraphrasers)
        return why_unusable(text) or (why_not_english(text) if need_english else None)

    def __call__(self, texts: Sequence[str]) -> list[list[Paraphrase]]:
        usable = [text for text in dict.fromkeys(texts) if not self.why_unusable(text)]
        made = [intact_candidates(one, usable, self.templates) for one in self.paraphrasers]
        kept = {
            text: bleu_filter(text, chain(*groups), self.threshold)
            for text, *groups in zip(usable, *made, strict=True)
        }
        return [list(kept.get(text, ())) for text in texts]


def intact_candidates(
    paraphraser: Paraphraser, texts: Sequence[str], templates: Sequence[Template]
) -> list[list[Candidate]]:
    """Its candidates, with their sources' white space, less those that damage a source.

    A file's damaged rows stay, so that the user reads why the check rejects them, and a saved
    failure stays the very string that the model saw.
    """
    made = paraphraser.paraphrase(texts, templates)
    is_file = isinstance(paraphraser, FileParaphraser)
    if isinstance(paraphraser, FileParaphraser) and paraphraser.failures:
        return made
    intact = []
    for text, group in zip(texts, made, strict=True):
        laid_out = (replace(one, text=laid_out_like(text, one.text)) for one in group)
        intact.append([one for one in laid_out if is_file or not damage(text, one.text)])
    return intact


def load_paraphrasers(names: str | Path, parser: str | Path = "builtin") -> list[Paraphraser]:
    """From `--paraphraser`: names with commas between them."""
    listed = [str(names)] if isinstance(names, Path) else map(str.strip, names.split(","))
    return [_load(name, parser) for name in dict.fromkeys(listed)]


def _load(name: str, parser: str | Path) -> Paraphraser:
    if name == "sup":
        return SupParaphraser(load_parser(parser))
    if name == "rules":
        return RuleParaphraser(load_parser(parser))
    if name == "lexical":
        return LexicalParaphraser(CachedParser(load_parser(parser)))
    if name.startswith("file:"):
        return FileParaphraser(Path(name.removeprefix("file:")).expanduser())
    if name and Path(name).is_dir():
        return SupParaphraser(load_parser(parser), Path(name))
    raise AdvsupError(
        f"Unknown paraphraser {name!r}. "
        "Choose sup, rules, lexical, file:PATH, or a folder that `advsup train sup` wrote."
    )
