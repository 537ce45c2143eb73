"""`advsup augment` on a user's model and data."""

import csv
import json
from functools import partial
from itertools import product
from pathlib import Path

import joblib
import pandas
import pytest
import torch
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import advsup
from advsup import AdvsupError
from advsup.attacks.protocol import Attack
from advsup.data.examples import Example
from advsup.paraphrase.pipeline import Pipeline
from advsup.training import finetuning
from advsup.training.augmentation import Augmentation
from advsup.validity.check import ValidityCheck
from advsup.validity.protocol import Verdict
from advsup.victims.loading import load_classifier

WORDS = {"Keep": "good", "Refund": "bad", "Ask": "fine"}
ROWS = [
    {
        "id": f"00{at}",
        "body": f"the {noun} {at} is {word}",
        "verdict": label,
        "note": 'a/b\\, "c"\n',
    }
    for at, (noun, _, (label, word)) in enumerate(
        product(["film", "plot"], range(5), WORDS.items())
    )
]
OPTIONS = {"paraphraser": "file:made.tsv", "threshold": 0, "runs": 1, "label_column": "verdict"}
TEXTS, LABELS = [row["body"] for row in ROWS], [row["verdict"] for row in ROWS]


def reworded(text):
    return f"very {text.split()[-1]} is this {' '.join(text.split()[1:3])}"


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(autouse=True)
def _files(_own_working_directory, monkeypatch):
    pandas.DataFrame(ROWS).to_csv("data.csv", index=False)
    made = [(text, one) for text in TEXTS for one in (reworded(text), f"not {text}")]
    pandas.DataFrame(made, columns=["source", "paraphrase"]).to_csv("made.tsv", sep="\t")

    def check(self, pairs):
        return [Verdict(not text.startswith("not"), None) for _, text in pairs]

    monkeypatch.setattr(ValidityCheck, "check", check)


def pipeline(**vectoriser):
    return make_pipeline(CountVectorizer(**vectoriser), LinearSVC())


@pytest.fixture
def augment(command):
    shared = "--dataset data.csv --paraphraser file:made.tsv --threshold 0 --label-column verdict"
    return partial(command, "augment", "--runs", "1", *shared.split())


def test_the_bilstm_is_measured_on_rows_that_training_never_saw():
    Path("small.toml").write_text("hidden = 8\nepochs = 15\nlearning_rate = 0.02")
    run = advsup.augment("bilstm", "data.csv", recipe="small.toml", method="verified", **OPTIONS)
    rows = read_csv(run.data)
    assert [{name: row[name] for name in ROWS[0]} for row in rows[:30]] == ROWS
    held = {at for at, row in enumerate(rows) if row["advsup_held_out"] == "True"}
    assert held == {outcome.id for outcome in run.examples}
    assert {int(row["advsup_source"]) for row in rows[30:]} == set(range(30)) - held
    assert run.summary["counts"]["training_rows"] == 24
    assert run.metrics["after"]["test_accuracy"]["value"] == 100
    assert load_classifier(run.folder / "model").labels == ["ask", "keep", "refund"]
    for name in ("table", "markdown", "latex", "json", "html"):
        assert "held-out" in advsup.report(run, format=name)


def test_a_pipeline_is_cloned_and_neither_clone_sees_a_held_out_row():
    seen = []
    model = pipeline(preprocessor=lambda text: seen.append(text) or text, token_pattern=r"\w+")
    weights = model.fit(TEXTS, LABELS)[-1].coef_.copy()
    seen.clear()
    run = advsup.augment(model, "data.csv", **OPTIONS)

    held = {outcome.text for outcome in run.examples}
    assert set(seen[:24]) == set(TEXTS) - held  # the baseline's fit comes first
    assert all(text.split()[2] not in run.model[0].vocabulary_ for text in held)
    assert (model[-1].coef_ == weights).all()
    assert list(run.model.classes_) == list(model.classes_)
    assert {path.suffix for path in run.folder.iterdir()} == {".csv", ".json", ".jsonl"}

    table = pandas.read_csv(run.data).query("not advsup_held_out")
    again = clone(run.model).fit(table["body"], table["verdict"])
    assert (again[-1].coef_ == run.model[-1].coef_).all()
    with pytest.raises(AdvsupError, match="cannot be pickled"):
        advsup.augment(model, "data.csv", save_model="new.joblib", **OPTIONS)


def test_paraphrases_can_cure_a_pipeline_and_it_keeps_its_own_classes():
    def first_words(text):
        return [f"{at} {word}" for at, word in enumerate(text.split())]

    numbers = {"Keep": 7, "Refund": 3, "Ask": 5}
    model = pipeline(analyzer=first_words).fit(TEXTS, [numbers[label] for label in LABELS])
    with pytest.raises(AdvsupError, match="--label-map"):
        advsup.augment(model, "data.csv", **OPTIONS)
    run = advsup.augment(model, "data.csv", label_map="keep=7,refund=3,ask=5", **OPTIONS)
    before, after = (run.metrics[side]["verified_failure"]["value"] for side in ("before", "after"))
    assert before > 50 and after == 0
    assert list(run.model.predict(TEXTS[:3])) == [7, 3, 5]


