import pytest

from advsup.paraphrase.candidate import Candidate
from advsup.runs.metrics import (
    attack_counts,
    attack_metrics,
    attack_warnings,
    rate,
    template_metrics,
)
from advsup.runs.records import Outcome


def tried(template, prediction, verified=None, judge=None):
    answer = {"prediction": prediction, "flipped": verified is not None, "verified": verified}
    return Candidate("text", template, judge=judge, **answer)


def row(status, *attempts, label="good", prediction="good", **more):
    return Outcome(0, "text", label, prediction, status, list(attempts), **more)


OUTCOMES = [
    row("failed", tried("A", "bad", True, "good"), tried("B", "bad", False, "bad"), judge="good"),
    row("failed", tried("A", "bad", False, "bad"), tried("B", "good"), judge="bad"),
    row("survived", tried("A", "good")),
    row("no_paraphrase"),
    row("misclassified", label="bad"),
    row("skipped", prediction=None, reason="no words"),
    row("error", prediction=None, reason="KeyError"),
]


def fraction(found):
    return found["count"], found["total"]


def test_a_rate_has_wilsons_interval():
    assert rate([1] * 2 + [0] * 8) == {
        "value": 20.0,
        "low": 5.67,
        "high": 50.98,
        "count": 2,
        "total": 10,
    }
    assert (rate([0] * 10)["low"], rate([1] * 10)["high"]) == (0, 100)


def test_the_definitions():
    assert {name: fraction(found) for name, found in attack_metrics(OUTCOMES).items()} == {
        "accuracy": (4, 5),
        "coverage": (3, 4),
        "failure": (2, 5),
        "verified_failure": (1, 5),
        "valid": (1, 3),
        "verified_valid": (1, 1),
        "valid_ceiling": (1, 1),
    }


def test_a_rate_with_no_denominator_is_undefined():
    assert {found["value"] for found in attack_metrics([]).values()} == {None}
    none_right = attack_metrics([row("misclassified", label="bad")])
    assert (none_right["failure"]["value"], none_right["coverage"]["value"]) == (0, None)


def test_each_template_is_scored_as_if_it_were_the_only_one():
    found = [
        (
            one["template"],
            one["paraphrases"],
            one["failure"]["value"],
            one["verified_failure"]["value"],
        )
        for one in template_metrics(OUTCOMES, ["C", "A", "B"])
    ]
    assert found == [("C", 0, 0, 0), ("A", 3, 40, 20), ("B", 2, 20, 0)]


def test_counts():
    expected = {"total": 7, "skipped": 1, "errors": 1, "queries": 11, "paraphrases": 5}
    assert attack_counts(OUTCOMES).items() >= expected.items()


SOUND = row("survived", tried("A", "good"))
SOUND_BAD = row("survived", tried("A", "bad"), label="bad", prediction="bad")
SWAPPED = [row("misclassified", label="bad"), row("misclassified", prediction="bad")]


@pytest.mark.parametrize(
    ("outcomes", "expected"),
    [
        ([SOUND, SOUND_BAD], []),
        ([SOUND, row("misclassified", label="bad")], ["one class"]),
        (SWAPPED * 5, ["--label-map"]),
        ([SOUND_BAD, *[row("no_paraphrase")] * 5], ["Coverage"]),
        (OUTCOMES, ["no words", "KeyError"]),
    ],
)
def test_warnings(outcomes, expected):
    warnings = attack_warnings(outcomes)
    assert len(warnings) == len(expected)
    assert all(part in warning for part, warning in zip(expected, warnings, strict=True))
