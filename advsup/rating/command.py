"""`advsup rate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from advsup.access import Access
from advsup.errors import AdvsupError
from advsup.files import Output
from advsup.progress import notify
from advsup.rating.ratings import store_ratings, summarise_following, summarise_ratings
from advsup.rating.sampling import flip_keys, output_keys
from advsup.rating.sheet import FOLLOWS
from advsup.rating.sheet_answers import FilledSheet
from advsup.rating.sheet_key import SheetKey
from advsup.runs.folder import EXAMPLES_FILE, Run


def rate(
    dirs: Run | str | Path | Sequence[Run | str | Path],
    *,
    sheet: str | Path | Sequence[str | Path] | None = None,
    scale: str | None = None,
    model_labelled: bool = False,
    limit: int = 100,
    seed: int = 0,
    out: str | Path | None = None,
) -> Path | dict[Path, dict[str, Any]]:
    """Write a blind sheet of the runs' failures or outputs, or read filled copies back.

    The arguments are the options of `advsup rate`. Without `sheet`, returns the new sheet's
    path. With it, one file for each rater, returns what each folder's `ratings.json` now holds.
    """
    if scale not in (None, "label", "quality"):
        raise AdvsupError(f"Unknown --scale {scale!r}. Choose label or quality.")
    folders = [one.folder if isinstance(one, Run) else Path(one) for one in _as_list(dirs)]
    if not folders:
        raise AdvsupError("There is no run to rate. Give the folder of a finished run.")
    runs = [Run.read(folder) for folder in {one.resolve(): one for one in folders}.values()]
    if not sheet:
        if model_labelled:
            raise AdvsupError("--model-labelled says who filled a sheet in. Give it with --sheet.")
        scale = _scale_for(runs, scale)
        return _write_sheet(
            runs, scale, limit, seed, Path(out or f"{_scale_name(scale)}-sheet.csv")
        )
    if out:
        raise AdvsupError("--out names a new sheet, and --sheet reads one back. Leave out one.")
    return _read_sheets(runs, [Path(one) for one in _as_list(sheet)], scale, model_labelled)


def _scale_for(runs: Sequence[Run], wanted: str | None) -> str:
    evaluations = [run for run in runs if run.summary["command"] == "evaluate"]
    if not evaluations:
        return wanted or "label"
    if len(evaluations) < len(runs):
        raise AdvsupError("Evaluate runs and attacks cannot share a sheet. Rate them apart.")
    if wanted == "label":
        raise AdvsupError("An evaluate run has no labels. Leave out --scale.")
    return "template"


def _scale_name(scale: str) -> str:
    """Give the scale's name in --scale and in `ratings.json`."""
    return "quality" if scale == "template" else scale


def _write_sheet(runs: Sequence[Run], scale: str, limit: int, seed: int, path: Path) -> Path:
    if limit < 1:
        raise AdvsupError(f"--limit is {limit}. Give 1 or more.")
    if path.suffix.lower() != ".csv":
        raise AdvsupError(f"The sheet is a CSV file, and --out is {path}. End its name in .csv.")
    keys = (
        output_keys(runs, limit, seed)
        if scale == "template"
        else flip_keys(runs, scale, limit, seed)
    )
    sheet, content = keys[0].sheet, keys[0].sheet.as_csv()
    try:
        output = Output(path, "--out", lambda found: found.read_bytes() == content)
    except AdvsupError as error:
        advice = f" It may hold answers: read them with --sheet {path}."
        raise AdvsupError(f"{error}{advice * path.expanduser().is_file()}") from None
    access = Access.of(*(run.folder / EXAMPLES_FILE for run in runs))
    # The keys go first: a sheet without them would waste its raters' work.
    for run, key in zip(runs, keys, strict=True):
        key.save(run.folder, access)
    path = output.write(lambda scratch: scratch.write_bytes(content), access)
    what = "outputs" if sheet.scale == "template" else "adversarial paraphrases"
    notify(f"{len(sheet.rows)} rows, for {sum(len(key.items) for key in keys)} {what}.")
    notify(f"Give each rater a copy. The answers are: {sheet.prompt}.")
    return path


def _read_sheets(
    runs: Sequence[Run], paths: Sequence[Path], scale: str | None, model_labelled: bool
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
    if scale not in (None, _scale_name(sheet.scale)):
        raise AdvsupError(
            f"{paths[0]} is on the {_scale_name(sheet.scale)} scale. Leave out --scale."
        )
    raters = [file.answers(sheet) for file in files]
    following = [file.answers(sheet, FOLLOWS) for file in files if FOLLOWS in sheet.questions]
    stored = {}
    for run, key in zip(runs, keys, strict=True):
        summary = summarise_ratings(key, raters) | {"model_labelled": model_labelled}
        if following:
            summary |= summarise_following(key, raters, following)
        if summary["items"]:
            stored[run.folder] = store_ratings(run.folder, _scale_name(sheet.scale), summary)
        else:
            notify(f"No paraphrase of {run.folder} was rated.")
    if not stored:
        raise AdvsupError("Too few rows have answers to give a result. Fill in more of the sheet.")
    return stored


def _as_list(given: Any) -> list[Any]:
    return [given] if isinstance(given, Run | str | Path) else list(given)