def test_a_pipeline_keeps_the_class_numbers_of_a_data_set():
    from datasets import ClassLabel, Dataset

    numbers = [list(WORDS).index(label) for label in LABELS]  # not in alphabetical order
    data = Dataset.from_dict({"body": TEXTS, "verdict": numbers})
    data = data.cast_column("verdict", ClassLabel(names=list(WORDS)))
    run = advsup.augment(pipeline().fit(TEXTS, numbers), data, **OPTIONS)
    assert list(run.model.predict(TEXTS)) == numbers
    assert [int(row["verdict"]) for row in read_csv(run.data)[:30]] == numbers


def test_a_pickle_is_written_only_where_it_is_asked_for(augment):
    Path("mine.py").write_text(
        "from sklearn import pipeline, svm, feature_extraction\n"
        "def words(text):\n    return text.split()\n"
        "counts = feature_extraction.text.CountVectorizer(analyzer=words)\n"
        "model = pipeline.make_pipeline(counts, svm.LinearSVC())\n"
    )
    assert "only with --save-model" in augment("--model", "mine.py:model")[2]
    augment("--model", "mine.py:model", "--save-model", "new.joblib")
    assert b"advsup" not in Path("new.joblib").read_bytes()
    assert list(joblib.load("new.joblib").predict(TEXTS[:2])) == ["keep", "refund"]
    for name, message in {
        "new.joblib": "exists",
        "a.txt": "ending",
        "data.csv/b.pkl": "under a file",
    }.items():
        status, _, err = augment("--model", "mine.py:model", "--save-model", name)
        assert status == 2 and message in err


def test_splits_are_trained_and_measured_as_given():
    splits = {"train": ROWS[:18], "validation": ROWS[18:24], "test": ROWS[24:]}
    run = advsup.augment(pipeline(), splits, split="test", **OPTIONS)
    assert [outcome.text for outcome in run.examples] == TEXTS[24:]
    assert run.summary["change"]["failure"]["splits"] == "dev+test"
    assert list(read_csv(run.data)[0]) == [*ROWS[0], "advsup_source", "advsup_template"]


def test_a_paraphrase_that_is_a_measured_text_is_not_trained_on():
    splits = {"train": ROWS, "test": [ROWS[0] | {"body": reworded(TEXTS[0])}]}
    rows = read_csv(advsup.augment(pipeline(), splits, method="verified", **OPTIONS).data)
    assert [int(row["advsup_source"]) for row in rows[30:]] == list(range(1, 30))


def test_a_transformers_model_is_fine_tuned_on_a_copy_and_resumes(save_tiny, monkeypatch, tmp_path):
    folder = save_tiny(tmp_path / "tiny", ["REFUND", "ASK", "KEEP"], spread=0.1)
    Path("quick.toml").write_text("epochs = 12\nbatch_size = 8\nlearning_rate = 0.01")
    original = load_classifier(folder)
    scores = original.predict(TEXTS)
    options = OPTIONS | {"recipe": "quick.toml", "method": "rounds"}
    run = advsup.augment(original, "data.csv", **options)
    assert original.predict(TEXTS) == scores
    assert run.metrics["after"]["accuracy"]["value"] == 100
    assert "it has seen the held-out rows" in run.summary["warnings"][-1]
    for retrained in (run.model, run.folder / "model"):
        predictions = load_classifier(retrained).predict(TEXTS[:3])
        assert [one.label for one in predictions] == ["KEEP", "REFUND", "ASK"]
    assert not list((run.folder / "model").glob("*.bin"))

    fine_tune, calls = finetuning.fine_tune, []

    def dies_once(*arguments):
        calls.append(arguments[5])
        if len(calls) == 3:
            raise KeyboardInterrupt
        fine_tune(*arguments)

    monkeypatch.setattr(finetuning, "fine_tune", dies_once)
    with pytest.raises(KeyboardInterrupt):
        advsup.augment(folder, "data.csv", **options)
    resumed = advsup.augment(folder, "data.csv", **options)
    assert len(calls) == 4
    assert all(map(torch.equal, run.model[0].parameters(), resumed.model[0].parameters()))


def test_an_adapter_is_merged_and_saved_as_a_whole_model(save_tiny, save_adapter, tmp_path):
    base = save_tiny(tmp_path / "tiny", ["REFUND", "ASK", "KEEP"], spread=0.1)
    save_adapter(tmp_path / "adapter", base)
    Path("quick.toml").write_text("epochs = 12\nbatch_size = 8\nlearning_rate = 0.01")
    run = advsup.augment(tmp_path / "adapter", "data.csv", **OPTIONS, recipe="quick.toml")
    predictions = load_classifier(run.folder / "model").predict(TEXTS[:3])
    assert [one.label for one in predictions] == ["KEEP", "REFUND", "ASK"]


