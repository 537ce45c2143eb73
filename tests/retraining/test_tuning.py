"""The default method: which rows are added, how much of them, and what is measured."""

import json
from collections import Counter
from pathlib import Path

import pandas
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import advsup
from advsup import AdvsupError
from advsup.data.examples import Example
from advsup.retraining.tuning import draw_folds
from advsup.training.augmentation import Augmentation
from advsup.victims.scikit import ScikitClassifier

WORDS = {"keep": ["good", "fine", "nice", "great"], "refund": ["bad", "poor"], "ask": ["odd"]}


def rows(numbers):
    return [(f"parcel {at} is {it[0]}", label) for at in numbers for label, it in WORDS.items()]


SPLITS = {"train": rows(range(100, 120)), "test": rows(range(200, 205))}


def synonyms(texts):
    found = {words[0]: words[1:] for words in WORDS.values()}
    return [
        [it.replace(it.split()[-1], new) for new in found.get(it.split()[-1], ())] for it in texts
    ]


def pipeline(last=None):
    return make_pipeline(CountVectorizer(), last or LogisticRegression())


def augment(paraphraser=synonyms, model=None, dataset=SPLITS, **options):
    own = {"paraphraser": paraphraser, "budget": 10, "check": "none", "runs": 1}
    return advsup.augment(model or pipeline(), dataset, **own | options)


def table(run):
    return pandas.read_csv(run.data)


def test_paraphrases_that_help_are_added_and_every_text_counts_the_same():
    run = augment()
    assert [run.metrics[it]["verified_failure"]["count"] for it in ("before", "after")] == [5, 0]
    assert run.summary["added"] == {"keep": 60, "refund": 20}
    added = table(run)
    families = added["advsup_source"].fillna(added.index.to_series())
    assert set(added.groupby(families)["advsup_weight"].sum()) == {5}
    weights = {"logisticregression__sample_weight": added["advsup_weight"]}
    again = clone(run.model).fit(added["text"], added["label"], **weights)
    assert again[-1].coef_ == pytest.approx(run.model[-1].coef_)


def test_the_report_says_what_became_of_each_cause():
    run = augment()
    causes = {one["cause"]: one for one in run.summary["old_causes"]}
    found = causes['"good" -> "fine"']
    assert [found[key] for key in ("added", "flipped", "tried_after", "flipped_after")] == [
        20,
        5,
        5,
        0,
    ]
    text = " ".join(advsup.report(run).split())
    assert '"good" -> "fine" 20 5 of 5 0 of 5 gone' in text and "80 paraphrases went into" in text
    assert "4 repeats a row" in text and "4 paraphrases a row (chosen)" in text
    assert 'fine"' not in "".join(advsup.report(run, it) for it in ("markdown", "json", "latex"))


def test_paraphrases_that_cost_accuracy_are_not_added_and_the_report_says_so_first():
    def harmful(texts):
        return [[it.replace("good", "bad")] * ("good" in it) for it in texts]

    data = {
        "train": rows(range(100, 120))
        + [(f"parcel {at} is good", "keep") for at in range(300, 380)],
        "test": SPLITS["test"],
    }
    run = augment(harmful, dataset=data)
    assert run.summary["counts"]["augmented_rows"] == 0 and len(table(run)) == 140
    assert run.metrics["after"]["accuracy"]["value"] == 100
    assert "No paraphrases were added" in advsup.report(run, "markdown").split("\n\n")[1]


def test_paraphrases_that_change_nothing_are_not_added():
    run = augment(lambda texts: [[f"the {it}"] for it in texts])
    assert "did not help" in run.summary["tuning"]["why_nothing"]
    assert run.metrics["before"] == run.metrics["after"]


def test_a_longer_refit_is_taken_where_it_does_as_well():
    data = {
        "train": SPLITS["train"] + [(f"parcel {at} is good", "keep") for at in range(300, 330)],
        "test": SPLITS["test"],
    }
    run = augment(
        lambda texts: [[f"the {it}"] for it in texts], pipeline(LogisticRegression(C=0.015)), data
    )
    assert "original rows alone" in run.summary["tuning"]["why_nothing"]
    assert run.summary["counts"]["augmented_rows"] == 0
    assert run.metrics["after"]["accuracy"]["value"] > run.metrics["before"]["accuracy"]["value"]


