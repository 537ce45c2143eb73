"""Trying the failures of earlier runs on another model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

from advsup.attacks.settings import AttackSettings
from advsup.data.examples import Example, Split
from advsup.data.spool import spooled
from advsup.files import file_hash
from advsup.paraphrase.from_file import source_key
from advsup.paraphrase.loading import (
    ParaphraserChoice,
    each_choice,
    load_file,
    load_paraphrasers,
    named_files,
)
from advsup.paraphrase.protocol import Paraphraser
from advsup.paraphrase.saved_failures import BaselineFailures, SavedFailure, SavedFailures
from advsup.runs.folder import EXAMPLES_FILE, SUMMARY_FILE, Run
from advsup.runs.records import Outcome


def attack_paraphrasers(settings: AttackSettings) -> list[Paraphraser]:
    """Load the chosen paraphrasers, and the failures of the baseline after them."""
    chosen = load_paraphrasers(settings.paraphraser, settings.parser)
    if not settings.baseline:
        return chosen
    run = Run.read_attack(settings.baseline)
    name = f"{run.folder.resolve().name}@{file_hash(run.folder / EXAMPLES_FILE)}"
    failures = (
        SavedFailure(outcome.text, outcome.expected, flip, outcome.context)
        for outcome in run.each_example()
        for flip in outcome.verified_flips
    )
    return [*chosen, BaselineFailures(name, failures)]


@dataclass(frozen=True)
class Replay:
    """The saved failures among an attack's paraphrasers, of which there may be none."""

    files: Sequence[SavedFailures]
    # No other paraphraser takes part in the attack.
    is_alone: bool

    @classmethod
    def named_by(cls, paraphraser: ParaphraserChoice) -> Self:
        """Read the runs that `--paraphraser` names, and refuse one that was cut short."""
        paths = named_files(paraphraser)
        for folder in (path.parent if path.name == EXAMPLES_FILE else path for path in paths):
            if (folder / SUMMARY_FILE).exists():
                Run.read(folder)
        files = [one for one in map(load_file, paths) if isinstance(one, SavedFailures)]
        return cls(files, len(files) == len(each_choice(paraphraser)))

    @property
    def labels(self) -> set[str]:
        return {label for file in self.files for label in file.labels}

    def saved_for(self, example: Example | Outcome) -> list[SavedFailure]:
        found = (failure for file in self.files for failure in file.saved_for(example.text))
        return [failure for failure in found if failure.context == example.context]

    def split(self) -> Split:
        """Give the failures' own sources, for a replay without a data set."""
        return Split(self.files[0].title, "all", "replay", list(self._sources_beyond([], 0)))

    def completing(self, examples: Sequence[Example], rows: int) -> Sequence[Example]:
        """Give the examples, with the saved label where they have none, and then each saved source
        that is not among them. Those are numbered on from the data's `rows`."""
        if not self.files:
            return examples
        labelled = (
            replace(one, label=found[0].label)
            if not one.label and (found := self.saved_for(one))
            else one
            for one in examples
        )
        return spooled(chain(labelled, self._sources_beyond(examples, rows)))

    def counts(self, outcomes: Iterable[Outcome]) -> dict[str, int]:
        """Count the examples with a saved failure: those tried again, those with a verified one
        whose source the model now gets wrong, those with a verified one that were missed, and
        those to which the data now gives another label."""
        replayed, misclassified, relabelled = set(), 0, 0
        untried = {one.source for one in self._failures() if one.flip.verified}
        for outcome in outcomes:
            if outcome.is_scored and (found := self.saved_for(outcome)):
                untried.difference_update(one.source for one in found)
                relabelled += outcome.label != found[0].label
                if outcome.is_correct:
                    replayed.add(source_key(outcome.text))
                else:
                    misclassified += any(one.flip.verified for one in found)
        return {
            "saved": len({source_key(one.source) for one in self._failures()}),
            "replayed": len(replayed),
            "misclassified": misclassified,
            "missed": len(set(map(source_key, untried))),
            "relabelled": relabelled,
            "alone": self.is_alone,
        }

    def _sources_beyond(self, examples: Iterable[Example], first_id: int) -> Iterator[Example]:
        found = {(one.source, it.context) for it in examples for one in self.saved_for(it)}
        beyond = (one for one in self._failures() if (one.source, one.context) not in found)
        rows = dict.fromkeys((it.source, it.label, it.context, it.context_first) for it in beyond)
        for at, (text, label, context, is_first) in enumerate(rows, first_id):
            yield Example(at, text, label, context=context, context_first=is_first)

    def _failures(self) -> Iterator[SavedFailure]:
        return (failure for file in self.files for failure in file.failures)
