import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import advsup
from advsup.errors import AdvsupError
from advsup.text.tokens import letters_key
from advsup.training.check import labels, lessons, sets
from advsup.training.check.labels import Label, part_of
from advsup.validity.loading import load_check

SHIPPED_LABELS = Path(__file__).parents[2] / "recipes" / "check" / "labels.tsv.gz"
FILE = "classification/rooms.tsv"
TEXTS = [f"Room {number} is big." for number in range(60)]


@pytest.fixture
def folder(tiny_sst):
    """A data folder whose public sets are empty, so that only the labels teach."""
    for name in (*sets.SPLIT_SETS, *sets.WHOLE_SETS, sets.NATURAL, "pairs/cola.train.tsv", FILE):
        (tiny_sst / name).parent.mkdir(exist_ok=True)
        (tiny_sst / name).write_text("source\tcandidate\n")
    (tiny_sst / FILE).write_text("\n".join(["text", *TEXTS]))
    return tiny_sst


def labelled(word, grade):
    return [
        Label(1 + row % 2, "test", FILE, row, text, text.replace("big", word), grade, 2)
        for row, text in enumerate(TEXTS)
    ]


@given(st.text("ab c\té", max_size=40), st.text("ab c\té", max_size=40))
def test_edits_rebuild_the_candidate(text, candidate):
    assert labels.apply_edits(text, labels.edits_between(text, candidate)) == candidate


def test_a_text_has_one_part_however_it_is_spelt():
    assert all(part_of(text) == part_of(text.upper().replace(".", " .")) for text in TEXTS)
    parts = Counter(part_of(f"text {number}") for number in range(5000))
    assert [round(parts[name] / 500) for name in ("train", "dev", "test")] == [5, 2, 3]


def test_labels_are_stored_without_their_texts(folder):
    written = labelled("large", 2) + [replace(labelled("tiny", 0)[0], writing=None)]
    labels.write_labels(Path("labels.tsv"), written, folder)
    assert "Room" not in Path("labels.tsv").read_text()
    assert list(labels.read_labels(Path("labels.tsv"), folder)) == written


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("\t0\t", "\t1\t", "line 2 was made for another text"), ("\t2\t", "\t7\t", "not a label")],
)
def test_a_wrong_label_is_refused_by_its_line(folder, old, new, message):
    path = Path("labels.tsv")
    labels.write_labels(path, labelled("large", 2)[:1], folder)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(AdvsupError, match=message):
        list(labels.read_labels(path, folder))


def test_a_spoilt_candidate_teaches_only_the_writing():
    good = lessons.Lesson("The room was rather small for us.", "The room was a bit small.", 1, 1)
    shown = list(lessons.varied([good] * 200, random.Random(0)))
    assert Counter((one.meaning, one.writing) for one in shown).keys() == {(1, 1), (None, 0)}
    assert all(one.candidate != good.candidate for one in shown if not one.is_good)


def test_training_follows_the_labels_and_gives_a_folder_to_check_with(folder):
    # The opposite of what the entailment model believes.
    labels.write_labels(Path("labels.tsv"), labelled("large", 0) + labelled("tiny", 2), folder)
    Path("recipe.toml").write_text("rank = 2\nepochs = 3\nbatch_pieces = 120\nrehearsed = 0.5")
    options = {"labels": "labels.tsv", "recipe": "recipe.toml", "data_dir": folder}
    scores = advsup.train("check", out="mine", **options)
    assert scores["training pairs"] == 2 * sum(part_of(text) == "train" for text in TEXTS)
    assert json.loads(Path("mine/config.json").read_text())["scores"] == scores
    check = load_check("builtin:mine")
    pairs = [("Room 99 is big.", f"Room 99 is {word}.") for word in ("large", "tiny")]
    assert [one.accepted for one in check.check(pairs)] == [False, True]
    assert check.name != load_check("builtin").name


def test_the_shipped_check_learns_from_nothing_that_it_is_scored_on(data_dir):
    read = list(labels.read_labels(SHIPPED_LABELS))
    taught = lessons.from_labels(read, "train") + lessons.from_public_sets("train", None)
    scored = [one for name in sets.WHOLE_SETS for one in sets.judged_pairs(name)]
    scored += [one for name in sets.SPLIT_SETS for one in sets.judged_pairs(name, "test")]
    sources = {letters_key(one.source) for one in taught}
    assert len(sources) > 5000 and sources.isdisjoint(letters_key(it.source) for it in scored)
    assert all(sets.may_learn_from(one.source) for one in read)
