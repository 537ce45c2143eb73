"""Which rows the augmented file holds, in which format, and what becomes of the other outputs."""

import csv
import json
import pickle
from pathlib import Path

import openpyxl
import pandas
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import advsup
from advsup import AdvsupError
from advsup.data.writing import write_rows
from advsup.paraphrase.pipeline import Pipeline
from advsup.retraining import before_after

OPTIONS = {"paraphraser": "file:made.tsv", "threshold": 0, "method": "plain", "runs": 1}
TRAIN = [
    {"text": f"The {noun} was {word}.", "label": label}
    for noun in ("tent", "stove", "map")
    for word, label in (("great", "good"), ("awful", "bad"))
]
TEST = [{"text": "A great lamp.", "label": "good"}, {"text": "An awful lamp.", "label": "bad"}]
FORMULAS = ["=1+1", '+1+HYPERLINK("x")', "-2+3+SUM(A1:A2)"]


def paraphrases(pairs):
    pandas.DataFrame(pairs, columns=["source", "paraphrase"]).to_csv(
        "made.tsv", sep="\t", index=False
    )


@pytest.fixture(autouse=True)
def _paraphrases(_own_working_directory):
    paraphrases([(row["text"], f"I thought: {row['text']}") for row in TRAIN + TEST])


def folder(suffix="csv", **splits):
    Path("data").mkdir()
    for name, rows in splits.items():
        write_rows(Path("data", f"{name}.{suffix}"), rows)
    return "data"


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def texts(rows):
    return [row["text"] for row in rows]


def pipeline(**options):
    return make_pipeline(CountVectorizer(**options), LinearSVC())


def function(batch):
    return ["good"] * len(batch)


def test_only_data_only_lets_split_choose_what_is_paraphrased():
    data = folder(train=TRAIN, test=TEST)
    rows = read_csv(advsup.augment(function, data, split="test", **OPTIONS).data)
    assert (texts(rows[:6]), len(rows)) == (texts(TRAIN), 12)
    rows = read_csv(advsup.augment(dataset=data, split="test", data_only=True, **OPTIONS).data)
    assert (texts(rows[:2]), len(rows)) == (texts(TEST), 4)


def test_test_rows_are_not_offered_for_training_where_there_is_no_train_split():
    with pytest.raises(AdvsupError, match="no split named train.*--data-only --split"):
        advsup.augment(function, folder(dev=TRAIN, test=TEST), split="test", **OPTIONS)


@pytest.mark.parametrize("data_only", [True, False])
@pytest.mark.parametrize(("name", "label"), [("validation", "bad"), ("test", "bad"), ("test", "")])
def test_a_paraphrase_that_is_a_dev_or_test_row_is_left_out(data_only, name, label):
    paraphrases([(TRAIN[0]["text"], "A fine tent."), (TRAIN[1]["text"], "I don’t like the café.")])
    twin = [{"text": "i do n't  like the CAFE", "label": label}]
    splits = {"train": TRAIN, "validation": TEST, "test": TEST} | {name: twin}
    run = advsup.augment(pipeline(), splits, data_only=data_only, **OPTIONS)
    assert texts(read_csv(run.data)) == [*texts(TRAIN), "A fine tent."]
    assert run.summary["counts"]["augmented_rows"] == 1
    assert any("repeat a dev, test or held-out row: 1." in one for one in run.summary["warnings"])


def test_a_training_row_that_is_a_test_row_is_marked_and_gets_no_paraphrase():
    run = advsup.augment(dataset={"train": TRAIN, "test": TRAIN[:1]}, data_only=True, **OPTIONS)
    rows = read_csv(run.data)
    assert [row["advsup_held_out"] for row in rows[:2]] == ["True", "False"]
    assert [row["advsup_source"] for row in rows[6:]] == list("12345")


@pytest.mark.parametrize("suffix", ["xlsx", "jsonl", "parquet"])
@pytest.mark.parametrize("as_folder", [False, True])
def test_the_file_has_the_format_of_the_data_so_formulas_stay_text(suffix, as_folder):
    rows = [row | {"=2+2": FORMULAS[at % 3]} for at, row in enumerate(TRAIN)]
    data = folder(suffix, train=rows) + ("" if as_folder else f"/train.{suffix}")
    options = OPTIONS | {"dataset": data, "data_only": True, "label_column": "label"}
    run = advsup.augment(**options)
    assert (run.data.suffix, run.summary["warnings"]) == (f".{suffix}", [])
    if suffix == "xlsx":
        cells = [row[2] for row in openpyxl.load_workbook(run.data).active.rows]
        assert {cell.data_type for cell in cells} == {"s"}
        assert [cell.value for cell in cells] == ["=2+2", *FORMULAS * 4]

    run = advsup.augment(data_format="csv", **options)
    assert [row["'=2+2"] for row in read_csv(run.data)] == [f"'{one}" for one in FORMULAS * 4]
    assert "as formulas: 13." in run.summary["warnings"][0]


