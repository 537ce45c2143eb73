"""The failures that a run saved, read back for a replay."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from advsup.data.tables import Table
from advsup.errors import AdvsupError, check_format
from advsup.syntax.template import Template

FAILURES_FILE = "failures.jsonl"
FAILURES_FORMAT = 1


@dataclass(frozen=True)
class SavedFailure:
    """`label` is the source's or, if it had none, the answer of the model that failed."""

    source: str
    label: str
    paraphrase: str
    template: Template | None
    verified: bool | None
    reason: str | None


def file_of_run(folder: Path) -> Path:
    if not (folder / "summary.json").is_file():
        raise AdvsupError(
            f"{folder} holds no finished run to replay. Give a folder that `advsup attack` wrote."
        )
    return folder / "examples.jsonl"


def holds_failures(table: Table) -> bool:
    names = set(table.names)
    return names >= {"status", "paraphrases"} or names >= {"format", "paraphrase", "verified"}


def read_failures(table: Table) -> tuple[list[SavedFailure], list[str]]:
    """From a run's examples.jsonl or failures.jsonl: its failures, and all its data's labels."""
    records = table.records()
    try:
        if "paraphrases" in table.names:
            labels = {record["label"] for record in records}
            records = [flip for record in records for flip in _flips(record)]
        else:
            for record in records:
                check_format(table.path, record["format"], FAILURES_FORMAT)
            labels = {label for record in records for label in record.get("labels") or ()}
        failures = list(map(_failure, records))
        labels = (labels - {None}) | {failure.label for failure in failures}
        if any(failure.verified for failure in failures):
            return sorted(failures, key=lambda one: not one.verified), sorted(labels)
    except (KeyError, TypeError, AttributeError) as error:
        raise AdvsupError(f"{table.path} is damaged ({error!r}). Restore it.") from error
    raise nothing_to_replay(table.path)


def nothing_to_replay(path: Path | str) -> AdvsupError:
    return AdvsupError(
        f"{path} holds nothing to replay, so the test could not fail. "
        "Give a run with a verified failure."
    )


def _flips(example: dict[str, Any]) -> Iterator[dict[str, Any]]:
    label = example["label"] or example["prediction"]
    for tried in example["paraphrases"]:
        if tried["prediction"] != label:
            yield tried | {"source": example["text"], "label": label, "paraphrase": tried["text"]}


def _failure(record: dict[str, Any]) -> SavedFailure:
    texts = record["source"], record["label"], record["paraphrase"]
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("a source, label or paraphrase is not a string")
    template = Template.read(record["template"]) if record.get("template") else None
    if not isinstance(verified := record["verified"], bool | None):
        raise TypeError("verified is not true, false or null")
    return SavedFailure(*texts, template, verified, record.get("reason"))
