"""`--multi-label` and `--context-column`, through every command that takes them."""

import json
from pathlib import Path

import numpy
import pandas
import pytest
import torch
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import advsup
from advsup import AdvsupError
from advsup.attacks.goal import AnotherSet
from advsup.data.loading import load_split
from advsup.victims.loading import load_classifier
from advsup.victims.set_victim import SetAnswer

CUES = {"late": "plot", "cost": "good", "broken": "bad"}
SETS = [[], ["late"], ["cost"], ["broken"], ["late", "cost"], ["cost", "broken"]]
ROWS = [
    {"text": f"this film {at} is {' '.join(CUES[it] for it in own)} .", "labels": own}
    for at in range(10, 16)
    for own in SETS
]
TEXTS = [row["text"] for row in ROWS]
FLAGS = numpy.array([[int(label in row["labels"]) for label in CUES] for row in ROWS])


def reword(texts):
    return [[text.replace("good", "fine")] for text in texts]


def names(texts):
    return [[label for label, cue in CUES.items() if cue in text] for text in texts]


OPTIONS = {"paraphraser": reword, "threshold": 0, "check": "none", "multi_label": True}


def spelled(spell):
    return [{"text": row["text"], **spell(row["labels"])} for row in ROWS]


def in_columns(own):
    return {label: int(label in own) for label in CUES}


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
@pytest.mark.parametrize(
    "spell",
    [
        lambda own: {"labels": own},
        lambda own: {"id": 7, "tags": " | ".join(own).title()},
        lambda own: {"label": ",".join(own[::-1])},
        lambda own: {"cats": in_columns(own)},
        in_columns,
    ],
)
def test_every_spelling_gives_the_same_sets(spell, suffix):
    frame, path = pandas.DataFrame(spelled(spell)), f"data{suffix}"
    frame.to_csv(path) if suffix == ".csv" else frame.to_json(path, orient="records", lines=True)
    labels = [one.label for one in load_split(path, multi_label=True).examples[:6]]
    assert labels == ["(none)", "late", "cost", "broken", "cost|late", "broken|cost"]


@pytest.mark.parametrize(
    "model",
    [
        names,
        lambda texts: ["|".join(own) for own in names(texts)],
        lambda texts: [{it: 0.9 if it in own else 0.1 for it in CUES} for own in names(texts)],
        lambda texts: numpy.array([[it in own for it in sorted(CUES)] for own in names(texts)]),
        lambda texts: [
            [{"label": it, "score": float(it in own)} for it in CUES] for own in names(texts)
        ],
    ],
)
def test_a_changed_set_is_a_flip_and_the_report_names_the_label(model):
    run = advsup.attack(model, ROWS, budget=5, **OPTIONS)
    assert (run.metrics["accuracy"]["value"], run.metrics["verified_failure"]["count"]) == (100, 18)
    [flip] = run.examples[4].flips
    assert (flip.prediction, flip.gained, flip.lost) == ("late", [], ["cost"])
    assert all("loses cost" in advsup.report(run, format) for format in ("table", "html"))


def test_the_margin_is_that_of_the_label_nearest_to_changing():
    answer = SetAnswer("a", {"a": 0.9, "b": 0.25})
    assert AnotherSet("a").margin(answer) == pytest.approx(numpy.log(3), abs=1e-3)
    assert AnotherSet("a|b").margin(answer) < 0 and answer.confidence == 0.75


def test_sets_are_replayed_gated_and_compared():
    def mended(texts):
        return names([text.replace("fine", "good") for text in texts])

    first = advsup.attack(names, ROWS, **OPTIONS)
    replay = {"paraphraser": f"file:{first.folder}/failures.jsonl", "fail_above": 0}
    assert [advsup.attack(it, multi_label=True, **replay).passed for it in (names, mended)] == [
        False,
        True,
    ]
    with pytest.raises(AdvsupError, match="Add --multi-label"):
        advsup.attack(names, **replay)
    second = advsup.attack(mended, ROWS, baseline=first, **OPTIONS)
    assert second.passed and len(json.loads(advsup.compare(first, second, "json"))["fixed"]) == 18


def test_an_answer_that_is_no_label_is_an_error():
    def refusing(texts):
        return [
            ["Sorry, no"] if "fine" in text else own
            for text, own in zip(texts, names(texts), strict=True)
        ]

    run = advsup.attack(refusing, ROWS, **OPTIONS)
    assert (run.summary["counts"]["errors"], run.metrics["failure"]["count"]) == (18, 0)


@pytest.mark.parametrize(
    "last",
    [
        OneVsRestClassifier(LogisticRegression(C=100)),
        OneVsRestClassifier(LinearSVC()),
        MultiOutputClassifier(LogisticRegression(C=100)),
        RandomForestClassifier(20, max_features=None),
    ],
)
def test_an_indicator_model_is_attacked_and_retrained(last):
    model = make_pipeline(CountVectorizer(), last).fit(TEXTS, FLAGS)
    with pytest.raises(AdvsupError, match="Add --multi-label"):
        load_classifier(model)
    run = advsup.augment(model, spelled(in_columns), runs=1, budget=5, **OPTIONS)
    before, after = (run.metrics[it]["verified_failure"]["count"] for it in ("before", "after"))
    assert (before, after, run.metrics["after"]["accuracy"]["value"]) == (3, 0, 100)
    assert run.model.predict(["the film is plot fine"]).tolist() == [[1, 1, 0]]


