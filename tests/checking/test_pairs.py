import json
from pathlib import Path

import pandas
import pytest

import advsup
from advsup import AdvsupError
from advsup.validity.unchecked import NoCheck

ROWS = [
    ("It is good.", "It is fine.", 1),
    ("It is good.", "It is not bad.", 1),
    ("", "It is fine.", 1),
    ("It is not good.", "It is good.", 0),
    ("It is good.", "It is bad.", 0),
    ("It is good.", "", 0),
    ("It is \x1b[2Jgood.", "It is not.", None),
    ("It is good.", "It is fine.", 1),
]
ACCEPTED = [True, False, False, False, True, False, False, True]
FRAME = pandas.DataFrame(ROWS, columns=["source", "candidate", "same"])
OWN = """def same(pairs):
    print("loading")
    return [("not" in a) == ("not" in b) for a, b in pairs]
"""


@pytest.fixture(autouse=True)
def _files(_own_working_directory):
    Path("own.py").write_text(OWN)
    FRAME.to_csv("pairs.tsv", sep="\t", index=False)


def test_json_is_a_line_a_row_and_the_errors_go_to_standard_error(command):
    status, out, err = command("check", "pairs.tsv", "--check", "own.py:same", "--json")
    rows = list(map(json.loads, out.splitlines()))
    assert status == 0 and [row["accepted"] for row in rows] == ACCEPTED
    assert rows[0] == {"accepted": True, "score": 1, "reason": None}
    assert rows[2] == {"accepted": False, "score": 0, "reason": "one of the texts has no words"}
    assert "Good pairs rejected: 2 of 4 (50.0%)\nBad pairs accepted: 1 of 3 (33.3%)" in err


def test_the_summary_shows_rejections_as_text(command):
    out = command("check", "pairs.tsv", "--check", "own.py:same").out
    assert out.startswith("Accepted: 3 of 8 (37.5%)\nGood pairs rejected: 2 of 4")
    assert "Row 7: the check own.py:same did not accept it" in out
    assert "\x1b" not in out and r"\x1b[2J" in out
    assert "meaning not checked: 6 of 8" in command("check", "pairs.tsv", "--check", "none").out


@pytest.mark.parametrize(
    "pairs",
    ["pairs.tsv", FRAME, ROWS, tuple(ROWS), FRAME.to_dict("records"), FRAME.to_dict("list")],
)
def test_python_takes_a_file_a_frame_or_a_list(pairs):
    found = advsup.check(pairs, "own.py:same")
    assert [verdict.accepted for verdict in found] == ACCEPTED
    assert (found.good_rejected.count, found.bad_accepted.total) == (2, 3)


def test_no_pairs_and_two_columns():
    assert advsup.check([]) == []
    found = advsup.check(zip(["Good."], ["Fine."], strict=True), "none")
    assert (found[0].accepted, found.good_rejected.total) == (True, 0)


def test_people_may_spell_their_verdicts_in_several_ways():
    cells = ["1.00", "1E+00", " Yes", True, "0.0", "FALSE", "", "NA", float("nan")]
    found = advsup.check([("Good.", "Fine.", cell) for cell in cells], "none")
    assert (found.good_rejected.total, found.bad_accepted.total) == (4, 2)


def test_the_encoding_and_separator_can_be_given():
    Path("odd.txt").write_bytes("Source@Paraphrase\nA café.@A bar.\n".encode("cp850"))
    found = advsup.check("odd.txt", "none", encoding="cp850", separator="@")
    assert found.pairs == [("A café.", "A bar.")]


def test_the_built_in_check_is_the_default(cases):
    found = advsup.check(cases / "not_paraphrases.tsv")
    assert len(found) == 12 and not any(verdict.accepted for verdict in found)


def test_a_fault_of_ours_costs_only_its_row(monkeypatch):
    def fragile(self, pairs, sound=NoCheck.check):
        return sound(self, pairs) if ("a", "b") not in pairs else [][0]

    monkeypatch.setattr(NoCheck, "check", fragile)
    found = advsup.check([("a", "a"), ("a", "b"), ("b", "b")], "none")
    assert [verdict.accepted for verdict in found] == [True, False, True]
    assert "advsup raised IndexError" in found[1].reason


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ("absent.tsv", {}, "absent.tsv"),
        (FRAME[["source"]], {}, "no column named 'candidate'"),
        ([("a", "b", "maybe")], {}, "row 1 has 'maybe' under 'same'"),
        (["a", "b"], {}, "every item is a"),
        ("pairs.tsv", {"out": "new"}, "--out is for checking a run folder"),
        (".", {}, "holds no finished run"),
    ],
)
def test_bad_input_is_refused(pairs, options, message):
    with pytest.raises(AdvsupError, match=message):
        advsup.check(pairs, "none", **options)
