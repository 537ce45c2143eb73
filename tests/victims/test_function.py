from enum import Enum
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup import AdvsupError
from advsup.victims.function import FunctionClassifier
from advsup.victims.loading import load_classifier
from advsup.victims.protocol import Prediction


def predict(answers):
    return FunctionClassifier(lambda texts: answers).predict(["A text."])


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["good"], Prediction("good")),
        ([Enum("Mood", {"UP": "good"}, type=str).UP], Prediction("good")),
        (iter([1]), Prediction("1")),
        (np.array([1]), Prediction("1")),
        (np.array(["good"]), Prediction("good")),
        (
            [{"bad": 0.25, "good": np.float32(0.75)}],
            Prediction("good", {"bad": 0.25, "good": 0.75}),
        ),
        (np.array([[-1.0, -3.0]]), Prediction("0", {"0": -1.0, "1": -3.0})),
        ([{"label": "GOOD", "score": 0.9}], Prediction("GOOD")),
        ([{"label": 1, "confidence": 0.9}], Prediction("1")),
        ([{"text": "A text.", "sentiment": "good"}], Prediction("good")),
        ([("good", 0.9)], Prediction("good")),
        ([{"class": 0.25, "race": 0.75}], Prediction("race", {"class": 0.25, "race": 0.75})),
        (
            [[{"label": "bad", "score": 0.25}, {"label": "good", "score": 0.75}]],
            Prediction("good", {"bad": 0.25, "good": 0.75}),
        ),
        ([[("good", 0.75), ("bad", 0.25)]], Prediction("good", {"bad": 0.25, "good": 0.75})),
        ([{"error": 0.75, "info": 0.25}], Prediction("error", {"error": 0.75, "info": 0.25})),
        ([{"score": 0.75, "team": 0.25}], Prediction("score", {"score": 0.75, "team": 0.25})),
        ([{"label": "good", "error": None, "status": 200}], Prediction("good")),
        ([{"label": "good", "score": 0.9, "ok": True, "note": float("nan")}], Prediction("good")),
        ([{"labels": ["good"], "scores": [0.75]}], Prediction("good", {"good": 0.75})),
    ],
)
def test_reads_labels_and_scores(answers, expected):
    assert predict(answers) == [expected]


@pytest.mark.parametrize(
    "answer",
    [
        {"label": 1, "score": 0.9},
        {"predicted_class": 1, "confidence": 0.9},
        {"classId": 1, "probability": 0.9},
        {"class": 1, "score": 0.9},
        {"intent": {"name": "1", "confidence": 0.9}},
        ("1", 0.9),
        (1, np.float64(0.9)),
        (("1",), np.array([0.9])),
    ],
)
def test_a_label_and_its_confidence_are_not_two_scores(answer):
    (found,) = predict([answer])
    assert (found.label, found.scores, found.confidence) == ("1", None, 0.9)


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize(
    "reply",
    [
        lambda labels, rows: ([[label] for label in labels], [np.array([0.9]) for _ in rows]),
        lambda labels, rows: (labels, np.full(len(rows), 0.9)),
        lambda labels, rows: (np.array(labels), np.array(rows)),
        lambda labels, rows: {"labels": ["bad", "good"], "scores": rows},
        lambda labels, rows: {"labels": labels, "probabilities": rows},
        lambda labels, rows: {"labels": [["bad", "good"]] * len(rows), "scores": rows},
    ],
)
def test_reads_labels_and_scores_that_come_side_by_side(reply, size):
    labels, rows = ["bad", "good", "good"][:size], [[0.9, 0.1], [0.1, 0.9], [0.1, 0.9]][:size]
    assert [one.label for one in predict(reply(labels, rows))] == labels


@pytest.mark.parametrize(
    "cells",
    [[{"0": 0.1, "1": 0.9}, {"0": 0.8, "1": 0.2}], [1, 0], [np.array([0.1, 0.9]), [0.8, 0.2]]],
)
@pytest.mark.parametrize("column", ["predictions", 0])
def test_a_data_frame_of_one_column_holds_the_answers(cells, column):
    import pandas

    assert [one.label for one in predict(pandas.DataFrame({column: cells}))] == ["1", "0"]


_LEAVES = (
    st.none() | st.booleans() | st.integers(-1, 500) | st.floats() | st.text("ab ", max_size=3)
)
_KEYS = st.sampled_from(["label", "labels", "score", "scores", "error", "class", "a", 0])


@given(st.recursive(_LEAVES, lambda one: st.lists(one) | st.dictionaries(_KEYS, one), max_leaves=8))
def test_any_reply_is_read_with_finite_scores_or_refused(answer):
    try:
        (found,) = predict([answer])
    except ValueError as error:
        assert str(error).startswith("it returned")
    else:
        assert np.isfinite([*(found.scores or {}).values(), found.confidence or 0]).all()


