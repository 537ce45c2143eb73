"""Trying the failures of earlier runs on another model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from advsup.data.examples import Example, Split
from advsup.paraphrase.bleu import Paraphrase, sentence_bleu
from advsup.paraphrase.from_file import FileParaphraser, source_key
from advsup.paraphrase.pipeline import Pipeline, load_paraphrasers
from advsup.paraphrase.protocol import Paraphraser
from advsup.paraphrase.saved_failures import SavedFailure
from advsup.runs.records import Outcome
from advsup.validity.check import ValidityCheck, Verdict


def names_a_replay(paraphraser: str) -> bool:
    """Whether `--paraphraser` names the failures of a run. It loads no model."""
    files = [name for name in map(str.strip, paraphraser.split(",")) if name.startswith("file:")]
    return bool(files and Replay.among(load_paraphrasers(",".join(files))).files)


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
        rows = dict.fromkeys((one.source, one.label) for one in self._failures())
        examples = [Example(at, *row) for at, row in enumerate(rows)]
        return Split(self.files[0].title, "all", "replay", examples)

    def paraphrase(self, pipeline: Pipeline, texts: Sequence[str]) -> list[list[Paraphrase]]:
        groups = []
        for text, made in zip(texts, pipeline(texts), strict=True):
            saved = {
                one.paraphrase: Paraphrase(
                    one.paraphrase, one.template, "file", sentence_bleu(text, one.paraphrase)
                )
                for one in self._saved_for(text)
            }
            groups.append([*saved.values(), *(one for one in made if one.text not in saved)])
        return groups

    def check(self, check: ValidityCheck, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        known = {
            (source, one.paraphrase): Verdict(bool(one.verified), one.reason)
            for source in {source for source, _ in pairs}
            for one in self._saved_for(source)
            if one.verified is not None
        }
        new = [pair for pair in pairs if pair not in known]
        known.update(zip(new, check.check(new) if new else [], strict=True))
        return [known[pair] for pair in pairs]

    def counts(self, outcomes: Iterable[Outcome]) -> dict[str, int]:
        """Of the examples with a saved failure: how many were tried again, and how many of those
        with a verified one could not be, because the model now gets the source wrong."""
        replayed, misclassified = set(), 0
        for outcome in outcomes:
            if found := self._saved_for(outcome.text):
                if outcome.is_correct:
                    replayed.add(source_key(outcome.text))
                elif outcome.status == "misclassified":
                    misclassified += any(failure.verified for failure in found)
        return {
            "saved": len({source_key(one.source) for one in self._failures()}),
            "replayed": len(replayed),
            "misclassified": misclassified,
            "alone": self.is_alone,
        }

    def _failures(self) -> list[SavedFailure]:
        return [failure for file in self.files for failure in file.failures]

    def _saved_for(self, text: str) -> list[SavedFailure]:
        return [failure for file in self.files for failure in file.saved_for(text)]
