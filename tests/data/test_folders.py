"""Folders as corpora, benchmarks and Spark lay them out."""

import json
import os
import tempfile
from pathlib import Path

import pandas
import pytest

from advsup import AdvsupError
from advsup.data.loading import load_split, split_names

GOOD, BAD = "The pan heats up fast.", "The lid broke at once."
BOTH = [(GOOD, "pos"), (BAD, "neg")]
PART = "part-0000{}-3f2a9c1e-77aa-4e1b-9d10-0c5b1f6e2d4{}-c000"


def pairs(dataset, *split):
    return [(one.text, one.label) for one in load_split(dataset, *split).examples]


def folder(files):
    for name, text in files.items():
        Path("set", name).parent.mkdir(parents=True, exist_ok=True)
        Path("set", name).write_text(text, "utf-8")
    return "set"


def test_a_folder_for_each_class(cases):
    path = cases / "layouts/by_folder"
    expected = [(one.read_text().rstrip(), one.parent.name) for one in sorted(path.glob("*/*"))]
    assert pairs(path) == pairs(f"hf:{path}") == expected
    assert [label for _, label in expected] == ["neg"] * 4 + ["pos"] * 4
    assert split_names(path) == []


def test_class_folders_under_splits_leave_out_and_count_the_rest():
    files = {"README": "About", "imdb.vocab": "a", "imdbEr.txt": "0.1", "train/urls_pos.txt": "u"}
    files |= {"train/unsup/0_0.txt": "Unread.", "train/pos/.DS_Store": ""}
    for split in ("train", "test"):
        files |= {f"{split}/pos/10_9.txt": "Two\nlines.\n", f"{split}/pos/2_8.txt": GOOD}
        files |= {f"{split}/neg/0_1.txt": BAD}
    expected = [(BAD, "neg"), (GOOD, "pos"), ("Two\nlines.", "pos")]
    assert pairs(folder(files)) == pairs("set", "train") == pairs("set/train") == expected
    assert load_split("set", "train").omissions[0].startswith("2 files are left out")
    assert load_split("set").omissions == []


def test_classes_may_be_named_like_a_split_or_a_note_and_files_need_no_suffix():
    names = ["invalid", "license", "valid"]
    folder({f"{name}/{number}": GOOD for name in names for number in (51, 52)})
    assert load_split("set").labels == names


def test_the_only_file_of_each_class_has_a_text_on_each_line():
    folder({"pos/all.txt": f"{GOOD}\n{GOOD}\n", "neg/all.txt": f"{BAD}\n"})
    assert pairs("set") == [(BAD, "neg"), (GOOD, "pos"), (GOOD, "pos")]


@pytest.mark.parametrize("name", ["reviews.csv", "test.txt", "data/test.csv"])
def test_a_table_beside_folders_of_notes_is_the_data(name):
    table = f"text,label\n{GOOD},pos\n{BAD},neg\n"
    assert pairs(folder({name: table, "docs/a.txt": "Note", "logs/b.txt": "Log"})) == BOTH


def test_texts_and_labels_side_by_side(cases):
    split = load_split(cases / "layouts/side_by_side")
    assert (split.name, [one.label for one in split.examples]) == ("test", list("11110000"))


@pytest.mark.parametrize(
    ("texts", "labels", "name"),
    [
        ("val_text.txt", "val_labels.txt", "dev"),
        ("X_test.txt", "y_test.txt", "test"),
        ("test/seq.in", "test/label", "test"),
        ("sentences.txt", "labels.txt", "all"),
    ],
)
def test_side_by_side_under_other_names_with_named_classes(texts, labels, name):
    files = {texts: f'"So, text\n\n{BAD}\n\n', labels: "1\n1\n0", "mapping.txt": "0\tneg\n1\tpos"}
    assert pairs(folder(files)) == [('"So, text', "pos"), ("", "pos"), (BAD, "neg")]
    assert load_split("set").name == name


def test_side_by_side_files_of_different_lengths_are_refused():
    folder({"test_text.txt": f"{GOOD}\n{BAD}\n", "test_labels.txt": "1\n"})
    with pytest.raises(AdvsupError, match="has 2 lines, but test_labels.txt has 1"):
        load_split("set")


def test_a_file_of_no_split_is_counted():
    folder({"test.csv": f"text,label\n{GOOD},pos\n", "submission.csv": "id,label\n"})
    assert load_split("set").omissions == ["Files whose names hold no split are left out: 1."]


def test_a_folder_of_rasa_files():
    example = "nlu:\n- intent: pos\n  examples: |\n    - {}\n"
    folder({"training_data.yml": example.format(BAD), "test_data.yml": example.format(GOOD)})
    assert (pairs("set"), pairs("set", "train")) == ([(GOOD, "pos")], [(BAD, "pos")])


@pytest.mark.parametrize("inner", ["", "test/", "test.parquet/"])
def test_sparks_parquet_parts(inner):
    folder({f"{inner}_SUCCESS": "", f"{inner}.{PART.format(0, 0)}.snappy.parquet.crc": ""})
    for at, row in enumerate(BOTH):
        frame = pandas.DataFrame([row], columns=["text", "label"])
        frame.to_parquet(f"set/{inner}{PART.format(at, at)}.snappy.parquet")
    assert pairs("set") == BOTH


def test_sparks_csv_parts_have_no_header_and_may_be_empty():
    rows = f"{GOOD},pos\n{BAD},neg\n"
    folder({f"{PART.format(at, 0)}.csv": one for at, one in enumerate(["", rows * 2, rows * 3])})
    assert pairs("set") == BOTH * 5


def test_sparks_json_parts_leave_out_missing_values():
    rows = [{"text": GOOD}, {"label": "neg", "text": BAD}]
    folder({f"{PART.format(at, 0)}.json": json.dumps(row) for at, row in enumerate(rows)})
    assert pairs("set") == [(GOOD, None), (BAD, "neg")]


def test_a_column_that_partitions_the_parts_comes_back():
    frame = pandas.DataFrame([(BAD, "not good"), (GOOD, "pos")], columns=["text", "label"])
    frame.assign(split="test").to_parquet("set", partition_cols=["split", "label"])
    assert pairs("set", "test") == [(BAD, "not good"), (GOOD, "pos")]


def test_a_folder_read_through_datasets_is_neither_copied_nor_stale(monkeypatch, tmp_path):
    import datasets

    Path("temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    for text, label in BOTH:
        folder({"test.jsonl": json.dumps({"text": text, "cats": {label: 1, "other": 0}})})
        os.utime("set/test.jsonl", (1e9, 1e9))
        assert pairs("hf:set") == [(text, label)]
    holders = [one for one in tmp_path.rglob("*") if one.is_file() and b"The " in one.read_bytes()]
    assert holders == [tmp_path / "set/test.jsonl"]
