"""Trying the failures of earlier runs on another model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from advsup.data.examples import Example, Split
from advsup.data.spool import spooled
from advsup.paraphrase.bleu import Paraphrase, sentence_bleu
from advsup.paraphrase.from_file import FileParaphraser, source_key
from advsup.paraphrase.pipeline import Pipeline, load_paraphrasers
from advsup.paraphrase.protocol import Paraphraser
from advsup.paraphrase.saved_failures import SavedFailure
from advsup.runs.folder import EXAMPLES_FILE, SUMMARY_FILE, Run
from advsup.runs.records import Outcome
from advsup.validity.check import ValidityCheck, Verdict


def names_a_replay(paraphraser: str) -> bool:
    """Whether `--paraphraser` names the failures of a run. It loads no model."""
    require_whole_runs(paraphraser)
    files = [name for name in map(str.strip, paraphraser.split(",")) if name.startswith("file:")]
    return bool(files and Replay.among(load_paraphrasers(",".join(files))).files)


def require_whole_runs(paraphraser: str) -> None:
    """Refuse to replay a run whose outcomes were cut short."""
    for name in (name for name in map(str.strip, paraphraser.split(",")) if name[:5] == "file:"):
        path = Path(name[5:]).expanduser()
        folder = path.parent if path.name == EXAMPLES_FILE else path
        if (folder / SUMMARY_FILE).exists():
            Run.read(folder)


@dataclass(frozen=True)
class Replay:
    """Saved failures pass no filter and keep their verdict, so a suite's meaning never drifts."""

    files: Sequence[FileParaphraser]
    # No other paraphraser takes part in the attack.
    is_alone: bool

    @classmethod
    def among(cls, paraphrasers: Sequence[Paraphraser]) -> "Replay":
        files = [one for one in paraphrasers if isinstance(one, FileParaphraser) and one.failures]
        return cls(files, len(files) == len(paraphrasers))

    @property
    def labels(self) -> list[str]:
        return sorted({label for file in self.files for label in file.labels})

    def split(self) -> Split:
        """The failures' own sources, for a replay without a data set."""
        return Split(self.files[0].title, "all", "replay", list(self._sources_beyond([], 0)))

    def completing(self, examples: Sequence[Example], rows: int) -> Sequence[Example]:
        """The examples, with the saved label where they have none, and then each saved source that
        is not among them. Those are numbered on from the data's `rows`."""
        if not self.files:
            return examples
        labelled = (
            replace(one, label=found[0].label)
            if not one.label and (found := self.saved_for(one.text))
            else one
            for one in examples
        )
        return spooled(chain(labelled, self._sources_beyond(examples, rows)))

    def _sources_beyond(self, examples: Iterable[Example], first_id: int) -> Iterator[Example]:
        found = {failure for example in examples for failure in self.saved_for(example.text)}
        rows = dict.fromkeys((it.source, it.label) for it in self._failures() if it not in found)
        yield from (Example(at, *row) for at, row in enumerate(rows, first_id))

    def paraphrase(self, pipeline: Pipeline, texts: Sequence[str]) -> list[list[Paraphrase]]:
        groups = []
        for text, made in zip(texts, pipeline(texts), strict=True):
            saved = {
                one.paraphrase: Paraphrase(
                    one.paraphrase, one.template, "file", sentence_bleu(text, one.paraphrase)
                )
                for one in self.saved_for(text)
            }
            groups.append([*saved.values(), *(one for one in made if one.text not in saved)])
        return groups

    def check(self, check: ValidityCheck, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        known = {
            (source, one.paraphrase): Verdict(bool(one.verified), one.reason)
            for source in {source for source, _ in pairs}
            for one in self.saved_for(source)
            if one.verified is not None
        }
        new = [pair for pair in pairs if pair not in known]
        known.update(zip(new, check.check(new) if new else [], strict=True))
        return [known[pair] for pair in pairs]

    def counts(self, outcomes: Iterable[Outcome]) -> dict[str, int]:
        """Of the examples with a saved failure: how many were tried again, how many with a
        verified one could not be since the model now gets the source wrong, and how many others
        with a verified one were missed, as through an error."""
        replayed, misclassified = set(), 0
        untried = {failure for failure in self._failures() if failure.verified}
        for outcome in outcomes:
            if outcome.is_scored and (found := self.saved_for(outcome.text)):
                untried.difference_update(found)
                if outcome.is_correct:
                    replayed.add(source_key(outcome.text))
                else:
                    misclassified += any(failure.verified for failure in found)
        return {
            "saved": len({source_key(one.source) for one in self._failures()}),
            "replayed": len(replayed),
            "misclassified": misclassified,
            "missed": len({source_key(one.source) for one in untried}),
            "alone": self.is_alone,
        }

    def _failures(self) -> list[SavedFailure]:
        return [failure for file in self.files for failure in file.failures]

    def saved_for(self, text: str) -> list[SavedFailure]:
        return [failure for file in self.files for failure in file.saved_for(text)]
