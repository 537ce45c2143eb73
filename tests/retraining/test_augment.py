import csv
import json
from unittest.mock import Mock

import pytest
import torch

import advsup
from advsup.attacks.search.attack import Search
from advsup.data.examples import Example
from advsup.data.loading import load_split
from advsup.paraphrase.pipeline import Pipeline
from advsup.retraining.methods import hardest_pairs
from advsup.training import bilstm as training
from advsup.victims.bilstm import BiLstmClassifier
from advsup.victims.function import FunctionClassifier


@pytest.fixture
def options(tiny_sst, tmp_path):
    recipe = tmp_path / "small.toml"
    recipe.write_text("hidden = 8\nepochs = 3\nbatch_pieces = 100\nlearning_rate = 0.01")
    return {"data_dir": tiny_sst, "recipe": recipe, "judge": "none", "limit": 20, "runs": 2}


def test_a_run_holds_its_data_its_best_model_and_every_report(options, tiny_sst):
    (tiny_sst / "peers").mkdir()
    source = load_split("sst", "dev", tiny_sst).examples[0].text
    (tiny_sst / "peers" / "tool.sst2_dev.tsv").write_text(f"source\tparaphrase\n{source}\tSo so.\n")
    run = advsup.augment(**options)

    with (run.folder / "augmented.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    made = [row for row in rows if row["source_id"]]
    assert len(made) == run.summary["counts"]["augmented_rows"] > 50
    for row in made:
        original = rows[int(row["source_id"])]
        assert (original["label"], original["template"]) == (row["label"], "")
        assert row["template"].startswith("(ROOT")
    reserved = {example.text for example in load_split("sst", "reserved", tiny_sst).examples}
    assert reserved.isdisjoint(row["text"] for row in rows)

    assert run.metrics["after"]["test_accuracy"]["value"] == 100
    assert run.metrics["before"]["failure"]["total"] == 2 * 20
    assert run.summary["change"]["failure"]["examples"] == 40
    held_out = {row["name"]: row["coverage"]["value"] for row in run.summary["held_out"]}
    assert list(held_out) == ["templates 11-20", "tool.sst2_dev.tsv"]
    assert held_out["tool.sst2_dev.tsv"] == 5

    again = advsup.attack(run.folder / "model", "sst", data_dir=tiny_sst, judge="none", limit=20)
    assert again.examples == run.examples
    for name in ("table", "markdown", "latex", "json", "html"):
        assert "templates 11-20" in advsup.report([again.folder, run.folder], format=name)


def test_a_killed_run_resumes_without_paraphrasing_or_training_again(options, monkeypatch):
    options |= {"method": "plain"}
    whole = advsup.augment(**options)
    train, trained = training.train_classifier, []

    def dies_once(*arguments):
        trained.append(arguments[1].seed)
        if len(trained) == 4:
            raise KeyboardInterrupt
        return train(*arguments)

    monkeypatch.setattr(training, "train_classifier", dies_once)
    with pytest.raises(KeyboardInterrupt):
        advsup.augment(**options)
    paraphrase, paraphrased = Pipeline.__call__, []
    monkeypatch.setattr(
        Pipeline,
        "__call__",
        lambda self, texts: paraphrased.extend(texts) or paraphrase(self, texts),
    )
    resumed = advsup.augment(**options)

    assert trained == [0, 0, 1, 1, 1]
    training_texts = {one.text for one in load_split("sst", "train", options["data_dir"]).examples}
    assert training_texts.isdisjoint(paraphrased)
    assert resumed.metrics == whole.metrics
    weights = [
        (run.folder / "model" / "model.safetensors").read_bytes() for run in (whole, resumed)
    ]
    assert weights[0] == weights[1]


def test_only_the_plain_method_trains_on_paraphrases_that_changed_the_meaning(options, tmp_path):
    source = load_split("sst", "train", options["data_dir"]).examples[0].text
    main, cause = source.removesuffix(".").split(" because ")
    good, bad = f"Because {cause}, {main.lower()}.", source.replace(" is ", " is not ", 1)
    (tmp_path / "made.tsv").write_text(f"source\tparaphrase\n{source}\t{good}\n{source}\t{bad}\n")
    options |= {"paraphraser": "file:made.tsv", "runs": 1, "threshold": 0, "data_format": "jsonl"}

    def added(method):
        lines = (advsup.augment(method=method, **options).folder / "augmented.jsonl").read_text()
        return [
            row["text"]
            for row in map(json.loads, lines.splitlines())
            if row["source_id"] is not None
        ]

    assert added("plain") == [good, bad]
    assert added("rounds") == [good]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"runs": 0}, "--runs"),
        ({"method": "best"}, "plain"),
        ({"data_format": "xls"}, "parquet"),
        ({"data_only": True, "method": "consistent"}, "plain, verified, tuned"),
        ({"save_model": "model.joblib"}, "for a scikit-learn pipeline"),
        ({"split": "train"}, "trains on that split"),
    ],
)
def test_a_bad_option_is_refused_before_any_work(change, message, tmp_path):
    with pytest.raises(advsup.AdvsupError, match=message):
        advsup.augment(**change)
    assert not (tmp_path / "runs").exists()


