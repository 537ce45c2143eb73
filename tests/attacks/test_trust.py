"""A run's verdict must rest on evidence, whatever goes wrong on the way."""

import csv
import json
import os
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import advsup
from advsup import AdvsupError
from advsup.paraphrase.rules import RuleParaphraser

OTHER = {"positive": "negative", "negative": "positive"}
THINGS = "tent stove lamp mat chair flask".split()
ROWS = [(f"I returned the {one} because the lid broke.", "negative") for one in THINGS]
ROWS += [(f"I love the {one} because the lid fits.", "positive") for one in THINGS]
SOURCES = {text for text, _ in ROWS}
ATTACKS = pytest.mark.parametrize("budget", [None, 12])


def attack(model, dataset=ROWS, **options):
    return advsup.attack(model, dataset, **{"paraphraser": "rules", "judge": "none"} | options)


def steady(texts):
    return ["positive" if "love" in text else "negative" for text in texts]


def wrong_if(condition):
    return lambda texts: [
        OTHER[label] if condition(text) else label
        for text, label in zip(texts, steady(texts), strict=True)
    ]


flawed = wrong_if(lambda text: text.startswith("Because") and re.search("tent|stove", text))


def write(rows, name="rows.csv", header=("text", "label")):
    Path(name).parent.mkdir(exist_ok=True)
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return name


def reasons(run):
    return " ".join(run.summary["gate"]["reasons"])


def failed(run):
    return run.metrics["verified_failure"]["count"]


def test_a_gate_that_passes_prints_its_evidence(command):
    Path("model.py").write_text(
        "def predict(texts): return ['positive' if 'love' in t else 'negative' for t in texts]"
    )
    options = "--model model.py:predict --paraphraser rules --fail-above 0".split()
    status, out, _ = command("attack", "--dataset", write(ROWS), *options)
    assert status == 0
    for stage in ("scored", "right on", "Coverage is", "The check accepts"):
        assert re.search(f"(?=.*{stage}).*12 of 12", out.partition("The gate passed")[2])


def test_the_gate_fails_on_a_few_scored_rows():
    rows = [(text, label if at in (0, 6) else "") for at, (text, label) in enumerate(ROWS)]
    assert "10 of 12 were skipped" in reasons(attack(steady, write(rows), fail_above=5))


def test_the_gate_fails_on_a_few_right_rows():
    run = attack(wrong_if(lambda text: "returned the tent" not in text), fail_above=5)
    assert "too few were right to be attacked" in reasons(run)


@pytest.mark.parametrize("model", [steady, wrong_if(lambda text: text not in SOURCES)])
def test_the_gate_fails_if_the_check_rejects_every_paraphrase(model):
    changed = [(text, text.replace("the lid", "no lid")) for text, _ in ROWS]
    made = write(changed, "made.csv", ("source", "paraphrase"))
    run = attack(model, paraphraser=f"file:{made}", fail_above=5)
    assert "the check rejected every paraphrase, so nothing was tested" in reasons(run)


@ATTACKS
def test_an_error_on_one_paraphrase_does_not_undo_a_failure_on_another(budget):
    source, fronted = ROWS[0][0], "Because the lid broke, I returned the tent."
    poison = "I returned the tent since the lid broke."
    made = write([(source, poison), (source, fronted)], "made.csv", ("source", "paraphrase"))

    def model(texts):
        if poison in texts:
            raise TimeoutError
        return flawed(texts)

    run = attack(model, paraphraser=f"file:{made}", threshold=0, budget=budget)
    first = run.examples[0]
    assert (first.status, [flip.text for flip in first.verified_flips]) == ("failed", [fronted])
    assert failed(run) == 1 and "TimeoutError" in first.reason


@ATTACKS
@pytest.mark.parametrize("seed", range(3))
def test_a_flip_that_does_not_hold_is_not_verified(budget, seed):
    dice = random.Random(seed)
    run = attack(wrong_if(lambda _: dice.random() < 0.3), budget=budget, fail_above=0)
    assert run.metrics["failure"]["count"] and not failed(run)
    assert any("answers to one text differ" in one for one in run.summary["warnings"])
    assert not run.passed


def test_a_flip_that_only_its_batch_causes_is_not_verified():
    def model(texts):
        return (flawed if len(texts) > 1 else steady)(texts)

    run = attack(model)
    assert (run.metrics["failure"]["count"], failed(run)) == (4, 0)


