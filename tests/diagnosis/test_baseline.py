import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import advsup
from advsup.errors import AdvsupError

MODEL = """
from pathlib import Path
Path("loaded").touch()
def predict(texts):
    return ["ask" if ("?" in t) != any(one in t for one in {0!r}) else "stop" for t in texts]
"""


def saved(name, *phrases):
    Path(name).write_text(MODEL.format(phrases))
    return f"{name}:predict"


def worse(run):
    return [run.summary["baseline"][key] for key in ("now_misclassified", "new", "shared")]


def tonight(texts):
    return [[text.replace("today", "tonight")] for text in texts]


@pytest.mark.parametrize("budget", [None, 10])
@pytest.mark.parametrize("flaws", [(), ("card this morning", "old seat today")])
def test_the_same_model_passes(attack, flawed, budget, flaws):
    first = attack(flawed(*flaws), budget=budget)
    second = attack(flawed(*flaws), budget=budget, baseline=first)
    assert second.passed and worse(second) == [[], [], []]
    assert second.metrics == first.metrics


def test_what_got_worse_counts_against_the_limit(attack, flawed):
    first = attack(flawed("card this morning"))
    model = flawed("card this morning", "new fare this morning?", "old seat today.")
    second = attack(model, baseline=first.folder, junit="junit.xml")
    assert not second.passed and worse(second) == [[23], [2], []]
    assert "was not asked" in second.summary["gate"]["reasons"][0]
    cases = ElementTree.parse("junit.xml").iter("testcase")
    failed = [one.get("name")[:5] for one in cases if one.find("failure") is not None]
    assert failed == ["At mo", "id 2:", "id 23"]
    assert [attack(model, baseline=first, fail_above=it).passed for it in (8.3, 8.4)] == [
        False,
        True,
    ]


def test_the_baselines_failures_are_tried_again(attack, flawed):
    first = attack(flawed("card tonight"), paraphraser=tonight)
    second = attack(flawed("card tonight"), baseline=first)
    assert second.metrics["verified_failure"]["count"] == 4


def test_a_failure_that_the_baseline_has_too_is_not_new(attack):
    first = attack(saved("old.py", "card tonight"))
    second = attack(
        saved("new.py", "card tonight", "new fare tonight?"), paraphraser=tonight, baseline=first
    )
    assert worse(second) == [[], [2], [0, 1, 12, 13]]
    assert "was asked" in second.summary["gate"]["reasons"][0]


def test_a_model_that_was_written_over_is_not_taken_for_the_baseline(attack, flawed):
    first = attack(saved("model.py"))
    second = attack(saved("model.py", "card this morning"), baseline=first)
    assert worse(second)[1:] == [[0, 1, 12, 13], []]
    assert "changed" in second.summary["baseline"]["why_not_asked"]


def test_a_file_that_loads_other_weights_does_not_excuse_itself(attack):
    Path("model.py").write_text(MODEL.replace("{0!r}", "Path('weights').read_text().split()"))
    Path("weights").write_text("")
    first = attack("model.py:predict")
    Path("weights").write_text("morning")
    assert not attack("model.py:predict", baseline=first).passed


def test_a_folder_from_elsewhere_runs_no_code(attack, flawed):
    first = attack(saved("old.py"))
    shutil.copy("old.py", first.folder / "other.py")
    first.summary["model_source"]["model"] = f"{first.folder.resolve()}/other.py:predict"
    (first.folder / "summary.json").write_text(json.dumps(first.summary))
    Path("loaded").unlink()
    assert not attack(flawed("morning"), baseline=first).passed
    assert not Path("loaded").exists()


def test_the_baselines_model_may_be_named_and_must_be_that_one(attack, flawed):
    model = flawed("card tonight")
    options = {"paraphraser": tonight, "baseline": attack(model)}
    assert attack(model, baseline_model=model, **options).passed
    with pytest.raises(AdvsupError, match="does not give the answers"):
        attack(model, baseline_model=flawed("new"), **options)


def test_without_labels_a_changed_answer_is_worse(attack, flawed, rows):
    texts = [text for text, _ in rows]
    first = attack(flawed("morning?"), texts)
    assert attack(flawed("morning?"), texts, baseline=first).passed
    assert worse(attack(flawed("morning?", "new card"), texts, baseline=first))[0] == [0, 12]


def test_a_baseline_of_few_of_the_rows_is_no_evidence(attack, flawed, rows):
    run = attack(flawed(), baseline=attack(flawed(), rows[::4]))
    assert run.summary["gate"]["reasons"] == [
        "The baseline has 25% (6 of 24) of the scored rows, under 70%."
    ]
    with pytest.raises(AdvsupError, match="none of these examples"):
        attack(flawed(), rows[1::4], baseline=attack(flawed(), rows[::4]))


def test_a_failure_that_is_not_real_hides_no_new_one(attack, flawed):
    first = attack(flawed("card this morning"))
    Path("marks.csv").write_text('cause,verdict\n"adds ""morning""",not real\n')
    second = attack(
        flawed("card this morning", "latest card now?"), baseline=first, verdicts="marks.csv"
    )
    assert worse(second)[1] == [0]


def test_a_python_file_is_not_asked_about_an_object_that_it_may_load(attack, flawed):
    first = attack(saved("old.py", "card tonight"))
    assert not attack(flawed("card tonight"), paraphraser=tonight, baseline=first).passed


def test_a_comparison_agrees_with_the_gate_on_what_is_new(attack):
    first = attack(saved("old.py", "card tonight"))
    second = attack(saved("new.py", "card tonight"), paraphraser=tonight, baseline=first)
    found = json.loads(advsup.compare(first, second, "json"))
    assert second.passed and (found["new"], found["remaining"]) == ([], [0, 1, 12, 13])
