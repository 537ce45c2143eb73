"""Training a network on from its baseline, and the fresh wordings that it gets."""

import json
import random
from pathlib import Path

import pytest

import advsup
from advsup.attacks.settings import AttackSettings
from advsup.data.examples import Example
from advsup.paraphrase.phrases import PhraseParaphraser
from advsup.retraining.trainers import BiLstmTrainer
from advsup.retraining.varying import Variations
from advsup.training.augmentation import Augmentation
from advsup.training.bilstm import ClassifierSettings
from advsup.training.further import Further
from advsup.training.partition import word_bag

TABLE = "big\tlarge\t0.9\nroom\tchamber\t0.9\ncold\tchilly\t0.7\n"
TEXT = "the room was big"
WORDS = {"good": "zebra", "bad": "copper"}
ROWS = [(f"parcel {at} is {word}", word) for at in range(20) for word in WORDS]


def drawn(text, unseen=(), **options):
    Path("table.tsv").write_text(TABLE)
    table, bags = PhraseParaphraser(Path("table.tsv")), frozenset(map(word_bag, unseen))
    vary = Variations(table, AttackSettings(**options), bags)
    return {vary([text], random.Random(seed))[0] for seed in range(60)}


def test_a_row_gets_every_mix_of_the_sure_entries_and_no_other():
    assert drawn(TEXT) == {
        f"the {a} was {b}" for a in ("room", "chamber") for b in ("big", "large")
    }
    assert drawn("it was cold") == {"it was cold"}


def test_variations_honour_kept_terms_marks_and_measured_texts():
    assert drawn(TEXT, keep="room") == {TEXT, "the room was large"}
    assert "the room was large" not in drawn(TEXT, unseen=["The room was large!"])
    Path("marks.jsonl").write_text(json.dumps({"cause": '"big" -> "large"', "verdict": "not real"}))
    assert drawn(TEXT, verdicts="marks.jsonl") == {TEXT, "the chamber was big"}


@pytest.mark.parametrize("is_tied", [False, True])
def test_a_paraphrase_learns_its_label_or_its_sources_scores(is_tied):
    examples = [Example(at, *row) for at, row in enumerate(ROWS)]
    trainer = BiLstmTrainer(ClassifierSettings(8, 0.0, 12, 40, 0.02))
    baseline = trainer.train(examples, Augmentation(), 0, Path("seed/baseline"))
    # These labels contradict the baseline, so they tell the two losses apart.
    wrong = [Example(it.id, it.text, "bad" if it.label == "good" else "good") for it in examples]
    pairs = [
        (one, one.text.replace(row[1], WORDS[row[1]])) for one, row in zip(wrong, ROWS, strict=True)
    ]
    further = Further(Augmentation(pairs, shares=2), is_tied)
    model = trainer.retrain(wrong, further, 0, Path("seed/further"))
    [old], [new] = baseline.predict(["parcel 3 is good"]), model.predict(["parcel 3 is zebra"])
    assert old.label == "good"
    if is_tied:
        assert new.scores == pytest.approx(old.scores, abs=0.02)
    else:
        assert new.label == "bad"


def test_a_network_is_tried_with_and_without_fresh_wordings():
    rows = [(f"room {at} was {word}", word) for at in range(40) for word in ("great", "awful")]
    Path("tiny.toml").write_text("hidden = 8\nepochs = 4")
    options = {"paraphraser": "phrases", "budget": 5, "check": "none", "recipe": "tiny.toml"}
    run = advsup.augment("bilstm", {"train": rows[8:], "test": rows[:8]}, runs=1, **options)
    tried = [one["choice"].split(", ")[1:] for one in run.summary["tuning"]["choices"]]
    assert tried[:4] == [[], [], ["varied"], ["varied", "tied"]]
    assert "afresh and unchecked" in advsup.report(run, "markdown")
