"""A report as one HTML page that needs no other file."""

import re
from collections.abc import Sequence
from pathlib import Path

from advsup.reporting.chart import axis_ticks, chart
from advsup.reporting.details import (
    attacks_among,
    is_augment,
    is_checked,
    reading,
    report_title,
    run_section,
)
from advsup.reporting.evaluations import evaluation_section
from advsup.reporting.failures import Failure, list_failures
from advsup.reporting.overview import overview, run_label
from advsup.reporting.tables import number
from advsup.runs.folder import BEFORE_FILE, Run, outcome_file
from advsup.text.printable import printable
from advsup.version import __version__

_TEMPLATES = Path(__file__).with_name("templates")
_ALL_BUT_LAYOUT = re.compile(r"[^\n\t]+")


def as_html(runs: Sequence[Run]) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["number"] = number
    attacks, charts = attacks_among(runs), []
    summary = overview(attacks) if attacks else None
    failures: dict[str, list[Failure]] = {}
    checked: dict[str, bool] = {}
    for position, run in enumerate(attacks, 1):
        with reading(run):
            label = run_label(position, run)
            charts.append(chart(label, run))
            failures |= (found := _failures(label, run))
            checked |= dict.fromkeys(found, is_checked(run))
    return environment.get_template("page.html").render(
        title=report_title(runs),
        run_count=len(runs),
        evaluations=evaluation_section(runs),
        overview=summary,
        sections=[run_section(run) for run in attacks],
        charts=charts,
        ticks=axis_ticks(charts) if charts else [],
        failures=failures,
        checked=checked,
        templates=sorted({one.template for group in failures.values() for one in group}),
        version=__version__,
    )


def _failures(label: str, run: Run) -> dict[str, list[Failure]]:
    """Group the failures by the model that failed, since an augment run attacked two."""
    if not is_augment(run):
        return {label: list_failures(run.each_example())}
    return {
        f"{label}: before": list_failures(outcome_file(run.folder / BEFORE_FILE)),
        f"{label}: after": list_failures(run.each_example()),
    }


def _visible(value: object) -> object:
    """Control characters are spelled out, but for line breaks and tabs, which a page can show."""
    # A subclass of str is a macro's finished markup.
    if type(value) is not str:
        return value
    return _ALL_BUT_LAYOUT.sub(lambda match: printable(match[0]), value)