def test_the_hardest_few_are_picked_and_no_two_are_alike():
    def model(texts):
        return [{"a": 9 - len(text.split()[-1]), "b": 0.5} for text in texts]

    offered = [
        "it is xx",
        "it is xxxxxxxxx",
        "It is xxxxxxxxx!",
        "it is xxxxx",
        "it is xxx",
        "it is xxxx",
    ]
    run = augment(lambda texts: [offered for _ in texts], model, [("it is x", "a")], data_only=True)
    assert [len(one) - 6 for one in table(run)["text"][1:]] == [9, 5, 4, 3]


def test_kept_terms_and_noise_are_honoured():
    run = augment(keep="bad", noise="greetings")
    texts = " ".join(table(run)["text"]).lower()
    assert "poor" not in texts and "fine" in texts and "hello" in texts
    assert run.metrics["after"]["noise_failure"]["total"] == 15


def test_texts_to_measure_on_are_scored_and_never_trained_on():
    Path("people.tsv").write_text(
        "source\tparaphrase\tlabel\n"
        "parcel 100 is good\tParcel 101 is fine.\tKeep\n"
        "parcel 100 is good\tit is nice\tkeep\n"
        "parcel 7 is bad\tit is poor\trefund\n"
        "parcel 8 is odd\tit is odd\tunknown\n"
    )
    Path("more.jsonl").write_text(json.dumps({"text": "parcel 102 is bad", "label": "refund"}))
    run = augment(measure_on=["people.tsv", "more.jsonl"], runs=2)
    trained = set(table(run).query("not advsup_held_out")["text"])
    assert trained.isdisjoint({"parcel 100 is good", "parcel 101 is fine", "parcel 102 is bad"})
    assert "parcel 101 is nice" in trained
    people, more = run.summary["measured_on"]
    assert (people["examples"], people["errors_after"], more["errors_after"]) == (4, 1, 0)
    assert people["difference"]["low"] <= people["difference"]["value"] < 0
    assert "Errors on people.tsv went from" in advsup.report(run, "markdown")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "is not a file"),
        ("text,label\nit is fine,other\nit is not,else\n", "one of the data's labels"),
    ],
)
def test_a_file_that_cannot_be_measured_on_is_refused_before_any_work(text, message):
    if text:
        Path("file.csv").write_text(text)
    with pytest.raises(AdvsupError, match=message):
        augment(measure_on="file.csv")
    assert not Path("runs").exists()


def test_a_model_that_takes_no_weights_gets_repeats():
    model = ScikitClassifier(pipeline(KNeighborsClassifier(1)))
    assert model.refitted(["aa", "bb"], ["a", "b"], 0, [3, 1]).estimator[-1].n_samples_fit_ == 4


def test_repeats_of_a_text_share_its_paraphrases():
    twins = [Example(0, "x", "a"), Example(1, "x", "a"), Example(2, "y", "b")]
    extra = Augmentation([(twins[0], "p"), (twins[1], "p"), (twins[1], "q")], shares=3)
    assert extra.counts(twins) == [1, 2, 3, 1, 1, 1]
    assert sum(extra.weights(twins)) == pytest.approx(3)


def test_folds_keep_repeats_together_and_every_label_in_training():
    texts = [(f"text {at // 2}", "ab"[at // 20]) for at in range(40)] + [("alone", "c")]
    examples = [Example(at, *one) for at, one in enumerate(texts)]
    folds = list(draw_folds(examples, True, 0, Path()))
    assert Counter(one for fold in folds for one in fold.held) == Counter(examples[:40])
    for fold in folds:
        assert {one.label for one in fold.training} == {"a", "b", "c"}
        assert {one.text for one in fold.held}.isdisjoint(one.text for one in fold.training)


def test_a_killed_run_paraphrases_no_row_again(monkeypatch):
    asked, refit = [], ScikitClassifier.refitted

    def counting(texts):
        asked.extend(texts)
        return synonyms(texts)

    def dies(self, texts, *rest):
        if len(texts) != 60:
            raise KeyboardInterrupt
        return refit(self, texts, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ScikitClassifier, "refitted", dies)
        augment(counting, out="run")
    augment(counting, out="run")
    assert set(Counter(asked).values()) == {1}