def test_reads_a_data_frame_by_rows():
    import pandas

    frame = pandas.DataFrame({"bad": [0.9, 0.8], "good": [0.1, 0.2]})
    assert [one.label for one in predict(frame)] == ["bad", "bad"]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("good", "a str, not a list"),
        ({"good": 1.0}, "a dict, not a list"),
        ({"good"}, "a set, not a list"),
        (None, "a NoneType, not a list"),
        ([{"bad": float("nan"), "good": 1}], "NaN"),
        ([float("nan")], "neither a label"),
        ([0.7], "neither a label"),
        ([[0.7]], "neither a label"),
        ([None], "neither a label"),
        ([{}], "neither a label"),
        ([{"label": "bad", "score": float("nan")}], "NaN"),
        ([{"label": "bad", "score": "NaN"}], "NaN"),
        ([{"label": "bad", "certainty": float("nan")}], "NaN"),
        ([{"label": "bad", "score": 0, "success": False}], "the error"),
        ([("bad", float("nan"))], "NaN"),
        ([[{"label": "bad", "score": float("inf")}]], "infinite"),
        ([{"bad": float("inf"), "good": float("inf")}], "infinite"),
        (np.full((1, 2), -np.inf), "infinite"),
        (([["bad"]], [[float("nan")]]), "NaN"),
        ([{"error": 429}], "the error {'error': 429}"),
        ([{"error": 429, "wait": 600}], "the error"),
        ([{"label": "bad", "errorMessage": "too long"}], "the error.*too long"),
        ([{"label": 0, "error": True}], "the error"),
        ([{"status": 503, "seconds": 0.2}], "the error.*503"),
        ([{"detail": "Not Found"}], "no 'label' among.*'detail'"),
        ([{"verdict": 1, "confidence": 0.9}], "no 'label' among.*'verdict', 'confidence'"),
        ([["billing", "delivery"]], "--multi-label"),
    ],
)
def test_refuses_answers_that_are_not_labels(answers, message):
    with pytest.raises(ValueError, match=message):
        predict(answers)


def test_a_file_may_import_its_neighbours_and_print(capsys):
    Path("models").mkdir()
    Path("models/neighbouring_words.py").write_text("BEST = 'good'")
    Path("models/mine.py").write_text(
        "from neighbouring_words import BEST\n"
        "print('loading')\n"
        "def predict(texts):\n"
        "    print('predicting')\n"
        "    return [BEST] * len(texts)\n"
    )
    model = load_classifier("models/mine.py:predict")
    assert model.predict(["A text."]) == [Prediction("good")]
    assert capsys.readouterr() == ("", "loading\npredicting\n")


def test_a_changed_file_is_loaded_again_under_another_name():
    found = []
    for label in ("0", "10"):
        Path("mine.py").write_text(f"predict = lambda texts: [{label}]")
        model = load_classifier("mine.py:predict")
        assert model.predict(["A text."]) == [Prediction(label)]
        found.append(model.name)
    assert found[0].startswith("mine.py:predict@")
    assert found[0] != found[1]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "mine.py does not exist"),
        ("other = 3", "no function or model 'predict'"),
        ("predict = 3", "mine.py:predict: An object of type int cannot be used"),
        ("class predict: pass", "is a class"),
        ("def predict(", "SyntaxError"),
        ("import no_such_library", "ModuleNotFoundError.*no_such_library"),
        ("raise SystemExit(0)", "SystemExit"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(source, message):
    if source:
        Path("mine.py").write_text(source)
    with pytest.raises(AdvsupError, match=message):
        load_classifier("mine.py:predict")


@pytest.mark.parametrize("answer", [[0.1, 0.2, 0.7], 2, "sport"])
def test_labels_on_the_model_name_its_columns_and_numbers(answer):
    class Model:
        labels = ["world", "trade", "sport"]

        def predict(self, texts):
            return [answer for _ in texts]

    assert load_classifier(Model()).predict(["A text."])[0].label == "sport"


def test_too_few_scores_for_the_labels_are_refused():
    with pytest.raises(ValueError, match="2 scores for its 3 labels"):
        FunctionClassifier(lambda texts: [[0.5, 0.5]], labels=list("abc")).predict(["A text."])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mine.py", "mine.py:predict"),
        ("weights.pt", "torch_module.py"),
        ("gone.joblib", "does not exist"),
        ("", "Unknown model"),
    ],
)
def test_a_name_that_is_no_model_says_what_to_give(name, message):
    with pytest.raises(AdvsupError, match=message):
        load_classifier(name)
