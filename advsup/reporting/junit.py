"""A run as JUnit XML, which CI services show as tests."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from advsup.access import PUBLIC, Access
from advsup.credentials import masked
from advsup.data.spool import spooled
from advsup.diagnosis.gate import condition, worse_ids
from advsup.errors import AdvsupError
from advsup.files import Output
from advsup.runs.failures import describe_failure
from advsup.runs.folder import JUNIT_OPENING, is_junit
from advsup.runs.lines import write_lines
from advsup.runs.records import Outcome
from advsup.text.printable import printable

_DECLARATION = JUNIT_OPENING.partition("\n")[0]
_NOT_XML = re.compile("[\ufffe\uffff]")
_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error"}
_NOT_ATTACKED = {
    "misclassified": "The model is wrong on the source.",
    "no_paraphrase": "The source has no paraphrase.",
}


class JUnitFile:
    """The file of `--junit`. A run that does not finish must not leave the last one's verdict."""

    def __init__(self, junit: str | Path, out: str | Path | None = None) -> None:
        path = Path(junit).expanduser().resolve()
        folder = Path(out).expanduser().resolve() if out else None
        if folder and (
            folder.is_relative_to(path) or (path.parent == folder and path.suffix != ".xml")
        ):
            raise AdvsupError(f"--junit {junit} would be in the way of the run. Name an .xml file.")
        self._output = Output(Path(junit), "--junit", is_junit)

    def write(
        self,
        dataset: str,
        outcomes: Iterable[Outcome],
        results: Mapping[str, Any],
        access: Access = PUBLIC,
    ) -> None:
        """A test for the gate and one for each example. What a gate tolerates is not marked
        failed, or the CI service would fail a build that the exit status passes."""
        self._write(f"advsup attack on {dataset}", _cases(outcomes, results), access)

    def write_error(self, message: str, access: Access = PUBLIC) -> None:
        case = Element("testcase", classname="advsup.run", name="The run finished")
        message = _plain(masked(message))
        SubElement(case, "error", message=message).text = message
        with suppress(OSError):  # it must not hide the error that it reports
            self._write("advsup attack", [case], access)

    def _write(self, name: str, cases: Iterable[Element], access: Access) -> None:
        tags: Counter[str] = Counter()

        def spelled(case: Element) -> str:
            tags.update(element.tag for element in case.iter())
            ElementTree.indent(case, level=2)
            return f"    {ElementTree.tostring(case, encoding='unicode')}"

        # The counts come first in the file, so the cases wait on disk.
        body = spooled(map(spelled, cases))
        counts = {key: str(tags[tag]) for key, tag in _COUNTED.items()}
        opening = [
            _DECLARATION,
            _start_tag("testsuites", "advsup", counts),
            # Jenkins' schema allows the skipped ones to be counted only here.
            "  " + _start_tag("testsuite", name, counts | {"skipped": str(tags["skipped"])}),
        ]
        lines = chain(opening, body, ["  </testsuite>", "</testsuites>"])
        self._output.write(lambda scratch: write_lines(scratch, lines), access)


def withdraw_verdict(path: Path) -> None:
    """Turn an earlier JUnit file into an error, until the run that is starting has its own."""
    if is_junit(path):
        JUnitFile(path).write_error("The run did not finish. See the command's output.")


@contextmanager
def junit_file(
    junit: str | Path | None, out: str | Path | None, access: Access
) -> Iterator[JUnitFile | None]:
    """Give the file of `--junit`, if there is one. Whatever stops the block is written to it."""
    if not junit:
        yield None
        return
    file = JUnitFile(junit, out)
    withdraw_verdict(Path(junit).expanduser())  # a process that is killed gets no later chance
    try:
        yield file
    except BaseException as error:
        is_worded = isinstance(error, AdvsupError)
        file.write_error(str(error) if is_worded else f"The run stopped: {error!r}", access)
        raise


def _start_tag(tag: str, name: str, counts: dict[str, str]) -> str:
    element = Element(tag, {"name": _plain(name)} | counts)
    return ElementTree.tostring(element, encoding="unicode").removesuffix(" />") + ">"


def _cases(outcomes: Iterable[Outcome], results: Mapping[str, Any]) -> Iterator[Element]:
    gate, worse = results.get("gate"), worse_ids(results)
    if gate:
        case = Element("testcase", classname="advsup.gate", name=condition(results))
        if reasons := gate["reasons"]:
            SubElement(case, "failure", message=" ".join(reasons)).text = "\n".join(reasons)
        SubElement(case, "system-out").text = "\n".join(gate["evidence"])
        yield case
    for outcome in outcomes:
        title = _plain(f"id {outcome.id}: {' '.join(outcome.text.split())[:100]}")
        case = Element("testcase", classname="advsup.examples", name=title)
        is_worse = worse is not None and outcome.id in worse
        is_old = worse is not None and not is_worse and outcome.is_scored
        _describe(case, outcome, is_worse, is_tolerated=is_old or bool(gate and gate["passed"]))
        yield case


def _describe(case: Element, outcome: Outcome, is_worse: bool, is_tolerated: bool) -> None:
    if flips := outcome.verified_flips:
        tag, details = "failure", _NOT_XML.sub("\ufffd", describe_failure(outcome))
        message = f"{outcome.prediction} became {flips[0].prediction}: {flips[0].text[:300]}"
    elif is_worse:
        tag, message = "failure", f"The answer is now {outcome.prediction}, unlike the baseline's."
        details = _plain(message)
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
