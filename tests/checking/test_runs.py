"""`--check` in each command that takes it, and a finished run that is checked again."""

import json
import stat
from collections import Counter
from pathlib import Path

import pandas
import pytest

import advsup
from advsup import AdvsupError
from advsup.checking import run as checking

NOUNS = ["tent", "stove", "map", "lamp"]
ROWS = [
    (f"The {noun} was {word}.", label)
    for noun in NOUNS
    for word, label in (("great", "good"), ("awful", "bad"))
]
OWN = """
def model(texts):
    return ["good" if "great" in text else "bad" for text in texts]

def reword(texts):
    return [[text.replace("great", "superb").replace("awful", "dire")] for text in texts]

def tents(pairs):
    return [0.9 if "tent" in candidate else 0.2 for _, candidate in pairs]
"""
OPTIONS = {"paraphraser": "own.py:reword", "threshold": 0, "check": "own.py:tents"}
BOTH_ATTACKS = pytest.mark.parametrize("budget", [None, 5])


@pytest.fixture(autouse=True)
def _files(_own_working_directory):
    Path("own.py").write_text(OWN)
    pandas.DataFrame(ROWS, columns=["text", "label"]).to_csv("data.csv", index=False)


def attack(model="own.py:model", **options):
    return advsup.attack(model, "data.csv", **OPTIONS | {"out": "old"} | options)


def flips(run):
    return [flip for outcome in run.examples for flip in outcome.flips]


def verified(run):
    return run.metrics["verified_failure"]["count"]


def warns(run, words):
    return any(words in warning for warning in run.summary["warnings"])


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@BOTH_ATTACKS
def test_an_attack_uses_the_check_that_it_is_given(budget):
    run = attack(budget=budget)
    assert [(it.verified, it.score) for it in flips(run)] == [(True, 0.9), *[(False, 0.2)] * 3]
    assert "|check:own.py:tents@" in run.summary["signature"]
    unchecked = attack(budget=budget, check="none", out="unchecked")
    assert verified(unchecked) == 4
    for format in ("table", "html"):
        assert "meaning was not checked" in advsup.report("unchecked", format)


def test_augment_adds_only_what_the_check_accepts():
    def added(check):
        options = OPTIONS | {"check": check, "method": "verified", "data_only": True}
        return set(pandas.read_csv(advsup.augment(dataset="data.csv", **options).data).text[8:])

    assert added("own.py:tents") == {"The tent was superb.", "The tent was dire."}
    assert len(added("none")) == 8


@BOTH_ATTACKS
def test_a_run_checked_again_has_the_results_of_an_attack_with_that_check(budget):
    old, fresh = attack(budget=budget), attack(budget=budget, check="none", out="fresh")
    before = contents("old")
    Path("own.py").rename("away.py")  # so no victim can be asked
    new = advsup.check("old", "none")
    assert contents("old") == before and (verified(old), verified(new)) == (1, 4)
    for key in fresh.summary.keys() - {"settings", "seconds", "warnings", "causes"}:
        assert new.summary[key] == fresh.summary[key]
    unmeasured = {"tried": None, "flipped": None}
    assert new.summary["causes"] == [one | unmeasured for one in fresh.summary["causes"]]
    for name in ("examples.jsonl", "failures.jsonl"):
        assert (new.folder / name).read_text() == (fresh.folder / name).read_text()
    assert warns(new, "never asked")
    assert warns(new, "search") == bool(budget)
    assert "check:none" in advsup.report(new.folder, "markdown")
    replay = advsup.attack("away.py:model", paraphraser=f"file:{new.folder}", out="replay")
    assert verified(replay) == 4 and "by --check none" in advsup.report("replay")


def test_warnings_follow_the_verdicts_through_several_checks():
    strict = advsup.check(attack(check="none"), "own.py:tents")
    assert verified(strict) == 1 and not warns(strict, "never asked")
    again = advsup.check(advsup.check(strict, "none"), "own.py:tents")
    assert warns(again, "never asked")


