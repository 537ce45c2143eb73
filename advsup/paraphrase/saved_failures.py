"""The failures that a run saved, as the paraphraser of a replay."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from advsup.data.grid import Table
from advsup.errors import AdvsupError, check_format, stored
from advsup.files import file_hash
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.from_file import source_key
from advsup.paraphrase.protocol import Paraphraser
from advsup.paraphrase.steps import aligned_step
from advsup.syntax.template import Template

FAILURES_FILE = "failures.jsonl"
FAILURES_FORMAT = 1


class SavedFailure(NamedTuple):
    """`label` is the source's or, if it had none, the answer of the model that failed."""

    source: str
    label: str
    flip: Candidate
    context: str | None = None
    context_first: bool | None = None


def file_of_run(path: Path) -> Path:
    """A run's folder stands for its outcomes."""
    if path.name == FAILURES_FILE and path.is_file() and not path.stat().st_size:
        raise _nothing_to_replay(path)
    if path.is_dir() and not (path / "summary.json").is_file():
        raise AdvsupError(
            f"{path} holds no finished run to replay. Give a folder that `advsup attack` wrote."
        )
    return path / "examples.jsonl" if path.is_dir() else path


def holds_failures(table: Table) -> bool:
    names = set(table.names)
    return names >= {"status", "paraphrases"} or names >= {"format", "paraphrase", "verified"}


class SavedFailures(Paraphraser):
    """Reads a run's examples.jsonl or failures.jsonl. `labels` are all those of that run's data,
    and `listed` those that its first line lists, in order."""

    keeps_damaged = True

    def __init__(self, path: Path, table: Table, title: str) -> None:
        self.title, self.name = title, f"file:{title}@{file_hash(path)}"
        read = _from_outcome if "paraphrases" in table.names else _from_line
        with stored(path, "Restore it."):
            found = [one for record in table.records() for one in read(record, path)]
            listed = ([one["label"], *(one.get("labels") or ())] for one in table.records())
            labels = {label for names in listed for label in names if label}
            self.listed = next((list(it.get("labels") or ()) for it in table.records()), [])
        if not any(one.flip.verified for one in found):
            raise _nothing_to_replay(path)
        self.labels = labels | {one.label for one in found}
        self._hold(found)

    def _hold(self, found: Iterable[SavedFailure]) -> None:
        self.failures = sorted(found, key=lambda one: not one.flip.verified)
        self._by_source: dict[str, list[SavedFailure]] = {}
        for failure in self.failures:
            self._by_source.setdefault(source_key(failure.source), []).append(failure)

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        return [
            [_again(text, one.flip, one.context) for one in self.saved_for(text)] for text in texts
        ]

    def saved_for(self, text: str) -> list[SavedFailure]:
        """Give the failures of this very text or else of one that is only spelled differently."""
        found = self._by_source.get(source_key(text), [])
        return [failure for failure in found if failure.source == text] or found


class BaselineFailures(SavedFailures):
    """The verified failures of the run that a gate compares with, of which there may be none.

    Its other flips are left out, so that the same model is searched in the same way again.
    """

    # It must not let in rows that the other paraphrasers skip.
    is_english = True

    def __init__(self, name: str, failures: Iterable[SavedFailure]) -> None:
        self.name = name
        self._hold(failures)


def _again(source: str, flip: Candidate, context: str | None) -> Candidate:
    steps = flip.steps or (aligned_step("file", source, flip.text),)
    verdict = {"verified": flip.verified, "reason": flip.reason, "context": context}
    return Candidate(flip.text, flip.template, steps, "file", replayed=True, **verdict)  # type: ignore[arg-type]


def _from_outcome(record: dict[str, Any], path: Path) -> Iterator[SavedFailure]:
    label = record["label"] or record["prediction"]
    tried = (Candidate.from_json(one, label) for one in record["paraphrases"])
    return (_sound(record["text"], label, one, record) for one in tried if one.flipped)


def _from_line(record: dict[str, Any], path: Path) -> Iterator[SavedFailure]:
    check_format(path, record["format"], FAILURES_FORMAT)
    flip = Candidate(record["paraphrase"], record.get("template") or None)
    flip.verified, flip.reason = record["verified"], record.get("reason")
    flip.gained = record.get("gained") if isinstance(record.get("gained"), list) else None
    yield _sound(record["source"], record["label"], flip, record)


def _sound(source: str, label: str, flip: Candidate, record: dict[str, Any]) -> SavedFailure:
    if not all(isinstance(text, str) for text in (source, label, flip.text, flip.template or "")):
        raise TypeError("a source, label, paraphrase or template is not a string")
    if not isinstance(flip.verified, bool | None):
        raise TypeError("verified is not true, false or null")
    if not isinstance(is_first := record.get("context_first"), bool):
        return SavedFailure(source, label, flip)
    return SavedFailure(source, label, flip, str(record["context"]), is_first)


def _nothing_to_replay(path: Path) -> AdvsupError:
    return AdvsupError(
        f"{path} holds nothing to replay, so the test could not fail. "
        "Give a run with a verified failure."
    )