def test_a_users_own_csv_cells_stay_but_a_paraphrase_of_one_is_a_new_cell():
    Path("mine.csv").write_text("text,label,=2+2\n=A1 was great,good,-2+3\nIt was awful,bad,-1\n")
    paraphrases([("=A1 was great", "=A1 was fine")])
    run = advsup.augment(dataset="mine.csv", data_only=True, **OPTIONS)
    assert [(row["text"], row["=2+2"]) for row in read_csv(run.data)] == [
        ("=A1 was great", "-2+3"),
        ("It was awful", "-1"),
        ("'=A1 was fine", "-2+3"),
    ]


def test_a_line_of_a_text_file_does_not_become_a_formula():
    Path("lines.txt").write_text("=A1 was a great tent\nIt was an awful tent\n")
    rows = read_csv(advsup.augment(dataset="lines.txt", data_only=True, **OPTIONS).data)
    assert [row["1"] for row in rows] == ["'=A1 was a great tent", "It was an awful tent"]


@pytest.mark.parametrize("data_only", [True, False])
def test_a_fault_on_one_training_row_costs_only_its_paraphrases(data_only, monkeypatch):
    paraphrase = Pipeline.__call__

    def faulty(self, batch):
        return [][0] if TRAIN[2]["text"] in batch else paraphrase(self, batch)

    monkeypatch.setattr(Pipeline, "__call__", faulty)
    run = advsup.augment(pipeline(), {"train": TRAIN, "test": TEST}, data_only=data_only, **OPTIONS)
    assert [row["advsup_source"] for row in read_csv(run.data)[6:]] == list("01345")
    assert "could not be paraphrased: 1. The first is id 2" in " ".join(run.summary["warnings"])


def test_errors_on_the_test_split_are_counted_and_shown():
    def read(text):
        return 1 / 0 if "broken" in text else text

    test = [*TEST, {"text": "A broken peg.", "label": "bad"}, {"text": "No label.", "label": ""}]
    splits = {"train": TRAIN, "dev": TEST, "test": test}
    run = advsup.augment(pipeline(preprocessor=read), splits, **OPTIONS | {"runs": 2})
    assert (run.summary["counts"]["test_errors"], run.summary["counts"]["test_skipped"]) == (1, 1)
    warning = "Errors on the test split: 1, so Acc stands on 2 of its 4 rows. The first is id 2"
    assert warning in " ".join(run.summary["warnings"])
    assert "2 of the 4 rows of the test split: 1 error" in advsup.report(run, "markdown")


def test_a_file_that_appears_at_save_model_is_kept_and_so_is_the_model(monkeypatch, command):
    retrain = before_after.retrain

    def meanwhile(*arguments):
        Path("new.pkl").write_text("mine")
        return retrain(*arguments)

    monkeypatch.setattr(before_after, "retrain", meanwhile)
    Path("old.pkl").write_bytes(pickle.dumps(pipeline()))
    options = "--paraphraser file:made.tsv --threshold 0 --method plain --runs 1 --model old.pkl"
    data = folder(train=TRAIN, test=TEST)
    Path(data, "train.csv").chmod(0o600)
    result = command(*f"augment --dataset {data} {options} --save-model new.pkl --out run".split())
    assert Path("new.pkl").read_text() == "mine"
    assert "The retrained model is new-2.pkl" in result.err
    assert list(pickle.loads(Path("new-2.pkl").read_bytes()).predict(["great"])) == ["good"]
    assert not any(Path(one).stat().st_mode & 0o077 for one in ("new-2.pkl", "run/augmented.csv"))


@pytest.mark.parametrize("option", ["--data-only", "--runs=1"])
def test_the_encoding_and_the_separator_reach_every_split(command, option):
    Path("data").mkdir()
    for name, rows in {"train": TRAIN, "test": TEST}.items():
        lines = ["text~label~note", *(f"{row['text']}~{row['label']}~ő" for row in rows)]
        Path("data", f"{name}.csv").write_text("\n".join(lines), "cp1250")
    Path("old.pkl").write_bytes(pickle.dumps(pipeline()))
    reading = "--dataset data --encoding cp1250 --separator ~ --data-format jsonl --out run"
    making = "--paraphraser file:made.tsv --threshold 0 --method plain --model old.pkl"
    assert command("augment", option, *reading.split(), *making.split()).status == 0
    rows = map(json.loads, Path("run/augmented.jsonl").read_bytes().splitlines())
    assert [row["note"] for row in rows] == ["ő"] * 12
