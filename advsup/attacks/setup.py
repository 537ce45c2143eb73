"""From a command's options to the parts of an attack, and to the settings that record them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from advsup.access import Access
from advsup.attacks.attacker import Attacker, Tactics
from advsup.attacks.replay import Replay, require_whole_runs
from advsup.attacks.templates import MOST_PARSED, default_templates, training_templates
from advsup.data.examples import Example, Split, sample, sample_examples
from advsup.data.loading import Dataset, is_named, load_split, split_names
from advsup.data.location import access_to
from advsup.data.sources import WHOLE
from advsup.errors import AdvsupError
from advsup.paraphrase.bleu import check_threshold
from advsup.paraphrase.by_template import TemplateParaphraser
from advsup.paraphrase.from_file import FileParaphraser
from advsup.paraphrase.pipeline import load_paraphrasers
from advsup.paraphrase.protocol import Paraphraser
from advsup.progress import notify
from advsup.syntax.frequent import STORED, check_top_k, shipped_templates
from advsup.syntax.parsers import load_parser
from advsup.syntax.template import Template
from advsup.validity.judge import Judge, choose_judge
from advsup.version import __version__
from advsup.victims.loading import Model


def choose_threshold(threshold: float | None, budget: int | None) -> float:
    """In a search, the validity check takes the place of the BLEU filter."""
    if threshold is None:
        return 0.5 if budget is None else 0.0
    return threshold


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
    budget: int | None = None
    encoding: str | None = None
    separator: str | None = None

    def __post_init__(self) -> None:
        check_top_k(self.top_k)
        check_threshold(self.threshold)
        if self.budget is not None and (type(self.budget) is not int or self.budget < 1):
            raise AdvsupError(
                f"--budget is {self.budget!r}. Give a whole number from 1, or leave it out."
            )
        if self.limit is not None and self.limit < 1:
            raise AdvsupError(f"--limit is {self.limit}. Give 1 or more, or leave it out.")

    @cached_property
    def paraphrasers(self) -> list[Paraphraser]:
        require_whole_runs(str(self.paraphraser))
        return load_paraphrasers(self.paraphraser, self.parser)

    @cached_property
    def replay(self) -> Replay:
        return Replay.among(self.paraphrasers)

    @cached_property
    def data(self) -> Dataset:
        """None if the examples are the sources of a replay."""
        return "demo" if self.dataset is None and not self.replay.files else self.dataset

    @property
    def access(self) -> Access:
        """Where the texts came from, which decides who may read the run's files."""
        files = [one.path for one in self.paraphrasers if isinstance(one, FileParaphraser)]
        return access_to(self.data, *files)

    def load_split(self, name: str | None = None) -> Split:
        """The split to attack, or the one named."""
        return self._read(name) if name else self._attacked

    def other_split(self, name: str) -> Split | None:
        """None if the data set has no such split, or a flawed one: the attack can do without."""
        if self._attacked.name == WHOLE:
            return None
        if name not in split_names(self.data, self.data_dir, **self._spelling):
            return None
        try:
            return self._attacked if name == self._attacked.name else self._read(name)
        except AdvsupError as error:
            notify(f"The {name} split is not used. {error}")
            return None

    def templates(self, top_k: int) -> list[Template]:
        """The most frequent in the training split. For SST they are stored with the weights."""
        return self._ranked_templates[:top_k]

    @cached_property
    def _attacked(self) -> Split:
        # Kept, because a pipe or a generator can be read only once.
        return self.replay.split() if self.data is None else self._read(self.split)

    def _read(self, name: str | None) -> Split:
        columns = {"text_column": self.text_column, "label_column": self.label_column}
        return load_split(self.data, name, self.data_dir, **columns, **self._spelling)

    @property
    def _spelling(self) -> dict[str, str | None]:
        return {"encoding": self.encoding, "separator": self.separator}

    @cached_property
    def _ranked_templates(self) -> list[Template]:
        is_stored = is_named(self.data, "sst") and self.parser == "builtin"
        if is_stored or not _follow_templates(self.paraphrasers):
            return shipped_templates(STORED)
        if train := self.other_split("train"):
            counted = sample(train.examples, MOST_PARSED, seed=0)  # the rest may stay on disk
            return training_templates(replace(train, examples=counted), self.parser)
        return default_templates(self._attacked, self.parser)


def _follow_templates(paraphrasers: Sequence[Paraphraser]) -> bool:
    return any(isinstance(one, TemplateParaphraser) for one in paraphrasers)


@dataclass(frozen=True)
class AttackSetup(Attacker):
    options: AttackOptions
    split: Split
    examples: Sequence[Example]
    judge: Judge | None

    @classmethod
    def load(
        cls,
        options: AttackOptions,
        split: Split,
        victim_name: str,
        label_map: dict[str, str] | None = None,
    ) -> "AttackSetup":
        name, judge = options.data if isinstance(options.data, str) else "", None
        if split.labels:
            judge = choose_judge(options.judge, name, split.labels, victim_name, label_map)
        elif options.judge not in (None, "none"):
            notify("The judge is not used: Valid needs labels, and the data has none.")
        tactics = Tactics(
            options.paraphraser, options.parser, options.templates(STORED), options.top_k,
            options.threshold, options.budget, options.seed, bool(split.labels),
        )  # fmt: skip
        examples = sample_examples(split.examples, options.limit, options.seed)
        examples = options.replay.completing(examples, len(split.examples))
        return cls(tactics, options.paraphrasers, options, split, examples, judge)

    @property
    def templates(self) -> list[str]:
        follows = _follow_templates(self.pipeline.paraphrasers)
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
            **({"budget": options.budget} if options.budget else {}),
            "check": self.check.name,
            "judge": self.judge.name if self.judge else "none",
            "seed": options.seed,
            "version": __version__,
        }

    def unmatched_rows(self) -> int:
        """Rows of `file:` paraphrasers whose source is not in the split."""
        return sum(
            file.unmatched_rows(example.text for example in self.split.examples)
            for file in self.pipeline.paraphrasers
            if isinstance(file, FileParaphraser) and not file.failures
        )
