"""`advsup report`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from advsup.errors import AdvsupError
from advsup.files import write_text
from advsup.report.json_data import as_json
from advsup.report.latex import as_latex
from advsup.report.markdown import as_markdown
from advsup.report.page import as_html
from advsup.report.selection import Folders, select_runs
from advsup.report.terminal import as_text
from advsup.runs.folder import Run

_FORMATS: dict[str, Callable[[Sequence[Run]], str]] = {
    "table": as_text,
    "markdown": as_markdown,
    "latex": as_latex,
    "json": as_json,
    "html": as_html,
}


def report(dirs: Folders = None, format: str = "table", *, out: str | Path | None = None) -> str:
    """Valid, Acc and Failure of attack and augment runs, and the scores of evaluate runs.

    With no `dirs`, the latest runs under `runs/`. `format` is table, markdown, latex, json or
    html. The report is returned, and also written to the file `out` if that is given.
    """
    if format not in _FORMATS:
        raise AdvsupError(f"Unknown format {format!r}. Choose one of: {', '.join(_FORMATS)}.")
    path = Path(out).expanduser() if out else None
    if path and path.is_dir():
        raise AdvsupError(f"{path} is a folder. Give --out the name of a file.")
    text = _FORMATS[format](select_runs(dirs))
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, text)
    return text
