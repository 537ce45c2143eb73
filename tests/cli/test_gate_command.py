"""The gate and the replay, as a CI job uses them."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import advsup
from advsup import AdvsupError
from advsup.integrations.pytest import assert_robust
from advsup.runs.folder import Run

KETTLE = "I returned the kettle because the lid would not close."
FRONTED = "Because the lid would not close, I returned the kettle."
MODELS = """
import re, sys
def fixed(texts):
    bad = "returned|cold|cracked|runs out|isn't|waited"
    return ["negative" if re.search(bad, text) else "positive" for text in texts]
def flawed(texts):
    return ["positive" if text.startswith("Because") else fixed([text])[0] for text in texts]
def worse(texts):
    return ["positive" if "kettle" in text else fixed([text])[0] for text in texts]
def constant(texts):
    return ["positive"] * len(texts)
def leaves(texts):
    sys.exit(1)
def cancelled(texts):
    raise GeneratorExit
"""


@pytest.fixture
def attack(command):
    Path("model.py").write_text(MODELS)
    return lambda name, *options: command("attack", "--model", f"model.py:{name}", *options)


@pytest.fixture
def reviews(cases):
    return "--dataset", cases / "reviews.csv"


def save(*paraphrases, source=KETTLE, **fields):
    line = {"format": 1, "source": source, "label": "negative", "verified": True} | fields
    with Path("saved.jsonl").open("a") as file:
        file.writelines(json.dumps(line | {"paraphrase": text}) + "\n" for text in paraphrases)
    return "--paraphraser", "file:saved.jsonl"


def test_failures_fail_the_gate_until_they_are_fixed(attack, reviews):
    options = "--paraphraser rules --fail-above 5 --junit first/junit.xml --out first".split()
    status, out, _ = attack("flawed", *reviews, *options)
    first = Run.read("first")
    assert (status, first.passed) == (1, False)
    assert "Verified Failure is 8.33% (1 of 12), above the limit of 5%" in out
    assert FRONTED in ElementTree.parse("first/junit.xml").findall(".//failure")[1].text

    for at, path in enumerate(["first", "first/examples.jsonl", "first/failures.jsonl"]):
        replay = "--paraphraser", f"file:{path}", "--fail-above", 0, "--threshold", 1
        assert attack("flawed", *reviews, *replay, "--out", at).status == 1
        again = Run.read(str(at))
        assert again.metrics["verified_failure"] == first.metrics["verified_failure"]
        assert again.examples[1].paraphrases[0].text == first.examples[1].flips[0].text
        assert attack("fixed", *reviews, *replay).status == 0
        assert [attack(name, *replay).status for name in ("flawed", "fixed")] == [1, 0]


def test_a_replay_sends_the_exact_strings_and_keeps_their_verdicts(attack):
    odd = ["Because  it 's broken , returned .\n", " I RETURNED it", KETTLE.lower()]
    seen = []

    def model(texts):
        seen.extend(texts)
        return ["negative" if text == KETTLE else "positive" for text in texts]

    save(*odd[:2])
    save(odd[2], verified=False, reason="retired")
    run = advsup.attack(model, paraphraser="file:saved.jsonl", fail_above=0)
    assert list(dict.fromkeys(seen)) == [KETTLE, *odd]
    assert [one.verified for one in run.examples[0].paraphrases] == [True, True, False]


def test_a_replay_is_not_passed_by_getting_the_source_wrong(attack, reviews):
    save("For an hour we waited.", source="We waited an hour for a table despite our booking.")
    status, out, _ = attack("worse", *reviews, *save(FRONTED), "--fail-above", 0)
    assert status == 1
    assert "now wrong on the source of 1 saved failure" in out


def test_a_replay_on_other_data_tries_the_saved_failures_all_the_same(attack, reviews):
    replay = save("Rain.", source="Cold snow, returned.")
    status, out, _ = attack("fixed", *reviews, *replay, "--fail-above", 0)
    assert status == 1
    assert "(1 of 13)" in out


def test_a_replay_joins_a_new_attack_without_losing_its_failures(attack, reviews):
    save("Kettle returned: bad lid.")
    attack("fixed", *reviews, "--paraphraser", "rules,file:saved.jsonl", "--out", "out")
    made = Run.read("out").examples[1].paraphrases
    assert made[0].text == "Kettle returned: bad lid." and made[0].bleu < 0.5
    assert {one.paraphraser for one in made[1:]} == {"rules"}


@pytest.mark.parametrize(
    ("prepare", "path", "message"),
    [
        (Path("failures.jsonl").touch, "failures.jsonl", "nothing to replay"),
        (lambda: None, ".", "no finished run to replay"),
        (lambda: save(FRONTED, format=2), "saved.jsonl", "newer advsup"),
        (lambda: save(None), "saved.jsonl", "damaged"),
    ],
)
def test_what_cannot_be_replayed_is_no_verdict(attack, prepare, path, message):
    prepare()
    status, _, err = attack("fixed", "--paraphraser", f"file:{path}", "--fail-above", 0)
    assert status == 2
    assert message in err


def test_a_model_of_one_class_does_not_pass(attack, reviews):
    status, out, _ = attack("constant", *reviews, "--paraphraser", "rules", "--fail-above", 100)
    assert status == 1
    assert "The model predicts a single class." in out


@pytest.mark.parametrize("name", ["leaves", "cancelled", "missing"])
def test_a_crash_is_never_the_gates_status(attack, name, monkeypatch):
    options = *save(FRONTED), "--fail-above", 0
    assert attack(name, *options).status == 2
    with Path("closed").open("w") as closed:
        monkeypatch.setattr(sys, "stderr", closed)
    assert attack(name, *options).status == 2


@pytest.mark.parametrize("options", ["--fail-above nan", "--fail-above 101", "--junit model.py"])
def test_bad_options_stop_the_command_before_the_run(attack, options):
    status, _, err = attack("flawed", *save(FRONTED), *options.split())
    assert (status, Path("runs").exists(), Path("model.py").read_text()) == (2, False, MODELS)
    assert options.split()[0] in err


def test_the_pytest_helper_shows_the_failing_paraphrases(attack):
    replay = save(FRONTED)[1]
    with pytest.raises(AssertionError) as failure:
        assert_robust("model.py:flawed", paraphraser=replay)
    assert f"negative  {KETTLE}\npositive  {FRONTED}" in str(failure.value)
    assert assert_robust("model.py:fixed", paraphraser=replay).passed
    with pytest.raises(AdvsupError, match="had no gate"):
        advsup.attack("model.py:flawed", paraphraser=replay).passed  # noqa: B018
