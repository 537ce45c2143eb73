import copy
import pickle
import sys

import pytest

from advsup import AdvsupError
from advsup.victims.function import FunctionClassifier
from advsup.victims.protocol import Prediction
from advsup.victims.querying import BATCH_SIZE, Answer, Fault, Victim, read_label_map

SENTIMENTS = "negative positive"


def victim(function, labels=SENTIMENTS, label_map=None):
    return Victim(FunctionClassifier(function), labels.split(), read_label_map(label_map))


def ask(answers, labels, label_map=None):
    texts = list(map(str, range(len(answers))))
    return victim(lambda batch: [answers[int(at)] for at in batch], labels, label_map).ask(texts)


@pytest.mark.parametrize(
    ("answers", "labels", "label_map", "expected"),
    [
        # By name, whatever the order or case.
        (["POSITIVE", "Negative "], SENTIMENTS, None, "positive negative"),
        ([{"positive": 0.9, "negative": 0.1}], SENTIMENTS, None, "positive"),
        ([{"positive": 0.9}, {"negative": 0.8}], SENTIMENTS, None, "positive negative"),
        (["neutral", "positive"], SENTIMENTS, None, "neutral positive"),
        ([1.0, 0], "0 1", None, "1 0"),
        # Numbers on one side count through the other side's names.
        ([1, 0], SENTIMENTS, None, "positive negative"),
        ([[0.1, 0.9]], "ham spam", None, "spam"),
        ([{"positive": 0.9, "negative": 0.1}], "0 1", None, "1"),
        (["positive"], "0 1", None, "1"),
        ([{"world": 1, "sport": 3, "trade": 2}], "0 1 2", None, "1"),
        (["LABEL_1", "LABEL_0"], SENTIMENTS, None, "positive negative"),
        (["LABEL_1"], "label_0 label_1", None, "label_1"),
        ([0, 1], SENTIMENTS, "negative=LABEL_1,positive=LABEL_0", "positive negative"),
        ([True, False], "0 1", None, "1 0"),
        ([1, 0], "false true", None, "true false"),
        ([True], "no yes", None, "yes"),
        (["__label__spam", "__label__ham"], "ham spam", None, "spam ham"),
        (["__label__1"], "ham spam", None, "spam"),
        (["__label__a"], "__label__a __label__b", None, "__label__a"),
        # A file with no labels.
        (["Ham", "spam"], "", None, "ham spam"),
        # A file of one class.
        ([1, 0], "positive", None, "positive negative"),
        (["negative"], "positive", None, "negative"),
        ([0], "1", None, "0"),
        # A map, written either way round.
        (["positive"], "keep refund", "keep=positive,refund=negative", "keep"),
        (["positive"], "keep refund", "positive=keep,negative=refund", "keep"),
        ([1, 0], SENTIMENTS, "negative=1,positive=0", "negative positive"),
        ([1, 0], "0 1", {0: 1, 1: 0}, "0 1"),
        ([-1, 1], SENTIMENTS, "negative=-1,positive=1", "negative positive"),
        ([0, 1], "1 2", "0=1,1=2", "1 2"),
    ],
)
def test_answers_are_labels_of_the_data(answers, labels, label_map, expected):
    assert ask(answers, labels, label_map) == expected.split()


@pytest.mark.parametrize(
    ("answers", "labels", "label_map"),
    [
        (["positive", "negative"], "keep refund", None),
        (["positive", "negative"], "keep refund", "keep=good,refund=bad"),
        ([{"positive": 1, "negative": 0}], "neg positive", None),
        ([[0.1, 0.9]], "0 1 2", None),
        ([{"negative": 0, "neutral": 0, "positive": 1}], "0 1", None),
        ([[0.1, 0.9]], "sport trade world", None),
        ([[0.1, 0.9]], "1 2", None),
        ([-1, 1], SENTIMENTS, None),
        (["ham", "spam"], "0 1", None),
    ],
)
def test_labels_that_could_only_be_guessed_are_refused(answers, labels, label_map):
    listed = ", ".join(labels.split())
    with pytest.raises(AdvsupError, match=rf"\({listed}\) are not the model's.*--label-map"):
        ask(answers, labels, label_map)


def test_a_pairing_by_position_is_announced(capsys):
    ask([0, 1], "ham spam")
    assert "--label-map ham=0,spam=1" in capsys.readouterr().err


def test_declared_labels_are_checked_before_any_query():
    classifier = FunctionClassifier(pytest.fail)
    classifier.labels = ["negative", "positive"]
    with pytest.raises(AdvsupError, match="--label-map"):
        Victim(classifier, ["keep", "refund"])


@pytest.mark.parametrize("text", ["good", "good=", "a=b=c", "a=x,b=x", "a=x,a=y"])
def test_a_malformed_map_is_refused(text):
    with pytest.raises(AdvsupError, match="--label-map"):
        read_label_map(text)