@ATTACKS
def test_a_fault_of_ours_on_one_text_costs_only_its_row(monkeypatch, budget):
    def parse(sentences):
        if any("lamp" in words and "love" in words for words in sentences):
            raise IndexError
        return sound(sentences)

    def build(self, parser):
        nonlocal sound
        original(self, parser)
        sound, self.parser.parse = self.parser.parse, parse

    sound, original = None, RuleParaphraser.__init__
    monkeypatch.setattr(RuleParaphraser, "__init__", build)
    run = attack(flawed, budget=budget)
    assert [one.id for one in run.examples if one.status == "error"] == [8]
    assert "IndexError" in run.examples[8].reason and failed(run) == 4


def test_errors_on_the_test_split_are_shown():
    write(ROWS, "data/dev.csv")
    write(
        [(f"{text} {'Boom.' * (at > 1)}", it) for at, (text, it) in enumerate(ROWS)],
        "data/test.csv",
    )

    def model(texts):
        assert not any("Boom" in text for text in texts)
        return steady(texts)

    run = attack(model, "data")
    assert (run.summary["counts"]["test_errors"], run.metrics["test_accuracy"]["total"]) == (10, 2)
    assert any("Acc stands on 2 of its 12 rows" in one for one in run.summary["warnings"])


@pytest.fixture
def saved():
    return f"file:{attack(flawed, out='first').folder}/failures.jsonl"


def test_the_saved_labels_hold_in_data_without_any(saved):
    texts = [text for text, _ in ROWS]
    worse = wrong_if(lambda text: re.search("tent|stove", text))
    run = attack(worse, texts, paraphraser=saved, fail_above=0)
    assert "now wrong on the source of 4 saved failures" in reasons(run)
    assert run.summary["counts"]["skipped"] == 0
    assert attack(steady, texts, paraphraser=saved, fail_above=0).passed


@pytest.mark.parametrize("options", [{}, {"limit": 2}, {"budget": 5}])
def test_every_saved_failure_is_replayed_whatever_became_of_its_row(saved, options):
    edited = [(text.replace("tent", "new tent"), label) for text, label in ROWS]
    run = attack(flawed, edited, paraphraser=saved, fail_above=0, **options)
    assert (failed(run), run.passed) == (4, False)
    assert len({one.id for one in run.examples}) == len(run.examples)
    assert attack(steady, edited, paraphraser=saved, fail_above=0, **options).passed


def test_a_replay_says_that_the_data_overrides_a_saved_label(saved):
    rows = [(text, OTHER[label] if "tent" in text else label) for text, label in ROWS]
    run = attack(wrong_if(lambda text: "tent" in text), rows, paraphraser=saved)
    assert any("gives 2 of the examples" in warning for warning in run.summary["warnings"])


def test_a_replay_that_missed_a_failure_does_not_pass(saved):
    def model(texts):
        assert "Because the lid broke, I returned the tent." not in texts
        return steady(texts)

    rows = ROWS + [(f"I love day {number}.", "positive") for number in range(100)]
    assert "The replay missed" in reasons(attack(model, rows, paraphraser=saved, fail_above=0))


@pytest.mark.parametrize("verdict", ["false", "null"])
def test_a_replay_with_no_verified_failure_is_refused(saved, verdict):
    path = Path("first/failures.jsonl")
    path.write_text(path.read_text().replace('"verified": true', f'"verified": {verdict}'))
    with pytest.raises(AdvsupError, match="nothing to replay"):
        attack(flawed, None, paraphraser=saved, fail_above=0)


@pytest.mark.parametrize(
    "damage",
    [
        lambda lines: lines[:1],
        lambda lines: [*lines[:-1], lines[-1][:20]],
        lambda lines: lines + lines[:1],
        lambda lines: lines[:6] + lines[3:4] + lines[7:],
        lambda lines: [lines[0].replace("tent", "\0\0\0\0"), *lines[1:]],
    ],
)
def test_a_finished_run_that_is_damaged_is_refused(saved, damage):
    path = Path("first/examples.jsonl")
    path.write_text("".join(damage(path.read_text().splitlines(keepends=True))))
    with pytest.raises(AdvsupError, match="first is damaged"):
        advsup.report("first")
    for name in ("first", path):
        with pytest.raises(AdvsupError, match="damaged"):
            attack(steady, None, paraphraser=f"file:{name}", fail_above=0)


