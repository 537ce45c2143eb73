"""The labelled texts of `--measure-on`, on which the models are scored before and after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from more_itertools import chunked

from advsup.data.examples import Example, Split
from advsup.data.grid import ReadOptions, cell_text, column_key
from advsup.data.loading import load_split
from advsup.data.tables import read_table
from advsup.diagnosis.seeds import change_in_shares
from advsup.errors import AdvsupError
from advsup.progress import notify
from advsup.retraining.settings import AugmentSettings
from advsup.training.partition import word_bag
from advsup.victims.querying import Victim

_TEXTS_AT_ONCE = 1024


@dataclass(frozen=True)
class Yardstick:
    """`sources` holds, for each example, the text that it rewords, or else its own."""

    name: str
    fingerprint: str
    examples: Sequence[Example]
    sources: Sequence[str]
    unlabelled: Sequence[str]

    @classmethod
    def read(cls, path: Path, settings: AugmentSettings, data: Split) -> Self:
        if not path.is_file():
            raise AdvsupError(f"--measure-on {path} is not a file. Give a table of labelled texts.")
        split = load_split(str(path), multi_label=settings.multi_label, **_columns(path, settings))
        examples = [one for one in split.examples if one.label and one.text.strip()]
        labels = data.labels
        # Sentiment sets agree on what 0 and 1 are. Other numbers need the data's own list.
        names = data.class_names or labels * (labels == ["negative", "positive"])
        numbered = {str(at): name for at, name in enumerate(names) if str(at) not in labels}
        examples = [replace(it, label=numbered.get(str(it.label), it.label)) for it in examples]
        if not (known := sum(one.label in labels or settings.multi_label for one in examples)):
            raise AdvsupError(
                f"--measure-on {path} has no text with one of the data's labels. "
                "Give it a label column that spells them as the data does."
            )
        if known < len(examples):
            notify(f"{path}: {len(examples) - known} texts have a label that training lacks.")
        rows = split.rows or []
        column = next((name for name in rows[0] if column_key(name) == "source"), None)
        if column_key(str(split.text_column)) != "paraphrase":
            column = None
        sources = [column and cell_text(rows[it.id][column]) or it.text for it in examples]
        unlabelled = [one.text for one in split.examples if not one.label]
        return cls(path.name, split.fingerprint(), examples, sources, unlabelled)

    def word_bags(self) -> Iterator[str]:
        """Nothing in the file is trained on, not even the texts that it rewords."""
        texts = (*self.sources, *self.unlabelled, *(one.text for one in self.examples))
        return map(word_bag, texts)

    def errors(self, victim: Victim) -> list[bool]:
        """A text on which the model gives an error counts as wrong."""
        return [
            answer != one.label
            for some in chunked(self.examples, _TEXTS_AT_ONCE)
            for one, answer in zip(some, victim.ask([one.text for one in some]), strict=True)
        ]

    def summary(self, before: Sequence[list[bool]], after: Sequence[list[bool]]) -> dict[str, Any]:
        """Sum up each seed's errors. The rewordings of one text are resampled together."""
        totals: dict[str, list[int]] = {}
        for at, source in enumerate(self.sources):
            row = len(before), sum(one[at] for one in before), sum(one[at] for one in after)
            totals[source] = list(map(sum, zip(totals.get(source, (0, 0, 0)), row, strict=True)))
        errors = {
            f"errors_{stage}": round(sum(map(sum, seeds)) / len(seeds), 1)
            for stage, seeds in (("before", before), ("after", after))
        }
        change = change_in_shares(list(totals.values()))
        return {"name": self.name, **change, "examples": len(self.examples), **errors}


def yardsticks(settings: AugmentSettings, data: Split) -> list[Yardstick]:
    return [Yardstick.read(path, settings, data) for path in settings.measured_files]


def _columns(path: Path, settings: AugmentSettings) -> dict[str, Any]:
    """A `paraphrase` column is the text. The data's own columns hold where the file has them."""
    wanted = {
        "text_column": ["paraphrase", settings.text_column],
        "label_column": [settings.label_column],
    }
    expected = {column_key(name) for names in wanted.values() for name in names if name}
    table = read_table(path, ReadOptions(expected | {"source", "text", "label"}))
    places = {key: table.find(*filter(None, names)) for key, names in wanted.items()}
    return {key: table.names[at] for key, at in places.items() if at is not None}
