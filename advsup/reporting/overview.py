"""The paper's Table 5, with a row for each run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Literal, TypedDict

from advsup.reporting.accuracy import TEST_SPLIT, accuracy_rows, unscored_notes
from advsup.reporting.details import (
    UNCHECKED_NOTE,
    is_augment,
    is_checked,
    model_names,
    reading,
    short_name,
)
from advsup.reporting.ratings import is_model_labelled, read_ratings
from advsup.reporting.tables import Cell, Section, StoredRate, Table, mean_cell
from advsup.runs.folder import Run
from advsup.runs.writer import SIGNATURE_KEYS

# "model" is the judge's estimate; "model-labelled", a model's answers on a rating sheet.
ValidBy = Literal["people", "model-labelled", "model"] | None


class Row(TypedDict):
    """A row holds the measures of one run, `before` and `after` augmentation."""

    valid: StoredRate
    valid_by: ValidBy
    acc_on: str
    before: dict[str, StoredRate]
    after: dict[str, StoredRate]


def _published(valid: float, before: tuple[float, float], after: tuple[float, float]) -> Row:
    return Row(
        valid={"value": valid},
        valid_by="people",
        acc_on=TEST_SPLIT,
        before={"acc": {"value": before[0]}, "failure": {"value": before[1]}},
        after={"acc": {"value": after[0]}, "failure": {"value": after[1]}},
    )


_MEASURES = {"acc": "Acc", "failure": "Failure", "verified_failure": "Verified"}
_HEADINGS = ["Run", "Valid", *_MEASURES.values(), *_MEASURES.values()]
_GROUPS = [("", 2), ("No augmentation", len(_MEASURES)), ("With augmentation", len(_MEASURES))]
PUBLISHED = {
    "SUP": _published(68.0, (84.6, 28.0), (83.3, 25.0)),
    "SCPN": _published(72.2, (84.6, 29.2), (83.3, 21.3)),
}
PUBLISHED_NOTE = (
    "The published rows differ from the runs: Valid by people, the CoreNLP parser, "
    "2.1M training sentences for SUP, and a GloVe victim."
)


def overview(runs: Sequence[Run]) -> Section:
    rows, flags = [], []
    notes: dict[str, list[int]] = defaultdict(list)
    signatures: dict[str, list[int]] = defaultdict(list)
    for position, (run, label) in enumerate(zip(runs, run_labels(runs), strict=True), 1):
        with reading(run):
            row, differing = table_row(run), differences(run, runs[0])
            rows.append(_cells(label + (" (!)" if differing else ""), row))
            for note in _notes(run, row):
                notes[note].append(position)
            signatures[run.summary["signature"]].append(position)
        if differing:
            causes = (f"{key} is {one}, not {other}" for key, (one, other) in differing.items())
            flags.append(f"(!) Run {position} does not compare with run 1: {'; '.join(causes)}.")

    legend = "In percent. Verified is Failure on paraphrases that pass the validity check."
    if any(cell.aside for cells in rows for cell in cells):
        legend += " After ±: the standard deviation over seeds."
    lines = [legend, *(f"{_runs(at).capitalize()}: {note}." for note, at in notes.items())]
    if shows_published(runs):
        rows += [_cells(f"{name} (published)", row) for name, row in PUBLISHED.items()]
        lines.append(PUBLISHED_NOTE)
    captions = {f"Signature of {_runs(at)}": text for text, at in signatures.items()}
    return Section("Overview", [Table("", _HEADINGS, rows, lines, _GROUPS)], captions, flags)


def table_row(run: Run) -> Row:
    settings, rated = run.summary["settings"], read_ratings(run).get("label")
    before = run.metrics["before"] if is_augment(run) else run.metrics
    accuracy, acc_on = next(iter(accuracy_rows(run).items()))

    def measures(metrics: dict[str, Any]) -> dict[str, StoredRate]:
        return {key: metrics[accuracy if key == "acc" else key] for key in _MEASURES}

    return Row(
        valid=rated["valid"] if rated else before["valid"],
        valid_by=_valid_by(rated, settings["judge"]),
        acc_on=acc_on,
        before=measures(before),
        after=measures(run.metrics["after"]) if is_augment(run) else {},
    )


def _valid_by(rated: dict[str, Any] | None, judge: str) -> ValidBy:
    if rated:
        return "model-labelled" if is_model_labelled(rated) else "people"
    return None if judge == "none" else "model"


def run_labels(runs: Sequence[Run]) -> list[str]:
    """Number the runs. Where their models differ, each is named."""
    labels, models = [], model_names(runs)
    for position, (run, model) in enumerate(zip(runs, models, strict=True), 1):
        with reading(run):
            settings = run.summary["settings"]
            parts = [model] * (len(set(models)) > 1)
            parts += [short_name(settings["paraphraser"]).replace(",", ", ")]
            parts += [settings["method"] if is_augment(run) else "attack"]
            parts += [f"budget {settings['budget']}"] if settings.get("budget") else []
            labels.append(f"{position}. {', '.join(parts)}")
    return labels


def shows_published(runs: Sequence[Run]) -> bool:
    return any(run.summary["settings"]["dataset"] == "sst" for run in runs)


def differences(run: Run, reference: Run) -> dict[str, tuple[Any, Any]]:
    """Give the settings that keep the two runs' rates from comparing, with the value in each."""
    ours, theirs = run.summary["settings"], reference.summary["settings"]
    pairs = {key: (ours.get(key), theirs.get(key)) for key in SIGNATURE_KEYS}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def _cells(name: str, row: Row) -> list[Cell]:
    figures = (
        mean_cell(stage[key]) if key in stage else Cell("-")
        for stage in (row["before"], row["after"])
        for key in _MEASURES
    )
    return [Cell(name), mean_cell(row["valid"]), *figures]


def _notes(run: Run, row: Row) -> Iterator[str]:
    if not is_checked(run):
        yield UNCHECKED_NOTE
    seen = (row["valid"] or {}).get("total") or 0
    yield {
        "people": f"Valid is rated by people, who saw {seen:,}",
        "model-labelled": f"Valid is model-labelled, on a blind sheet of {seen:,}",
        "model": f"Valid is model-estimated; the judge saw {seen:,}",
        None: "Valid is undefined, as no judge was used",
    }[row["valid_by"]]
    if row["acc_on"] != TEST_SPLIT:
        yield f"Acc is accuracy on the {row['acc_on']}, not on a whole test split"
    yield from unscored_notes(run)


def _runs(positions: Sequence[int]) -> str:
    return f"run{'s' if len(positions) > 1 else ''} {', '.join(map(str, positions))}"