def interrupted(rows):
    def model(texts):
        if Path("run/examples.jsonl").exists() and Path("run/examples.jsonl").stat().st_size:
            raise KeyboardInterrupt
        return flawed(texts)

    with pytest.raises(KeyboardInterrupt):
        attack(named(model), rows, out="run")
    return Path("run/examples.jsonl")


def named(function):
    return lambda texts: function(texts)


@pytest.mark.parametrize(
    "damage",
    [
        lambda lines: lines[:50] + lines[90:],
        lambda lines: lines + lines[100:],
        lambda lines: [*lines[:70], "\0" * 500, *lines[73:]],
        lambda lines: [*lines, "\0" * 500 + "\n"],
    ],
)
def test_a_damaged_unfinished_run_resumes_from_its_last_good_row(damage):
    path = interrupted(ROWS * 25)
    path.write_text("".join(damage(path.read_text().splitlines(keepends=True))))
    resumed = attack(named(flawed), ROWS * 25, out="run")
    assert resumed.examples == attack(flawed, ROWS * 25).examples
    assert len(resumed.examples) == 300


@pytest.mark.parametrize("changed", [wrong_if(lambda _: True), steady])
def test_a_run_does_not_resume_with_another_model(changed):
    before = interrupted(ROWS * 25).read_text()
    with pytest.raises(AdvsupError, match="answers to the saved rows .* have changed"):
        attack(named(changed), ROWS * 25, out="run")
    assert Path("run/examples.jsonl").read_text() == before


@pytest.mark.parametrize("junit", ["junit.xml", "out/junit.xml"])
@pytest.mark.parametrize("slip", ["--dataset absent.csv", "--limit many", "--no-such-option"])
def test_a_run_that_stops_leaves_no_green_junit_file(command, junit, slip):
    attack(steady, fail_above=0, junit=junit)
    options = "--dataset", write(ROWS), "--junit", junit, "--out", "out"
    assert command("attack", *options, *slip.split()).status == 2
    root = ElementTree.parse(junit).getroot()
    assert (root.get("tests"), root.get("errors")) == ("1", "1")
    assert ("absent.csv" in root.find(".//error").get("message")) == ("absent" in slip)
    assert attack(steady, fail_above=0, junit=junit, out="out").passed
    assert ElementTree.parse(junit).getroot().get("errors") == "0"


@pytest.mark.parametrize(("mode", "shared"), [(0o600, 0), (0o640, 0o040), (0o644, 0o044)])
def test_a_run_is_no_more_readable_than_its_data(mode, shared):
    Path(write(ROWS)).chmod(mode)
    before = os.umask(0o022)
    try:
        run = attack(flawed, "rows.csv", junit="junit.xml")
    finally:
        os.umask(before)
    paths = [run.folder, *run.folder.iterdir(), Path("junit.xml")]
    assert {path.stat().st_mode & 0o044 for path in paths} == {shared}


def test_the_failures_grow_linearly_with_the_labels():
    def size(count):
        rows = [(f"We waited {at} hours despite our booking.", f"c{at}") for at in range(count)]

        def model(texts):
            numbers = (int(re.search(r"\d+", t)[0]) + t.startswith("Despite") for t in texts)
            return [f"c{number % count}" for number in numbers]

        made = [(it, f"Despite our booking, w{it[1:].partition(' despite')[0]}.") for it, _ in rows]
        lines = (
            {"format": 1, "source": source, "paraphrase": text, "label": label, "verified": True}
            for (source, text), (_, label) in zip(made, rows, strict=True)
        )
        Path("saved.jsonl").write_text("\n".join(map(json.dumps, lines)))
        run = attack(model, rows, paraphraser="file:saved.jsonl")
        assert failed(attack(model, None, paraphraser=f"file:{run.folder}/failures.jsonl")) == count
        return (run.folder / "failures.jsonl").stat().st_size

    assert size(300) < 11 * size(30)


@pytest.mark.parametrize(("answer", "status"), [("refund", "failed"), ("Unknown", "error")])
def test_a_file_of_one_class_can_flip_to_another_but_not_to_an_excuse(answer, status):
    def model(texts):
        return [answer if text.startswith("Because") else "keep" for text in texts]

    assert attack(model, [(ROWS[0][0], "keep")]).examples[0].status == status


def test_a_rare_class_is_no_error_in_data_without_labels():
    texts = [f"Order {number}" for number in range(1000)]
    run = attack(lambda texts: [f"c{int(text.split()[1]) % 500}" for text in texts], texts)
    assert run.summary["counts"]["errors"] == 0
