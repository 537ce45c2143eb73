"""`advsup augment` with a paraphraser that the user wrote, and how such a run resumes."""

import csv
from itertools import count
from pathlib import Path
from unittest.mock import Mock

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import advsup
from advsup.runs.folder import outcome_file
from advsup.validity.check import ValidityCheck
from advsup.validity.protocol import Verdict

ROWS = [
    {"text": f"The {noun} was {word}, but it was cheap.", "label": label}
    for noun in ("tent", "stove", "map", "lamp", "rope")
    for word, label in (("great", "good"), ("awful", "bad"))
]
OPTIONS = {"dataset": {"train": ROWS[:6], "test": ROWS[6:]}, "threshold": 0, "runs": 1}
OPTIONS |= {"method": "verified"}
IN_A_FILE = "def reword(texts):\n    return [[one.replace('but', 'although')] for one in texts]\n"


@pytest.fixture(autouse=True)
def _accept_everything(monkeypatch):
    monkeypatch.setattr(ValidityCheck, "check", lambda _, pairs: [Verdict(True)] * len(pairs))


@pytest.fixture
def model():
    texts, labels = zip(*(row.values() for row in ROWS), strict=True)
    return make_pipeline(CountVectorizer(), LinearSVC()).fit(texts, labels)


def reword(texts):
    return [[text.replace("but", "although")] for text in texts]


def sampler():
    """A paraphraser that never says the same thing twice."""
    turns = count(1)
    return lambda texts: [[one.replace("cheap", "che" + "e" * next(turns) + "p")] for one in texts]


def added(run):
    with run.data.open(newline="") as file:
        return [row["text"] for row in csv.DictReader(file) if row["advsup_source"]]


def tried(run):
    """The texts that the models before and after were asked about."""
    sides = (outcome_file(run.folder / "before.jsonl"), run.examples)
    return [[one.text for outcome in side for one in outcome.paraphrases] for side in sides]


def interrupt(monkeypatch, where, model, **options):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"advsup.retraining.{where}", Mock(side_effect=KeyboardInterrupt))
        advsup.augment(model, **options)


@pytest.mark.parametrize("budget", [None, 5])
@pytest.mark.parametrize("data_only", [False, True])
@pytest.mark.parametrize("paraphraser", [reword, "mine.py:reword"])
def test_its_paraphrases_are_added_and_attack_both_models(model, paraphraser, data_only, budget):
    Path("mine.py").write_text(IN_A_FILE)
    options = {"paraphraser": paraphraser, "data_only": data_only, "budget": budget}
    run = advsup.augment(model, **OPTIONS, **options)
    expected = [one for [one] in reword([row["text"] for row in ROWS])]
    assert added(run) == expected[:6]
    assert (run.summary["counts"]["augmented_rows"], run.summary["warnings"]) == (6, [])
    if not data_only:
        assert tried(run) == [expected[6:]] * 2
        assert "although" in run.model[0].vocabulary_


@pytest.mark.parametrize("budget", [None, 5])
@pytest.mark.parametrize("is_resumed", [False, True])
def test_both_models_meet_the_same_candidates_of_one_that_samples(
    model, budget, is_resumed, monkeypatch
):
    options = OPTIONS | {"paraphraser": sampler(), "budget": budget, "out": "run"}
    if is_resumed:
        interrupt(monkeypatch, "before_after.retrain", model, **options)
    before, after = tried(advsup.augment(model, **options))
    assert before == after and len(set(before)) == 4


DAMAGE = {
    "lost": lambda lines: lines[:1] + lines[2:],
    "repeated": lambda lines: lines[:2] + lines[1:],
    "torn": lambda lines: [*lines[:-1], lines[-1][:20]],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("budget", [None, 5])
@pytest.mark.parametrize("stop", ["before_after.retrain", "data_only.write_augmented"])
def test_a_run_resumes_whole_from_damaged_work_files(model, stop, budget, damage, monkeypatch):
    options = OPTIONS | {"paraphraser": reword, "budget": budget, "data_only": "data_only" in stop}
    whole = advsup.augment(model, **options)
    interrupt(monkeypatch, stop, model, out="run", **options)
    files = [path for path in Path("run/work").rglob("*.jsonl") if path.stat().st_size]
    assert files
    for path in files:
        path.write_text("".join(DAMAGE[damage](path.read_text().splitlines(keepends=True))))
    resumed = advsup.augment(model, out="run", **options)
    assert resumed.data.read_bytes() == whole.data.read_bytes()
    assert (resumed.examples, resumed.metrics) == (whole.examples, whole.metrics)


def test_a_run_with_another_function_of_the_same_name_starts_afresh(model, monkeypatch):
    interrupt(monkeypatch, "before_after.retrain", model, paraphraser=sampler(), **OPTIONS)
    run = advsup.augment(model, paraphraser=lambda texts: reword(texts), **OPTIONS)
    assert all("although" in text for text in added(run))


def test_a_row_that_it_raises_on_is_named_with_the_cause(model):
    def fussy(texts):
        return {}["stove"] if any("stove" in text for text in texts) else reword(texts)

    run = advsup.augment(model, paraphraser=fussy, **OPTIONS)
    assert len(added(run)) == 4
    [warning] = run.summary["warnings"]
    assert "paraphrased: 2. The first is id 2: the paraphraser fussy raised KeyError" in warning


def test_a_test_row_whose_label_training_lacks_is_misclassified(model):
    data = {"train": ROWS[:6], "test": [*ROWS[6:], {"text": "It was so so.", "label": "fair"}]}
    run = advsup.augment(model, **OPTIONS | {"dataset": data, "paraphraser": reword})
    assert [one.status for one in run.examples] == ["survived"] * 4 + ["misclassified"]
