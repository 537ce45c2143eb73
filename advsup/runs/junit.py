"""A run as JUnit XML, which CI services show as tests."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from advsup.data.spool import spooled
from advsup.errors import AdvsupError
from advsup.runs.failures import describe_failure
from advsup.runs.gate import Gate
from advsup.runs.lines import write_lines
from advsup.runs.records import Outcome
from advsup.text.printable import printable

_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>'
_OPENING = f'{_DECLARATION}\n<testsuites name="advsup"'
_NOT_XML = re.compile("[\ufffe\uffff]")
_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
_NOT_ATTACKED = {
    "misclassified": "The model is wrong on the source.",
    "no_paraphrase": "The source has no paraphrase.",
}


def junit_path(junit: str | Path, out: str | Path | None = None) -> Path:
    """Refuses a path that holds anything but an earlier report of ours."""
    path = Path(junit).expanduser().resolve()
    folder = Path(out).expanduser().resolve() if out else None
    if folder and (
        folder.is_relative_to(path) or (path.parent == folder and path.suffix != ".xml")
    ):
        raise AdvsupError(f"--junit {junit} would be in the way of the run. Name an .xml file.")
    if not next(parent for parent in path.parents if parent.exists()).is_dir():
        raise AdvsupError(f"--junit {junit} is under a file, not a folder. Choose another path.")
    if path.exists() and not (path.is_file() and _is_replaceable(path)):
        raise AdvsupError(
            f"{junit} exists, and is not a JUnit file that advsup wrote. Choose another --junit."
        )
    return path


def _is_replaceable(path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(len(_OPENING)) in (_OPENING, "")


def write_junit(
    junit: str | Path, name: str, outcomes: Iterable[Outcome], gate: Gate | None
) -> None:
    """A test for the gate and one for each example. What a gate tolerates is not marked failed,
    or the CI service would fail a build that the exit status passes."""
    tags: Counter[str] = Counter()

    def spelled(case: Element) -> str:
        tags.update(element.tag for element in case.iter())
        ElementTree.indent(case, level=2)
        return f"    {ElementTree.tostring(case, encoding='unicode')}"

    # The counts come first in the file, so the cases wait on disk.
    cases = spooled(map(spelled, _cases(outcomes, gate)))
    counts = {key: str(tags[tag]) for key, tag in _COUNTED.items()}
    opening = [
        _start_tag("testsuites", "advsup", counts),
        f"  {_start_tag('testsuite', name, counts)}",
    ]
    path = junit_path(junit)  # again: the run may have taken hours
    path.parent.mkdir(parents=True, exist_ok=True)
    write_lines(path, chain([_DECLARATION], opening, cases, ["  </testsuite>", "</testsuites>"]))


def _start_tag(tag: str, name: str, counts: dict[str, str]) -> str:
    element = Element(tag, {"name": _plain(name)} | counts)
    return ElementTree.tostring(element, encoding="unicode").removesuffix(" />") + ">"


def _cases(outcomes: Iterable[Outcome], gate: Gate | None) -> Iterator[Element]:
    if gate:
        title = f"Verified Failure is at most {gate['fail_above']:g}%"
        case = Element("testcase", classname="advsup.gate", name=title)
        if reasons := gate["reasons"]:
            SubElement(case, "failure", message=" ".join(reasons)).text = "\n".join(reasons)
        yield case
    for outcome in outcomes:
        title = _plain(f"id {outcome.id}: {' '.join(outcome.text.split())[:100]}")
        case = Element("testcase", classname="advsup.examples", name=title)
        _describe(case, outcome, is_tolerated=bool(gate and gate["passed"]))
        yield case


def _describe(case: Element, outcome: Outcome, is_tolerated: bool) -> None:
    if flips := outcome.verified_flips:
        tag, details = "failure", _NOT_XML.sub("\ufffd", describe_failure(outcome))
        message = f"{outcome.prediction} became {flips[0].prediction}: {flips[0].text[:300]}"
    elif outcome.status == "error":
        tag, message = "error", str(outcome.reason)
        details = _plain(message)
    else:
        if reason := outcome.reason or _NOT_ATTACKED.get(outcome.status):
            SubElement(case, "skipped", message=_plain(reason))
        return
    if is_tolerated:
        SubElement(case, "system-out").text = details
    else:
        SubElement(case, tag, message=_plain(message)).text = details


def _plain(text: str) -> str:
    """XML cannot hold most control characters, even escaped."""
    return _NOT_XML.sub("\ufffd", printable(text))
