"""From a command's options to the parts of an attack, and to the settings that record them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from advsup.data.examples import Example, Split, sample
from advsup.data.loading import Dataset, is_named, load_split
from advsup.errors import AdvsupError
from advsup.paraphrase.bleu import check_threshold
from advsup.paraphrase.by_template import TemplateParaphraser
from advsup.paraphrase.from_file import FileParaphraser
from advsup.paraphrase.pipeline import Pipeline, load_paraphrasers
from advsup.syntax.frequent import check_top_k, shipped_templates
from advsup.syntax.parsers import load_parser
from advsup.syntax.template import Template, top_templates
from advsup.text.sentences import LONGEST_SENTENCE, split_sentences
from advsup.validity.check import ValidityCheck
from advsup.validity.judge import Judge, choose_judge
from advsup.version import __version__
from advsup.victims.loading import Model


@dataclass(frozen=True)
class AttackOptions:
    dataset: Dataset
    split: str | None
    paraphraser: str | Path
    parser: str | Path
    top_k: int
    threshold: float
    judge: Model | None
    limit: int | None
    seed: int
    data_dir: str | Path | None
    text_column: str | None = None
    label_column: str | None = None

    def __post_init__(self) -> None:
        check_top_k(self.top_k)
        check_threshold(self.threshold)
        if self.limit is not None and self.limit < 1:
            raise AdvsupError(f"--limit is {self.limit}. Give 1 or more, or leave it out.")

    def load_split(self, name: str | None = None) -> Split:
        """The split to attack, or the one named."""
        columns = {"text_column": self.text_column, "label_column": self.label_column}
        return load_split(self.dataset, name or self.split, self.data_dir, **columns)

    def templates(self, top_k: int) -> list[Template]:
        """The most frequent in the training split. For SST they are stored with the weights."""
        if not is_named(self.dataset, "sst") or self.parser == "builtin":
            return shipped_templates(top_k)
        texts = (example.text for example in load_split("sst", "train", self.data_dir).examples)
        sentences = [one.words for text in texts for one in split_sentences(text)]
        usable = [words for words in sentences if len(words) <= LONGEST_SENTENCE]
        return [one for one, _ in top_templates(load_parser(self.parser).parse(usable), top_k)]


@dataclass(frozen=True)
class AttackSetup:
    options: AttackOptions
    split: Split
    examples: list[Example]
    pipeline: Pipeline
    check: ValidityCheck
    judge: Judge | None

    @classmethod
    def load(
        cls,
        options: AttackOptions,
        split: Split,
        victim_name: str,
        label_map: dict[str, str] | None = None,
    ) -> "AttackSetup":
        name = options.dataset if isinstance(options.dataset, str) else ""
        judge = choose_judge(options.judge, name, split.labels, victim_name, label_map)
        paraphrasers = load_paraphrasers(options.paraphraser, options.parser)
        pipeline = Pipeline(paraphrasers, options.templates(options.top_k), options.threshold)
        examples = sample(split.examples, options.limit, options.seed)
        return cls(options, split, examples, pipeline, ValidityCheck(), judge)

    @property
    def templates(self) -> list[str]:
        follows = any(isinstance(one, TemplateParaphraser) for one in self.pipeline.paraphrasers)
        return [str(template) for template in self.pipeline.templates] if follows else []

    def settings(self) -> dict[str, Any]:
        options, split = self.options, self.split
        return {
            "dataset": split.dataset,
            "split": split.name,
            "source": split.source,
            "data": Split(split.dataset, split.name, split.source, self.examples).fingerprint(),
            "limit": options.limit,
            "paraphraser": ",".join(one.name for one in self.pipeline.paraphrasers),
            "parser": load_parser(options.parser).name,
            "top_k": options.top_k,
            "templates": self.templates,
            "threshold": float(options.threshold),
            "check": self.check.name,
            "judge": self.judge.name if self.judge else "none",
            "seed": options.seed,
            "version": __version__,
        }

    def unmatched_rows(self) -> int:
        """Rows of `file:` paraphrasers whose source is not in the split."""
        texts = [example.text for example in self.split.examples]
        files = (one for one in self.pipeline.paraphrasers if isinstance(one, FileParaphraser))
        return sum(file.unmatched_rows(texts) for file in files)
