"""The data that an attack's settings name: the split to attack, and the others beside it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from advsup.access import Access
from advsup.attacks.replay import Replay
from advsup.attacks.settings import AttackSettings
from advsup.data.examples import Example, Split, sample_examples
from advsup.data.labels import labels_in
from advsup.data.loading import Dataset, load_split, split_names
from advsup.data.location import access_to
from advsup.data.sources import WHOLE
from advsup.errors import AdvsupError
from advsup.paraphrase.loading import named_files
from advsup.progress import notify
from advsup.runs.folder import Run
from advsup.validity.judge import Judge, choose_judge
from advsup.victims.protocol import Classifier
from advsup.victims.querying import Victim
from advsup.victims.set_victim import SetVictim


@dataclass(frozen=True)
class AttackData:
    settings: AttackSettings
    replay: Replay
    # None if the examples are the sources of a replay.
    dataset: Dataset
    # It is kept, because a pipe or a generator can be read only once.
    split: Split
    _others: dict[str, Split] = field(default_factory=dict)

    @classmethod
    def load(cls, settings: AttackSettings) -> Self:
        replay = Replay.named_by(settings.paraphraser)
        if settings.dataset is None and replay.files:
            return cls(settings, replay, None, replay.split())
        dataset = "demo" if settings.dataset is None else settings.dataset
        return cls(settings, replay, dataset, _read(settings, dataset, settings.split))

    @cached_property
    def examples(self) -> Sequence[Example]:
        """The sample to attack, with every source that a replay needs."""
        drawn = sample_examples(self.split.examples, self.settings.limit, self.settings.seed)
        return self.replay.completing(drawn, len(self.split.examples))

    @cached_property
    def split_names(self) -> list[str]:
        if self.split.name == WHOLE:
            return []
        return split_names(self.dataset, self.settings.data_dir, **_spelling(self.settings))

    @property
    def access(self) -> Access:
        """Where the texts came from, which decides who may read the run's files."""
        settings = self.settings
        baseline = [Run.read_attack(settings.baseline).folder] if settings.baseline else []
        marks = [settings.marks.path] if settings.marks.path else []
        return access_to(self.dataset, *named_files(settings.paraphraser), *baseline, *marks)

    def read(self, name: str) -> Split:
        self._others.setdefault(self.split.name, self.split)
        if name not in self._others:
            self._others[name] = _read(self.settings, self.dataset, name)
        return self._others[name]

    def read_if_sound(self, name: str) -> Split | None:
        """Give None if there is no such split, or a flawed one: an attack can do without it."""
        try:
            return self.read(name) if name in self.split_names else None
        except AdvsupError as error:
            notify(f"The {name} split is not used. {error}")
            return None

    def victim(self, classifier: Classifier) -> Victim:
        """Have the model answer in this data's labels, and in those of the saved failures."""
        pairs, labels = self.settings.label_pairs, set(self.split.labels)
        if self.settings.multi_label:
            listed = [
                *self.split.class_names,
                *(it for one in self.replay.files for it in one.listed),
            ]
            others = sorted(set().union(*map(labels_in, self.replay.labels | labels)))
            return SetVictim(classifier, list(dict.fromkeys([*listed, *others])), pairs)
        if any(one.flip.gained is not None for file in self.replay.files for one in file.failures):
            raise AdvsupError("The saved failures are of sets of labels. Add --multi-label.")
        if self.replay.labels <= labels:
            return Victim.for_split(classifier, self.split, pairs)
        return Victim(classifier, self.replay.labels | labels, pairs)

    def judge(self, victim_name: str) -> Judge | None:
        settings, name = self.settings, self.dataset if isinstance(self.dataset, str) else ""
        if settings.multi_label or (self.examples and self.examples[0].context is not None):
            if settings.judge not in (None, "none"):
                raise AdvsupError("A judge gives one text one label. Leave out --judge.")
            return None
        if labels := self.split.labels:
            pairs = settings.label_pairs
            return choose_judge(settings.judge, name, labels, victim_name, pairs, settings.check)
        if settings.judge not in (None, "none"):
            notify("The judge is not used: Valid needs labels, and the data has none.")
        return None


def _read(settings: AttackSettings, dataset: Dataset, name: str | None) -> Split:
    columns: dict[str, Any] = {
        "text_column": settings.text_column,
        "label_column": settings.label_column,
    }
    columns |= {"context_column": settings.context_column, "multi_label": settings.multi_label}
    return load_split(dataset, name, settings.data_dir, **columns, **_spelling(settings))


def _spelling(settings: AttackSettings) -> dict[str, Any]:
    return {"encoding": settings.encoding, "separator": settings.separator}
