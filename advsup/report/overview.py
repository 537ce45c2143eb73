"""The paper's Table 5, with a row for each run."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from advsup.report.attack_tables import attacked_split
from advsup.report.details import is_augment, reading, short_name
from advsup.report.ratings import read_ratings
from advsup.report.tables import (
    Cell,
    Section,
    StoredRate,
    Table,
    columns,
    mean_cell,
    number,
)
from advsup.runs.folder import Run
from advsup.runs.writer import SIGNATURE_KEYS

# Valid, then Acc and Failure without augmentation, then with it.
PUBLISHED = {"SUP": (68.0, 84.6, 28.0, 83.3, 25.0), "SCPN": (72.2, 84.6, 29.2, 83.3, 21.3)}
PUBLISHED_NOTE = (
    "Published rows (SST dev, 10 templates, threshold 0.5) differ from runs: Valid by people, "
    "the CoreNLP parser, 2.1M training sentences for SUP, and a GloVe victim."
)
_NOT_MEASURED = Cell("-")
_COLUMNS = [
    *columns("Run", "Valid"),
    *columns("Acc", "Failure", "Verified", group="No augmentation"),
    *columns("Acc", "Failure", "Verified", group="With augmentation"),
]


def run_label(position: int, run: Run) -> str:
    settings = run.summary["settings"]
    kind = f"augment {settings['method']}" if is_augment(run) else "attack"
    return f"{position}. {short_name(settings['paraphraser'])}, {kind}"


def stages(run: Run) -> list[dict[str, Any]]:
    """The metrics without augmentation and, if the run has them, with it."""
    return [run.metrics["before"], run.metrics["after"]] if is_augment(run) else [run.metrics]


def shows_published(runs: Sequence[Run]) -> bool:
    return any(run.summary["settings"]["dataset"] == "sst" for run in runs)


def differences(run: Run, reference: Run) -> dict[str, tuple[Any, Any]]:
    """The settings that keep the two runs' rates from comparing, with the value in each."""
    ours, theirs = run.summary["settings"], reference.summary["settings"]
    pairs = {key: (ours.get(key), theirs.get(key)) for key in SIGNATURE_KEYS}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def overview(runs: Sequence[Run]) -> Section:
    rows, flags = [], []
    notes: dict[str, list[int]] = defaultdict(list)
    signatures: dict[str, list[int]] = defaultdict(list)
    for position, run in enumerate(runs, 1):
        with reading(run):
            differing = differences(run, runs[0])
            valid, valid_note = _valid(run)
            name = Cell(run_label(position, run) + (" (!)" if differing else ""))
            figures = [cell for metrics in stages(run) for cell in _figures(metrics)]
            rows.append([name, mean_cell(valid), *figures, *[_NOT_MEASURED] * (6 - len(figures))])
            notes[valid_note].append(position)
            if not stages(run)[0].get("test_accuracy"):
                split = attacked_split(run.summary["settings"])
                notes[f"Acc is accuracy on the {split}, not on a whole test split"].append(position)
            signatures[run.summary["signature"]].append(position)
        if differing:
            causes = (f"{key} is {one}, not {other}" for key, (one, other) in differing.items())
            flags.append(f"(!) Run {position} does not compare with run 1: {'; '.join(causes)}.")

    legend = "Percentages. Verified: Failure counting only paraphrases that pass the check."
    if any(cell.aside for row in rows for cell in row):
        legend += " ± is the standard deviation over seeds."
    lines = [legend, *(f"{_runs(at).capitalize()}: {note}." for note, at in notes.items())]
    if shows_published(runs):
        rows += [_published_row(name, *figures) for name, figures in PUBLISHED.items()]
        lines.append(PUBLISHED_NOTE)
    captions = {f"Signature of {_runs(at)}": text for text, at in signatures.items()}
    return Section("Overview", [Table("", _COLUMNS, rows, lines)], captions, flags)


def _valid(run: Run) -> tuple[StoredRate, str]:
    if rated := read_ratings(run).get("label"):
        return rated["valid"], "Valid is rated by people"
    if run.summary["settings"].get("judge", "none") == "none":
        return None, "Valid is undefined, as no judge was used"
    valid = stages(run)[0].get("valid")
    return valid, f"Valid is model-estimated; the judge saw {(valid or {}).get('total') or 0:,}"


def _figures(metrics: dict[str, Any]) -> list[Cell]:
    accuracy = metrics.get("test_accuracy") or metrics["accuracy"]
    return [
        mean_cell(accuracy),
        mean_cell(metrics["failure"]),
        mean_cell(metrics["verified_failure"]),
    ]


def _published_row(name: str, *figures: float) -> list[Cell]:
    cells = [Cell(number(figure)) for figure in figures]
    return [Cell(f"{name} (published)"), *cells[:3], _NOT_MEASURED, *cells[3:], _NOT_MEASURED]


def _runs(positions: Sequence[int]) -> str:
    return f"run{'s' if len(positions) > 1 else ''} {', '.join(map(str, positions))}"