def test_a_pipeline_is_refitted_only_if_it_reads_nothing_but_the_text():
    def wide(*others):
        columns = make_column_transformer((CountVectorizer(), "body"), *others)
        return make_pipeline(columns, LinearSVC()).fit(pandas.DataFrame(ROWS), LABELS)

    run = advsup.augment(wide(), "data.csv", **OPTIONS)
    assert list(run.model.predict(pandas.DataFrame(ROWS))) == LABELS
    with pytest.raises(AdvsupError, match="other columns.*--data-only"):
        advsup.augment(wide((CountVectorizer(analyzer="char"), "note")), "data.csv", **OPTIONS)


def test_fine_tuning_says_when_it_cuts_a_text(save_tiny, tmp_path, capsys):
    start = finetuning.trainable_copy(load_classifier(save_tiny(tmp_path / "tiny")).checkpoint)
    examples = [Example(0, "very " * 40, "0"), Example(1, "good", "1")]
    settings = finetuning.FineTuningSettings(epochs=1)
    finetuning.fine_tune(start, examples, settings, tmp_path / "progress", Augmentation(), "")
    assert "first 24 tokens of 1 longer" in capsys.readouterr().err


@pytest.mark.parametrize("option", [["--data-only"], ["--model", "mine.py:predict"]])
def test_without_a_model_to_train_every_row_is_kept_with_all_its_columns(option, augment):
    Path("mine.py").write_text("def predict(texts):\n    raise AssertionError")
    _, out, err = augment(*option, "--out", "run")
    assert "30 original rows and 30 paraphrases" in out
    assert ("not retrained" in err) == ("--model" in option)
    rows = read_csv("run/augmented.csv")
    assert rows[:30] == [row | {"advsup_source": "", "advsup_template": ""} for row in ROWS]
    assert rows[30:] == [
        row | {"body": reworded(row["body"]), "advsup_source": str(at), "advsup_template": ""}
        for at, row in enumerate(ROWS)
    ]
    with pytest.raises(AdvsupError, match="already augmented"):
        advsup.augment(dataset="run/augmented.csv", data_only=True, **OPTIONS)


def test_writing_the_data_goes_in_chunks_and_resumes(monkeypatch):
    options = OPTIONS | {"dataset": "data.csv", "data_only": True, "method": "plain"}
    whole = advsup.augment(**options)
    paraphrase, sizes = Pipeline.__call__, []

    def dies_once(self, texts):
        sizes.append(len(texts))
        if len(sizes) == 2:
            raise KeyboardInterrupt
        return paraphrase(self, texts)

    monkeypatch.setattr(Attack, "rows_at_once", 12)
    monkeypatch.setattr(Pipeline, "__call__", dies_once)
    with pytest.raises(KeyboardInterrupt):
        advsup.augment(**options)
    assert advsup.augment(**options).data.read_bytes() == whole.data.read_bytes()
    assert sizes == [12, 12, 12, 6]
    assert whole.summary["counts"]["augmented_rows"] == 60


def test_awkward_rows_come_back_unchanged_and_no_paraphrase_has_an_unknown_token(cases):
    given = list(map(json.loads, (cases / "awkward_text.jsonl").read_bytes().splitlines()))
    given.append(dict.fromkeys(given[0]) | {"text": "The zorblaxian finale was fun, as we hoped."})
    Path("awkward.jsonl").write_text("\n".join(map(json.dumps, given)))
    run = advsup.augment(dataset="awkward.jsonl", data_only=True, threshold=0)
    rows = list(map(json.loads, run.data.read_bytes().splitlines()))
    assert [
        {name: row[name] for name in one} for one, row in zip(given, rows, strict=False)
    ] == given
    rare = [row["text"] for row in rows if row["advsup_source"] == len(given) - 1]
    assert rare and all("zorblaxian" in text for text in rare)
    assert not any("<unk>" in row["text"] for row in rows[len(given) :])
    assert run.summary["counts"]["skipped"] > 0


def test_no_paraphrase_is_an_error_that_does_not_block_the_corrected_command():
    with pytest.raises(AdvsupError, match="Lower --threshold"):
        advsup.augment(pipeline(), "data.csv", out="run", **OPTIONS | {"threshold": 1})
    assert advsup.augment(pipeline(), iter(ROWS), out="run", **OPTIONS).data.exists()


@pytest.mark.parametrize(
    ("option", "message"), [({"method": "consistent"}, "verified"), ({"recipe": "a"}, "--recipe")]
)
def test_options_that_a_pipeline_cannot_follow_are_refused(option, message):
    with pytest.raises(AdvsupError, match=message):
        advsup.augment(pipeline(), "data.csv", **OPTIONS | option)
