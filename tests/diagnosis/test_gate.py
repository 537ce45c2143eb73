from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup import AdvsupError
from advsup.diagnosis.gate import apply_gate
from advsup.paraphrase.candidate import Candidate
from advsup.reporting.junit import JUnitFile
from advsup.runs.records import Outcome
from advsup.runs.tally import Share

CHECKED = Share(1, 1)


def flip(text, answer, verified):
    return Candidate(text, prediction=answer, flipped=True, verified=verified)


def outcomes(**counts):
    """So many of each kind. Labels take turns, so that the model is not one of a single class."""
    made = []
    for kind in (kind for kind, count in counts.items() for _ in range(count)):
        right, wrong = ("a", "b") if len(made) % 2 else ("b", "a")
        prediction, status, tried = {
            "verified": (right, "failed", [flip("Flipped.", wrong, True)]),
            "rejected": (right, "failed", [flip("Changed.", wrong, False)]),
            "survived": (right, "survived", [Candidate("Kept.", prediction=right)]),
            "bare": (right, "no_paraphrase", []),
            "wrong": (wrong, "misclassified", []),
            "skipped": (None, "skipped", []),
            "error": (None, "error", []),
        }[kind]
        made.append(Outcome(len(made), "Source.", right, prediction, status, tried))
    return made


@pytest.mark.parametrize(
    ("counts", "limit", "reasons"),
    [
        ({"verified": 7, "rejected": 43, "wrong": 50}, 7, []),
        ({"verified": 7, "rejected": 43, "wrong": 50}, 6.99, ["Verified Failure is 7% (7 of 100)"]),
        ({"verified": 1, "survived": 29_999}, 0, ["(1 of 30,000)"]),
        ({"error": 1, "survived": 99}, 0, []),
        ({"error": 1, "survived": 98}, 100, ["errors on 1.01% (1 of 99)"]),
        ({"survived": 2, "bare": 8, "wrong": 5}, 0, []),
        ({"survived": 2, "bare": 9}, 100, ["Coverage is 18.18%"]),
        ({"wrong": 4}, 100, ["too few were right"]),
        ({"survived": 49, "wrong": 51}, 100, ["right on 49%"]),
        ({"survived": 70, "skipped": 30}, 0, []),
        ({"survived": 69, "skipped": 31}, 0, ["31 of 100 were skipped"]),
        ({"skipped": 2}, 100, ["undefined", "2 of 2 were skipped"]),
        ({"verified": 1, "bare": 9, "error": 1}, 5, ["Verified Failure", "errors", "Coverage"]),
    ],
)
def test_the_conditions_at_their_edges(counts, limit, reasons):
    gate = apply_gate(outcomes(**counts), limit, CHECKED)
    assert gate["passed"] == (not reasons)
    assert all(part in whole for part, whole in zip(reasons, gate["reasons"], strict=True))


@pytest.mark.parametrize(("accepted", "passed"), [(10, True), (9, False)])
def test_the_check_must_accept_enough_of_the_sample(accepted, passed):
    assert apply_gate(outcomes(survived=80), 0, Share(accepted, 50))["passed"] == passed


@pytest.mark.parametrize(("labels", "passed"), [("ab", False), ([None] * 2, False), ("aa", True)])
def test_a_single_class_passes_only_if_it_is_every_label(labels, passed):
    kept = [Candidate("Kept.", prediction="a")]
    rows = [
        Outcome(0, "", label, "a", *(("misclassified", []) if label == "b" else ("survived", kept)))
        for label in labels
    ]
    assert apply_gate(rows, 100, CHECKED)["passed"] == passed


@pytest.mark.parametrize(("limit", "failures", "errors"), [(None, 2, 1), (1, 3, 1), (5, 0, 0)])
def test_junit_agrees_with_the_gate(limit, failures, errors):
    rows = outcomes(verified=2, rejected=3, survived=90, bare=2, wrong=2, error=1)
    JUnitFile("new/junit.xml").write(
        "rows", rows, {"gate": apply_gate(rows, limit, CHECKED)} if limit else {}
    )
    (suite,) = root = ElementTree.parse("new/junit.xml").getroot()
    assert set(root.attrib) <= {"name", "time", "tests", "failures", "errors"}  # Jenkins' schema
    expected = {"tests": 100 + bool(limit), "failures": failures, "errors": errors, "skipped": 4}
    assert {key: int(suite.get(key)) for key in expected} == expected
    assert len(suite.findall("testcase/failure")) == failures
    assert Path("new/junit.xml").read_text().count("  Flipped.") == 2


@given(st.text(st.characters() | st.sampled_from('\0\x1b\ud83d\uffff<&]>"')))
def test_junit_is_well_formed_whatever_the_text(text):
    rows = [
        Outcome(0, text, text, text, "failed", [flip(text, f"not {text}", True)]),
        Outcome(1, text, "a", None, "error", reason=text),
        Outcome(2, text, "a", None, "skipped", reason=text),
    ]
    JUnitFile("junit.xml").write(text, rows, {})
    assert len(ElementTree.parse("junit.xml").findall("*/testcase")) == 3


@pytest.mark.parametrize(
    "path", ["pytest.xml", "pytest.xml/a.xml", ".", "a", "a/b", "a/b/summary.json"]
)
def test_junit_takes_no_other_files_place(path):
    Path("pytest.xml").write_text('<?xml version="1.0" encoding="utf-8"?>\n<testsuites/>')
    with pytest.raises(AdvsupError, match="--junit"):
        JUnitFile(path, out="a/b")
    JUnitFile("a/b/junit.xml", out="a/b")
