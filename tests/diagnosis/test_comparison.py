import json

import pytest

import advsup
from advsup.errors import AdvsupError

OLD = ("card this morning", "new fare this morning", "old seat today?")
NEW = ("new card this morning", "new ticket this morning?", "old card today.")


@pytest.fixture
def runs(attack, flawed):
    return attack(flawed(*OLD)), attack(flawed(*NEW))


def compared(*runs):
    return json.loads(advsup.compare(*runs, "json"))


def test_each_example_has_its_fate(runs):
    found = compared(*runs)
    assert (found["fixed"], found["new"], found["remaining"]) == ([1, 2, 14], [4], [0, 12])
    assert (found["now_misclassified"], found["now_right"]) == ([13], [11])
    assert found["robust_accuracy"] | {"p_value": 0} == {
        "old": 70.83, "new": 83.33, "gained": 4, "lost": 1, "p_value": 0,
    }  # fmt: skip
    assert found["robust_accuracy"]["p_value"] == 2 * (1 + 5) / 2**5


def test_the_verdict_needs_the_paired_test(runs, attack, flawed):
    assert "not clearly better or worse" in " ".join(advsup.compare(*runs).split())
    bad, good = attack(flawed("morning")), attack(flawed())
    assert "is better than" in advsup.compare(bad, good, "markdown")
    assert "is worse than" in advsup.compare(good, bad, "html")


def test_rows_are_paired_by_their_texts(runs, attack, flawed, rows):
    found = compared(runs[0], attack(flawed(*OLD), rows[:0:-1]))
    assert (found["examples"], found["fixed"], found["new"]) == (23, [], [])
    assert "1 row of the old run" in found["warnings"][0]


def test_two_versions_of_a_file_get_two_names(attack, tmp_path):
    runs = []
    for word in ("morning", "now"):
        code = f"f = lambda x: ['ask' if ('?' in t) != ({word!r} in t) else 'stop' for t in x]"
        (tmp_path / "model.py").write_text(code)
        runs.append(attack("model.py:f"))
    names = [run.summary["settings"]["model"][:17] for run in runs]
    for text in (advsup.compare(*runs, "html"), advsup.report(runs, "json")):
        assert names[0] != names[1] and all(name in text for name in names)


def test_only_the_formats_for_reading_quote_texts(runs):
    for format in ("table", "html", "markdown", "json"):
        assert ("ticket" in advsup.compare(*runs, format)) == (format in ("table", "html"))


def test_other_settings_are_flagged(runs, attack, flawed):
    assert "differ in budget" in compared(runs[0], attack(flawed(), budget=5))["warnings"][0]


def test_runs_with_nothing_in_common_are_refused(runs, attack, flawed):
    with pytest.raises(AdvsupError, match="no example in common"):
        advsup.compare(runs[0], attack(flawed(), [("Is it on?", "ask"), ("Stop it.", "stop")]))


@pytest.mark.parametrize("format", ["table", "markdown", "json", "html"])
def test_the_command_replaces_only_its_own_file(runs, command, tmp_path, format):
    arguments = ["compare", runs[0].folder, runs[1].folder, "--format", format, "--out", "result"]
    assert [command(*arguments).status for _ in range(2)] == [0, 0]
    (tmp_path / "result").write_text("my notes")
    assert command(*arguments).status == 2
    assert (tmp_path / "result").read_text() == "my notes"


def test_a_model_that_fixes_everything_by_giving_one_answer_is_flagged(runs, attack):
    found = compared(runs[0], attack(lambda texts: ["ask"] * len(texts)))
    assert found["new"] == [] and "new run: The model predicts one class" in found["warnings"][0]