@pytest.mark.parametrize("fault", ["wavers", "raises"])
def test_a_flip_that_did_not_hold_stays_unverified(fault):
    asked = Counter()

    def unsteady(texts):
        if texts == ["The tent was superb."] and asked[texts[0]]:
            return ["good"] if fault == "wavers" else [][0]
        asked.update(texts)
        return ["good" if "great" in text else "bad" for text in texts]

    def reword(texts):
        return [[text.replace("great", new) for new in ("superb", "fine")] for text in texts]

    new = advsup.check(attack(unsteady, paraphraser=reword, check="none"), "none")
    assert [it.text for it in flips(new) if not it.verified] == ["The tent was superb."]


def test_the_gate_is_dropped_and_valid_is_counted_again():
    def judge(texts):
        return ["good" if "great" in it or "tent was superb" in it else "bad" for it in texts]

    old = attack(judge=judge, fail_above=20)
    new = advsup.check(old, "none")
    assert "gate" in old.summary and "gate" not in new.summary and warns(new, "gate")
    assert new.metrics["valid"] == old.metrics["valid"]
    assert [run.metrics["verified_valid"]["value"] for run in (old, new)] == [100, 25]


def test_the_judges_sample_of_verified_flips_is_not_carried_over(monkeypatch):
    monkeypatch.setattr("advsup.attacks.judging.MOST_JUDGED", 1)
    old = attack(judge=lambda texts: ["good" if "s" in it else "bad" for it in texts], budget=5)
    new = advsup.check(old, "none")
    assert [sum(bool(it.judge) for it in flips(run)) for run in (old, new)] == [2, 1]


def test_the_new_folder_is_no_more_readable():
    attack().folder.chmod(0o700)
    folder = advsup.check("old", "none", out="new").folder
    assert not any(stat.S_IMODE(it.stat().st_mode) & 0o077 for it in (folder, *folder.iterdir()))


def test_an_interrupted_check_resumes(monkeypatch):
    monkeypatch.setattr(checking, "_ROWS_AT_ONCE", 2)
    seen = []

    def interrupted(pairs):
        seen.extend(pairs)
        if len(seen) == 3:
            raise KeyboardInterrupt
        return [True] * len(pairs)

    attack()
    with pytest.raises(KeyboardInterrupt):
        advsup.check("old", interrupted, out="new")
    assert verified(advsup.check("old", interrupted, out="new")) == 4 and len(seen) == 5


def test_the_command_prints_the_run_or_a_line_a_flip(command):
    attack(check="none")
    status, out, err = command("check", "old", "--check", "own.py:tents", "--out", "new")
    assert status == 0 and "rejected: the check own.py:tents" in out and "Saved in new" in err
    lines = command("check", "old", "--check", "own.py:tents", "--json").out.splitlines()
    assert [json.loads(line)["accepted"] for line in lines] == [True, False, False, False]


def test_the_old_folder_and_other_kinds_of_run_are_refused():
    attack()
    for out in ("old", "old/inside"):
        with pytest.raises(AdvsupError, match="Give an --out outside it"):
            advsup.check("old", "none", out=out)
    advsup.augment(dataset="data.csv", data_only=True, out="more", **OPTIONS)
    with pytest.raises(AdvsupError, match="only an attack's flips"):
        advsup.check("more")


@pytest.mark.parametrize("name", ["attack", "search"])
def test_a_run_of_the_release_is_checked_again(data_dir, name):
    if not (folder := data_dir.parent / "released/45fa07e/stored" / name).is_dir():
        pytest.skip("the release's samples are absent")
    new = advsup.check(folder, lambda pairs: [False] * len(pairs))
    old = json.loads((folder / "summary.json").read_text())["metrics"]
    assert new.metrics["failure"] == old["failure"]
    assert (old["verified_failure"]["count"] > 0, verified(new)) == (True, 0)
