"""Keeping a data set's text and the author's folders out of reports that get committed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from advsup.report.details import attacks_among, run_section
from advsup.report.evaluations import evaluation_section
from advsup.report.overview import overview
from advsup.report.tables import Section
from advsup.runs.folder import Run

# The folders of an absolute path. A URL's `//` and a hub name such as `org/model` are not one.
_FOLDERS = re.compile(
    r"""(?<![^\s:|,=('"])(?:/(?!/)|[A-Za-z]:\\)(?=\S)(?:(?:(?![,;] |[ ,]/)[^/\\|:'"])+[/\\])*"""
)
# Why an example was skipped, or the model's error, may quote the example.
_CAUSE = re.compile(r"(The first is id \d+):.*", re.DOTALL)


def without_paths(text: str) -> str:
    """Each absolute path is cut down to its last name."""
    return _FOLDERS.sub("", text)


def without_examples(warnings: Sequence[str]) -> list[str]:
    return [_CAUSE.sub(r"\1.", warning) for warning in warnings]


def shared_sections(runs: Sequence[Run]) -> Iterator[Section]:
    """The overview, each attack under its row's number, and then the evaluations."""
    if attacks := attacks_among(runs):
        yield overview(attacks)
    for position, run in enumerate(attacks, 1):
        section = run_section(run)
        yield replace(
            section,
            title=f"Run {position}: {section.title}",
            warnings=[f"Warning: {one}" for one in without_examples(section.warnings)],
        )
    if evaluations := evaluation_section(runs):
        yield evaluations
