"""`advsup report`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from advsup.access import PUBLIC, Access
from advsup.errors import AdvsupError
from advsup.files import Output
from advsup.reporting.checksum import is_report, with_checksum
from advsup.reporting.json_data import as_json
from advsup.reporting.latex import as_latex
from advsup.reporting.markdown import as_markdown
from advsup.reporting.page import as_html
from advsup.reporting.selection import Folders, select_runs
from advsup.reporting.sharing import without_texts
from advsup.reporting.terminal import as_text
from advsup.runs.folder import BEFORE_FILE, EXAMPLES_FILE, RATINGS_FILE, SUMMARY_FILE, Run
from advsup.runs.marks import MARKS_FILE

_FORMATS: dict[str, Callable[[Sequence[Run]], str]] = {
    "table": as_text,
    "markdown": as_markdown,
    "latex": as_latex,
    "json": as_json,
    "html": as_html,
}
_WITH_TEXTS = ("table", "html")
_RUN_FILES = (
    SUMMARY_FILE,
    EXAMPLES_FILE,
    BEFORE_FILE,
    RATINGS_FILE,
    "failures.jsonl",
    MARKS_FILE,
    "settings.json",
)


def report(dirs: Folders = None, format: str = "table", *, out: str | Path | None = None) -> str:
    """Report Valid, Acc and Failure of attack and augment runs, and the scores of evaluate runs.

    With no `dirs`, the latest runs under `runs/`. `format` is table, markdown, latex, json or
    html. The report is returned, and also written to the file `out` if that is given.
    """
    return make_report(dirs, format, out)[0]


def make_report(dirs: Folders, format: str, out: str | Path | None) -> tuple[str, Path | None]:
    """Give the report, and the file that it was saved in."""
    if format not in _FORMATS:
        raise AdvsupError(f"Unknown format {format!r}. Choose one of: {', '.join(_FORMATS)}.")
    output, runs = report_output(out), select_runs(dirs)
    if format in _WITH_TEXTS:
        access = Access.of(*(run.folder / EXAMPLES_FILE for run in runs))
    else:
        runs, access = list(map(without_texts, runs)), PUBLIC
    return deliver(_FORMATS[format](runs), format, output, access)


def deliver(
    text: str, format: str, output: Output | None, access: Access
) -> tuple[str, Path | None]:
    """Mark a report as ours, and save it if it has a file."""
    if output or format != "table":  # the mark would be noise in a terminal
        text = with_checksum(text, format)
    if not output:
        return text, None
    return text, output.write(lambda scratch: scratch.write_text(text, encoding="utf-8"), access)


def report_output(out: str | Path | None) -> Output | None:
    """Refuse to write over a run's file, even one that is empty or not written yet."""
    if not out:
        return None
    path = Path(out).expanduser()
    target = path.resolve()
    if target.name in _RUN_FILES and target.with_name(EXAMPLES_FILE).exists():
        raise AdvsupError(f"{path} is a file of the run in that folder. Choose another --out.")
    return Output(path, "--out", is_report)