def test_each_distinct_text_is_sent_once_in_batches():
    sizes = []

    def model(texts):
        sizes.append(len(texts))
        return [int(text) % 2 for text in texts]

    numbers = [*range(BATCH_SIZE + 2)] * 2
    asked = victim(model, "0 1")
    assert asked.ask([]) == []
    assert asked.ask(list(map(str, numbers))) == [str(number % 2) for number in numbers]
    assert sizes == [BATCH_SIZE, 2]


@pytest.mark.parametrize(
    ("on_bad", "cause"),
    [
        (lambda: [1 / 0], "ZeroDivisionError"),
        (lambda: sys.exit(0), "SystemExit"),
        (lambda: [{"negative": float("nan"), "positive": 1}], "NaN"),
        (lambda: [], "0 answers for 1 texts"),
        (lambda: [""], "empty label"),
    ],
)
def test_a_fault_costs_only_its_own_text(on_bad, cause):
    def model(texts):
        return [one for text in texts for one in (on_bad() if text == "bad" else ["positive"])]

    first, fault, last = victim(model).ask(["a", "bad", "b"])
    assert first == last == "positive"
    assert cause in fault.cause


def test_a_long_run_of_faults_at_the_start_is_survived():
    answers = ask([None] * 150 + ["positive"] * 150, SENTIMENTS)
    assert all(isinstance(answer, Fault) for answer in answers[:150])
    assert answers[150:] == ["positive"] * 150


def test_a_model_that_always_fails_stops_the_run_early():
    calls = []

    def model(texts):
        calls.append(texts)
        raise ConnectionError("refused")

    with pytest.raises(AdvsupError, match="failed on every text.*ConnectionError: refused"):
        victim(model).ask(list(map(str, range(1000))))
    assert len(calls) < 20


@pytest.mark.parametrize("on_bad", [lambda: 1 / 0, lambda: {"error": 429}, lambda: "Try later"])
def test_a_model_that_fails_on_every_paraphrase_is_not_asked_about_each(on_bad):
    calls = []

    def model(texts):
        calls.append(texts)
        return ["positive" if text == "source" else on_bad() for text in texts]

    asked = victim(model)
    asked.settle(["source"])
    answers = asked.ask(list(map(str, range(2560))))
    assert all(isinstance(answer, Fault) for answer in answers)
    assert len(calls) < 100


@pytest.mark.parametrize("is_answered", [lambda n: n % 6 == 0, lambda n: n != 77])
def test_the_texts_that_a_model_can_answer_are_found_among_its_faults(is_answered):
    asked = victim(lambda texts: [1 // is_answered(int(text)) for text in texts])
    answers = asked.ask(list(map(str, range(300))))
    assert [answer == "positive" for answer in answers] == list(map(is_answered, range(300)))


def test_a_model_that_takes_one_text_at_a_time_answers_them_all():
    asked = victim(lambda texts: ["positive"])
    assert asked.ask(list(map(str, range(300)))) == ["positive"] * 300


@pytest.mark.parametrize(
    ("reply", "scores", "confidence"),
    [
        (1, None, None),
        ([0.25, 0.75], {"negative": 0.25, "positive": 0.75}, 0.75),
        ([-2.0, 0.0], {"negative": -2.0, "positive": 0.0}, 0.8808),
        ({"label": "POSITIVE", "score": 0.9}, None, 0.9),
        (("LABEL_1", 1.00001), None, 1),
        (("positive", 3.5), None, None),
    ],
)
def test_an_answer_has_its_scores_in_the_names_of_the_data(reply, scores, confidence):
    (answer,) = victim(lambda texts: [reply]).answers(["A text."])
    assert answer == Answer("positive", scores)
    assert answer.confidence == pytest.approx(confidence, abs=1e-4)


def test_a_classifier_with_columns_gets_each_text_with_its_row():
    class ByShop:
        name, labels, columns, asked = "by shop", None, ["shop"], []

        def predict(self, texts, rows):
            self.asked += texts
            return [Prediction(row["shop"]) for row in rows]

    rows = [{"shop": "north"}, {"shop": "south"}, {"shop": "north"}]
    assert Victim(ByShop(), ["north", "south"]).ask(["a"] * 3, rows) == ["north", "south", "north"]
    assert ByShop.asked == ["a", "a"]
    assert victim(lambda texts: [1] * len(texts)).ask(["a"] * 3, rows) == ["positive"] * 3


def test_a_victim_keeps_what_it_settled_but_no_answer():
    first = victim(lambda texts: ["neutral"] + ["positive"] * (len(texts) - 1))
    first.settle(["a", "b"])
    sent = copy.copy(first)
    sent.classifier = None
    second = pickle.loads(pickle.dumps(sent))
    second.classifier = FunctionClassifier(lambda texts: ["neutral", "mixed"])
    neutral, fault = second.ask(["b", "a"])
    assert (neutral, type(fault)) == ("neutral", Fault)