@pytest.mark.parametrize("labels", [list(CUES), ["cost"]])
def test_a_transformers_model_with_an_output_for_each_label_is_retrained(
    save_tiny, tmp_path, labels
):
    folder = save_tiny(tmp_path / "tiny", labels, spread=0.1)
    Path("quick.toml").write_text("epochs = 25\nbatch_size = 8\nlearning_rate = 0.005")
    rows = spelled(lambda own: {label: int(label in own) for label in labels})
    run = advsup.augment(folder, rows, runs=1, method="consistent", recipe="quick.toml", **OPTIONS)
    assert run.metrics["after"]["accuracy"]["value"] == 100
    again = load_classifier(run.folder / "model", multi_label=True)
    assert [one.label for one in again.predict(["this film 9 is fine .", "this film 9 is ."])] == [
        "cost",
        "(none)",
    ]


PAIRS = [
    {"sentence": "the film is good", "question": "is the film good", "label": "yes"},
    {"sentence": "the film is good", "question": "is the plot good", "label": "no"},
]
PAIRED = OPTIONS | {"multi_label": False, "context_column": "question"}


def same_words(pairs):
    return ["yes" if set(first.split()) == set(second.split()) else "no" for first, second in pairs]


@pytest.mark.parametrize("order", [["sentence", "question"], ["question", "sentence"]])
def test_a_model_gets_both_texts_in_the_order_of_the_columns(order):
    asked = []
    frame = pandas.DataFrame(PAIRS)[[*order, "label"]]
    run = advsup.attack(lambda pairs: asked.extend(pairs) or same_words(pairs), frame, **PAIRED)
    reworded = PAIRS[0] | {"sentence": "the film is fine"}
    assert tuple(reworded[name] for name in order) in asked
    assert {pair[order.index("question")] for pair in asked} == {row["question"] for row in PAIRS}
    assert [one.status for one in run.examples] == ["failed", "survived"]
    assert all("is the film good" in advsup.report(run, it) for it in ("table", "html"))

    for saved in (run.folder, run.folder / "failures.jsonl"):
        asked.clear()
        replay = advsup.attack(
            lambda it: asked.extend(it) or same_words(it), paraphraser=f"file:{saved}"
        )
        assert replay.metrics["verified_failure"]["value"] == 100
        assert tuple(reworded[name] for name in order) in asked


def test_pairs_are_compared_gated_and_augmented():
    first = advsup.attack(same_words, PAIRS, **PAIRED)
    second = advsup.attack(same_words, PAIRS[::-1], baseline=first, **PAIRED)
    assert second.passed and json.loads(advsup.compare(first, second, "json"))["remaining"] == [1]
    added = pandas.read_csv(
        advsup.augment(same_words, PAIRS, data_only=True, budget=5, **PAIRED).data
    )
    assert added["question"].tolist()[2:] == [row["question"] for row in PAIRS]
    assert set(added["sentence"][2:]) == {"the film is fine"}


def test_a_transformers_model_reads_a_pair_as_its_tokenizer_joins_one(save_tiny, tmp_path):
    model = load_classifier(save_tiny(tmp_path / "tiny", ["yes", "no"]))
    run = advsup.attack(model, PAIRS, **PAIRED)
    inputs = model.checkpoint.tokenizer(
        PAIRS[1]["sentence"], PAIRS[1]["question"], return_tensors="pt"
    )
    with torch.no_grad():
        expected = model.checkpoint.model(**inputs).logits.softmax(-1).max().item()
    assert run.examples[1].confidence == pytest.approx(expected, abs=1e-3)


def test_a_sum_or_a_bad_cell_does_not_cost_a_column():
    rows = "text,late,cost\nIt is late.,1,0\nIt is dear.,0,1\nIt is both.,1,1\nIt is odd.,NA,0\n"
    Path("data.csv").write_text(rows + "Total,2,2\n")
    labels = [one.label for one in load_split("data.csv", multi_label=True).examples]
    assert labels == ["late", "cost", "cost|late", None, None]
    Path("data.csv").write_text(rows.replace("NA", "about 1"))
    with pytest.raises(AdvsupError, match="'about 1' under 'late'"):
        load_split("data.csv", multi_label=True)


def test_a_saved_failure_is_tried_only_beside_its_own_context():
    def model(pairs):
        return ["yes" if "film" in asked and "good" in text else "no" for text, asked in pairs]

    run = advsup.attack(model, PAIRS, **PAIRED)
    again = advsup.attack(model, PAIRS, **PAIRED | {"paraphraser": f"file:{run.folder}"})
    assert [len(one.paraphrases) for one in again.examples] == [1, 0]


def test_labels_that_count_from_one_are_paired_with_outputs_that_count_from_zero():
    rows = spelled(lambda own: {"labels": "|".join(str(1 + list(CUES).index(it)) for it in own)})
    model = make_pipeline(CountVectorizer(), OneVsRestClassifier(LinearSVC())).fit(TEXTS, FLAGS)
    assert advsup.attack(model, rows, **OPTIONS).metrics["accuracy"]["value"] == 100
