"""Keeping a data set's text and the author's folders out of reports that get committed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from advsup.credentials import masked
from advsup.reporting.details import attacks_among, reading, run_section
from advsup.reporting.evaluations import evaluation_section
from advsup.reporting.overview import overview
from advsup.reporting.tables import Section
from advsup.runs.folder import Run

# The folders of an absolute path. A URL's `//` and a hub name such as `org/model` are not one.
_FOLDERS = re.compile(
    r"""(?<![^\s:|,=('"])(?:/(?!/)|[A-Za-z]:\\)(?=\S)(?:(?:(?![,;] |[ ,]/)[^/\\|:'"])+[/\\])*"""
)
# A warning may hold the data's text in the cause after a row's id, among labels, or in quotes.
_CAUSE = re.compile(r"(\bid \d+):.*", re.DOTALL)
_LABELS = re.compile(
    r"(?<=labels of the data: )(?:.*(?=\. Their rows)|.*)|(?<=--label-map ).*=.*(?=\.$)", re.DOTALL
)
_HIDDEN = "(not shown)"
_QUOTED = re.compile(r"""(?<!\w)(['"])(?:\\.|(?!\1(?!\w)).)*+\1?""", re.DOTALL)
# A label is a name. Any other may be a text, as when the labels are a help desk's answers.
_NAME = re.compile(r"[\w.+-]{1,40}", re.ASCII)
# Named one by one, so that none which quotes the data can come along.
_SETTINGS = """dataset split source data limit paraphraser parser top_k templates threshold budget
    check judge seed version model label_map runs method mix training search_rows training_data
    keep verdicts multi_label card may_decline s_bert""".split()


def without_paths(text: str) -> str:
    """Each absolute path is cut down to its last name."""
    return _FOLDERS.sub("", text)


def without_texts(run: Run) -> Run:
    """Take out whatever the run's warnings and settings may quote of the data."""
    with reading(run):
        warnings = list(map(_without_text, run.summary.get("warnings") or []))
        settings = {key: one for key, one in run.summary["settings"].items() if key in _SETTINGS}
        if pairs := settings.get("label_map"):
            settings["label_map"] = dict(
                pair for pair in pairs.items() if all(_NAME.fullmatch(str(one)) for one in pair)
            )
    return replace(run, summary=run.summary | {"warnings": warnings, "settings": settings})


def _without_text(warning: str) -> str:
    return masked(_QUOTED.sub(_HIDDEN, _LABELS.sub(_HIDDEN, _CAUSE.sub(r"\1.", warning))))


def shared_sections(runs: Sequence[Run]) -> Iterator[Section]:
    """Give the overview, each attack under its row's number, and then the evaluations."""
    if attacks := attacks_among(runs):
        yield overview(attacks)
    for position, run in enumerate(attacks, 1):
        section = run_section(run)
        yield replace(
            section,
            title=f"Run {position}: {section.title}",
            warnings=[f"Warning: {one}" for one in section.warnings],
        )
    if evaluations := evaluation_section(runs):
        yield evaluations
