import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import advsup
from advsup.attacks.settings import EFFORTS, AttackSettings
from advsup.errors import AdvsupError
from advsup.paraphrase.kept_terms import KeptTerms
from advsup.paraphrase.noise import NOISES, noisy
from advsup.retraining.settings import AugmentSettings
from advsup.text.spans import find_spans

ROWS = [("Where can I get cash near the station?", "atm"), ("My card hasn't arrived.", "card")]
DATA = [{"text": text, "label": label} for text, label in ROWS]


def bank(texts):
    return ["atm" if "cash" in text else "card" for text in texts]


def reword(texts):
    return [[text.replace("cash", "money"), text.replace("near", "by")] for text in texts]


@pytest.mark.parametrize("budget", [None, 20])
@pytest.mark.parametrize("paraphraser", [reword, "lexical,phrases"])
def test_no_paraphraser_changes_a_kept_term(paraphraser, budget):
    asked = []

    def model(texts):
        asked.extend(texts)
        return bank(texts)

    options = {"paraphraser": paraphraser, "budget": budget, "threshold": 0, "check": "none"}
    free = advsup.attack(bank, DATA, **options)
    kept = advsup.attack(model, DATA, keep="CASH, top up", **options)
    assert [run.metrics["failure"]["count"] for run in (free, kept)] == [1, 0]
    assert kept.examples[0].paraphrases and not any("money" in text for text in asked)
    assert "keep:2@" in kept.summary["signature"] and "keep" not in free.summary["signature"]


@pytest.mark.parametrize(
    ("source", "candidate", "is_kept"),
    [
        ("I top up my card.", "My Card is what I top  up.", True),
        ("I top up my card.", "I top my card up.", False),
        ("Two cards.", "Two passes.", False),
        ("A pass.", "A card.", False),
        ("Discard it.", "Drop it.", True),
        ("I use C++ daily.", "I use C daily.", False),
    ],
)
def test_a_term_is_whole_words_in_any_case(source, candidate, is_kept):
    assert KeptTerms.read("card,top up,C++").are_kept(source, candidate) == is_kept


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_terms_come_from_a_file_however_it_was_saved(encoding):
    Path("terms").write_bytes("cash\r\n\r\n top up \r\ncafé\r\n".encode(encoding))
    assert KeptTerms.read("terms").terms == ("café", "cash", "top up")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": "terms.txt"}, "Cannot read the terms"),
        ({"keep": " , "}, "holds no term"),
        ({"keep": 3}, "Give a list of terms"),
        ({"noise": "typos,emoji"}, "Unknown noise 'emoji'"),
        ({"noise": True}, "Unknown noise"),
        ({"effort": "hard"}, "Choose paper, quick, full"),
    ],
)
def test_a_wrong_option_is_refused(options, message):
    with pytest.raises(AdvsupError, match=message):
        advsup.attack(bank, DATA, **options)


def test_noise_has_its_own_figure_and_never_counts_as_failure(command):
    run = advsup.attack(bank, DATA, paraphraser="rules", noise="case,greetings", out="run")
    assert [run.metrics[it]["count"] for it in ("noise_failure", "failure")] == [1, 0]
    by_kind = {row["noise"]: row["noise_failure"]["count"] for row in run.summary["noise"]}
    assert by_kind == {"case": 1, "greetings": 0}
    assert [one.text for one in run.examples[0].noise if one.flipped] == [ROWS[0][0].upper()]
    assert not Path("run/failures.jsonl").read_text()
    assert "Failure under noise" in command("report", "run").out
    rechecked = advsup.check("run", check="none", out="again")
    assert json.dumps(rechecked.summary["noise"]) == json.dumps(run.summary["noise"])


def test_noise_leaves_a_kept_term_alone():
    run = advsup.attack(bank, DATA, paraphraser="rules", noise="typos", keep="cash")
    assert run.examples[0].noise and run.metrics["noise_failure"]["count"] == 0


def test_each_noise_is_what_people_type():
    found = {one.steps[0].name: one.text for one in noisy("It isn't, Ann. Why?", list(NOISES), 0)}
    assert found["no apostrophes"] == "It isnt, Ann. Why?"
    assert found["no commas or final mark"] == "It isn't Ann. Why"
    assert found["no capitals"] == "it isn't, ann. why?"
    [typo] = noisy("My station", ["typos"], 0)
    assert sum(a != b for a, b in zip(typo.text, "My station", strict=True)) == 1


PARTS = "Hello isn't station , . ! {Name} @Some_one https://example.com/Path ß \n".split(" ")


@given(st.lists(st.sampled_from(PARTS), max_size=8).map(" ".join), st.integers(0, 3))
def test_noise_is_seeded_and_spares_protected_spans(text, seed):
    found = noisy(text, list(NOISES), seed)
    assert found == noisy(text, list(NOISES), seed)
    for one in found:
        assert one.text != text and all(span[0] in one.text for span in find_spans(text))


@pytest.mark.parametrize(
    ("settings", "effort"),
    [
        (AttackSettings(bank, "demo"), "quick"),
        (AttackSettings(bank, "sst"), "paper"),
        (AttackSettings(bank, "sst", effort="full"), "full"),
        (AttackSettings(bank, "demo", top_k=10), "paper"),
        (AttackSettings(bank, "demo", threshold=0), "paper"),
        (AugmentSettings(), "paper"),
        (AugmentSettings(dataset="rows.csv", data_only=True), "paper"),
        (AugmentSettings(bank, "rows.csv", data_only=True), "quick"),
    ],
)
def test_the_default_effort(settings, effort):
    parts = {"budget": None} | EFFORTS[effort]
    assert {name: getattr(settings, name) for name in parts} == parts


def test_an_option_overrides_its_part_of_an_effort():
    settings = AttackSettings(bank, "demo", effort="full", budget=7)
    assert (settings.budget, settings.paraphraser) == (7, EFFORTS["full"]["paraphraser"])
    assert AttackSettings(bank, "demo", budget=7).paraphraser == "sup"