def test_the_consistency_loss_is_the_squared_change_in_log_odds():
    sources, paraphrases = torch.tensor([[0.0, 3], [1, 1]]), torch.tensor([[0.0, 1], [9, 9]])
    assert training.consistency_loss(sources, paraphrases) == pytest.approx((2**2 + 0) / 2)


def test_the_consistency_loss_pulls_scores_together(tmp_path):
    examples = [Example(0, "a fine film", "positive"), Example(1, "a dull film", "negative")] * 20
    pairs = [(examples[0], "the film is not dull")]
    settings = training.ClassifierSettings(hidden=8, epochs=30, learning_rate=0.01)

    def gap(consistency):
        extra = training.Augmentation(pairs, original_weight=1e9, consistency=consistency)
        model = training.train_classifier(examples, settings, tmp_path / str(consistency), extra)
        source, paraphrase = model.predict([examples[0].text, pairs[0][1]])
        return abs(source.scores["positive"] - paraphrase.scores["positive"])

    assert gap(1.0) < 0.05 < 0.3 < gap(0.0)


def test_a_further_round_repeats_the_pairs_that_hurt_most():
    model = FunctionClassifier(lambda texts: [{"a": 1 / len(text), "b": 0.0} for text in texts])
    pairs = [(Example(0, "x", "a"), "x" * length) for length in (2, 9, 3, 4, 5)]
    assert hardest_pairs(model, pairs) == [pairs[1]]


def test_a_trained_classifier_loads_and_is_not_overwritten(options, tmp_path):
    arguments = {
        "out": tmp_path / "model",
        "recipe": options["recipe"],
        "data_dir": options["data_dir"],
    }
    assert advsup.train("classifier", **arguments) == {"dev_accuracy": 100, "test_accuracy": 100}
    short, _ = BiLstmClassifier.load(tmp_path / "model").predict(["lovely", "a long " * 50])
    [alone] = BiLstmClassifier.load(tmp_path / "model").predict(["lovely"])
    assert short.scores == pytest.approx(alone.scores, abs=1e-5)
    assert alone.label == "positive"
    with pytest.raises(advsup.AdvsupError, match="already holds"):
        advsup.train("classifier", **arguments)


def test_the_shipped_bilstm_reaches_the_papers_accuracy(data_dir):
    test = load_split("sst", "test", data_dir).examples
    assert training.accuracy(BiLstmClassifier.load(), test) >= 84.6


def test_with_a_budget_each_model_gets_its_own_search_and_a_killed_run_resumes(
    options, tiny_sst, monkeypatch
):
    searching = {"paraphraser": "rules", "budget": 6, "limit": 4}
    options |= searching | {"search_rows": 5, "runs": 1, "method": "plain"}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("advsup.retraining.before_after.retrain", Mock(side_effect=KeyboardInterrupt))
        advsup.augment(**options)
    searched, attack = [], Search.run

    def counted(search, examples, *rest, **named):
        searched.append(len(examples))
        return attack(search, examples, *rest, **named)

    monkeypatch.setattr(Search, "run", counted)
    run = advsup.augment(**options)
    assert searched == [4]
    assert 0 < run.summary["counts"]["augmented_rows"] <= 2 * 5
    assert run.metrics["after"]["test_accuracy"]["total"] == 4
    again = advsup.attack(run.folder / "model", "sst", data_dir=tiny_sst, judge="none", **searching)
    assert again.examples == run.examples
    curve = run.summary["curve"]
    assert curve["before"][-1]["queries"] == curve["after"][-1]["queries"] == 6
    # Whether so small a model fails depends on the processor, and a table of zeros is left out.
    curve["before"][-1]["failure"]["value"] = 25.0
    (run.folder / "summary.json").write_text(json.dumps(run.summary))
    assert "| Queries | Failure: Before |" in advsup.report([run.folder], format="markdown")


def test_data_only_with_a_budget_keeps_what_moves_the_given_model():
    def model(texts):
        return [{"good": 2, "bad": 1 + text.startswith("If") / 2} for text in texts]

    rows = [("We stayed if it was late.", "good"), ("We left.", "bad")]
    run = advsup.augment(model, rows, paraphraser="rules", budget=10, method="plain")
    with run.data.open(newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)][2] == "If it was late, we stayed."
