"""A report as one HTML page that needs no other file."""

import hashlib
import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from advsup.reporting.answer import MAIN_CAUSES, Explained, headline, next_step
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
from advsup.reporting.overview import overview, run_labels, shows_published
from advsup.reporting.pattern_tables import pattern_tables
from advsup.reporting.tables import Section
from advsup.runs.folder import BEFORE_FILE, Run
from advsup.runs.marks import Marks
from advsup.text.printable import printable
from advsup.version import __version__

_TEMPLATES = Path(__file__).with_name("templates")
_ALL_BUT_LAYOUT = re.compile(r"[^\n\t]+")
_FAILURES_AT_ONCE = 20


@dataclass(frozen=True)
class _Group:
    """Failures that the page can show apart from the others."""

    name: str
    failures: Sequence[Failure]
    is_checked: bool


def as_html(runs: Sequence[Run]) -> str:
    attacks, answers, groups = attacks_among(runs), [], []
    for label, run in zip(run_labels(attacks), attacks, strict=True):
        with reading(run):
            outcomes, section = Explained(run), run_section(run)
            found = {label: outcomes}
            if is_augment(run):
                found = {
                    f"{label}: after": outcomes,
                    f"{label}: before": Explained(run, BEFORE_FILE),
                }
            groups += [
                _Group(name, list_failures(it), is_checked(run)) for name, it in found.items()
            ]
            answers.append(
                {
                    "label": label,
                    "headline": headline(run),
                    "causes": outcomes.causes(),
                    "next": next_step(run, is_on_page=True),
                    "section": section,
                    "patterns": pattern_tables(run, outcomes),
                    "gate": run.summary.get("gate"),
                }
            )
    return _render(
        "report.html",
        attacks,
        groups,
        title=report_title(runs),
        run_count=len(runs),
        answers=answers,
        overview=overview(attacks) if attacks else None,
        overview_leads=shows_published(attacks),
        evaluations=evaluation_section(runs),
    )


def comparison_page(
    sentences: str, section: Section, failures: Mapping[str, Sequence[Failure]], new: Run
) -> str:
    groups = [_Group(name, found, is_checked(new)) for name, found in failures.items()]
    shown = {"title": "Two models compared", "headline": sentences, "section": section}
    return _render("comparison.html", [new], groups, **shown)


def for_notebook(run: Run) -> str:
    """A frame keeps the page's styles and script apart from the notebook's."""
    page = html.escape(as_html([run]))
    return (
        f'<iframe title="advsup report" sandbox="allow-scripts allow-downloads" srcdoc="{page}" '
        'style="width: 100%; height: 720px; border: 0"></iframe>'
    )


def _render(template: str, runs: Sequence[Run], groups: Sequence[_Group], **shown: Any) -> str:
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
    failures = [one for group in groups for one in group.failures]
    # Marks quote the exact texts, which the page shows with control characters spelled out.
    pairs = [(one.example.text, one.flip.text, one.flip.cause) for one in failures]
    data = {
        "id": hashlib.sha256(ascii(pairs).encode()).hexdigest()[:16],
        "step": _FAILURES_AT_ONCE,
        "pairs": pairs,
        "marks": [row for run in runs for row in Marks.of_run(run.folder).rows],
    }
    return environment.get_template(template).render(
        groups=groups, data=data, main_causes=MAIN_CAUSES, version=__version__, **shown
    )


def _visible(value: object) -> object:
    """Control characters are spelled out, but for line breaks and tabs, which a page can show."""
    # A subclass of str is a macro's finished markup.
    if type(value) is not str:
        return value
    return _ALL_BUT_LAYOUT.sub(lambda match: printable(match[0]), value)
