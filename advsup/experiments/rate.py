"""`advsup rate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from advsup.data.examples import sample
from advsup.errors import AdvsupError
from advsup.experiments.ratings import store_ratings, summarise_ratings
from advsup.progress import notify
from advsup.runs.folder import Run
from advsup.runs.records import Attempt, Outcome
from advsup.validity.sheet import COLUMNS, Sheet, Texts, as_shown
from advsup.validity.sheet_answers import FilledSheet
from advsup.validity.sheet_key import Item, SheetKey


def rate(
    dirs: Run | str | Path | Sequence[Run | str | Path],
    *,
    sheet: str | Path | Sequence[str | Path] | None = None,
    scale: str | None = None,
    limit: int = 100,
    seed: int = 0,
    out: str | Path | None = None,
) -> Path | dict[Path, dict[str, Any]]:
    """Write a blind sheet of the runs' adversarial paraphrases, or read filled copies back.

    The arguments are the options of `advsup rate`. Without `sheet`, returns the new sheet's
    path. With it, one file for each rater, returns what each folder's `ratings.json` now holds.
    """
    if scale is not None and scale not in COLUMNS:
        raise AdvsupError(f"Unknown --scale {scale!r}. Choose label or quality.")
    folders = [one.folder if isinstance(one, Run) else Path(one) for one in _as_list(dirs)]
    if not folders:
        raise AdvsupError("There is no run to rate. Give the folder of an attack or augment run.")
    runs = [Run.read(folder) for folder in {one.resolve(): one for one in folders}.values()]
    if not sheet:
        scale = scale or "label"
        return _write_sheet(runs, scale, limit, seed, Path(out or f"{scale}-sheet.csv"))
    if out:
        raise AdvsupError("--out names a new sheet, and --sheet reads one back. Leave out one.")
    return _read_sheets(runs, [Path(one) for one in _as_list(sheet)], scale)


def _write_sheet(runs: Sequence[Run], scale: str, limit: int, seed: int, path: Path) -> Path:
    if limit < 1:
        raise AdvsupError(f"--limit is {limit}. Give 1 or more.")
    if path.suffix.lower() != ".csv":
        raise AdvsupError(f"The sheet is a CSV file, and --out is {path}. End its name in .csv.")
    samples = [
        sample([(one, flip) for one in run.examples for flip in one.flips], limit, seed)
        for run in runs
    ]
    if not any(samples):
        raise AdvsupError(
            "No paraphrase fooled the model, so there is nothing to rate. "
            "Attack more examples, or lower --threshold."
        )
    scored = [one for run in runs for one in run.examples if one.is_scored]
    labels = {label for one in scored for label in (one.label, one.prediction) if label}
    labels |= {flip.prediction for one in scored for flip in one.flips}
    # Every source goes in, not just the ceiling's: a twin would show which ones were verified.
    rows = [row for flips in samples for pair in flips for row in _rows(scale, *pair)]
    sheet = Sheet.shuffled(scale, labels, rows, seed)
    ids = {texts: row_id for row_id, texts in sheet.rows.items()}

    def item(outcome: Outcome, flip: Attempt) -> Item:
        row, source_row = (ids[as_shown(texts)] for texts in _rows(scale, outcome, flip))
        return Item(outcome.id, outcome.label, bool(flip.verified), row, source_row)

    # The keys go first: a sheet without them would waste its raters' work.
    for run, flips in zip(runs, samples, strict=True):
        SheetKey(sheet, [item(*pair) for pair in flips]).save(run.folder)
    sheet.write(path)
    notify(f"{len(sheet.rows)} rows, for {sum(map(len, samples))} adversarial paraphrases.")
    notify(f"Give each rater a copy. The answers are: {sheet.prompt}.")
    return path


def _rows(scale: str, outcome: Outcome, flip: Attempt) -> tuple[Texts, Texts]:
    """The rows that show a paraphrase and its source."""
    if scale == "quality":
        return (outcome.text, flip.text), (outcome.text, flip.text)
    return (flip.text,), (outcome.text,)


def _read_sheets(
    runs: Sequence[Run], paths: Sequence[Path], scale: str | None
) -> dict[Path, dict[str, Any]]:
    files = [FilledSheet.read(path) for path in paths]
    if len({path.resolve() for path in paths}) < len(paths):
        raise AdvsupError("One file is given twice as --sheet. Give each rater's file once.")
    if other := next((file for file in files if file.name != files[0].name), None):
        raise AdvsupError(
            f"{paths[0]} and {other.table.path} are copies of different sheets. "
            "Read back one sheet at a time, with the copies of all its raters."
        )
    keys = [SheetKey.read(run.folder, files[0].name) for run in runs]
    sheet = keys[0].sheet
    if scale not in (None, sheet.scale):
        raise AdvsupError(f"{paths[0]} is on the {sheet.scale} scale. Leave out --scale.")
    raters = [file.answers(sheet) for file in files]
    stored = {}
    for run, key in zip(runs, keys, strict=True):
        summary = summarise_ratings(key, raters)
        if summary["items"]:
            stored[run.folder] = store_ratings(run.folder, sheet.scale, summary)
        else:
            notify(f"No paraphrase of {run.folder} was rated.")
    if not stored:
        raise AdvsupError("Too few rows have answers to give a result. Fill in more of the sheet.")
    return stored


def _as_list(given: Any) -> list[Any]:
    return [given] if isinstance(given, Run | str | Path) else list(given)
