import random

import pandas
import pytest

from advsup import AdvsupError
from advsup.data.examples import Example, Split
from advsup.data.loading import load_split
from advsup.victims.function import FunctionClassifier
from advsup.victims.querying import Victim


def split_of(labels, seed=0):
    """Four rows of each label. A text ends in the position of its label among `labels`."""
    rows = [(f"row {n} of class {at}", label) for at, label in enumerate(labels) for n in range(4)]
    random.Random(seed).shuffle(rows)
    return load_split(pandas.DataFrame(rows, columns=["text", "label"]))


def answering(answers, declared=None):
    return FunctionClassifier(
        lambda texts: [answers[int(one[-1])] for one in texts], None, declared
    )


def right(classifier, split, label_map=None, with_labels=True):
    victim = Victim.for_split(classifier, split, label_map)
    texts, labels = zip(*((one.text, one.label) for one in split.examples), strict=True)
    answers = victim.settle(texts, labels=labels if with_labels else None)
    return sum(answer.label == label for answer, label in zip(answers, labels, strict=True))


def best_first(names):
    return [
        [{"label": best, "score": 0.8}] + [{"label": a, "score": 0.1} for a in names if a != best]
        for best in names
    ]


OPEN_TO_TWO_READINGS = [
    (["0", "1", "2"], best_first(["sport", "money", "space"])),
    (["Cooking", "bedding", "walking"], [0, 1, 2]),
    (["bedding", "Cooking", "walking"], [0, 1, 2]),
    (["SPAM", "ham"], [[0.9, 0.1], [0.1, 0.9]]),
    (["1", "2", "3"], [0, 1, 2]),
    (["0", "1", "2"], [1, 2, 3]),
    (["1", "2"], [[0.9, 0.1], [0.1, 0.9]]),
    (["0", "4"], [0, 1]),
    (["fraud", "honest"], [True, False]),
]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("labels", "answers"), OPEN_TO_TWO_READINGS)
def test_labelled_rows_decide_between_readings_in_any_order(labels, answers, seed, capsys):
    assert right(answering(answers), split_of(labels, seed)) == 4 * len(labels)
    assert "--label-map" in capsys.readouterr().err


@pytest.mark.parametrize(("labels", "answers"), OPEN_TO_TWO_READINGS)
def test_two_readings_that_nothing_decides_are_refused(labels, answers):
    with pytest.raises(AdvsupError, match="--label-map"):
        right(answering(answers), split_of(labels), with_labels=False)


def test_a_model_that_bears_out_neither_reading_is_offered_both():
    guessing = FunctionClassifier(lambda texts: [int(text[4]) % 3 for text in texts])
    with pytest.raises(AdvsupError, match="more than one way.*1=0,2=1,3=2 or 1=1"):
        right(guessing, split_of(["1", "2", "3"]))
    assert right(guessing, split_of(["1", "2", "3"]), {"1": "1"}) == 2


def test_a_pairing_by_position_that_the_answers_belie_is_refused_with_the_map_that_works():
    model, split = answering([0, 1, 2]), split_of(["money", "sport", "space"])
    with pytest.raises(AdvsupError, match="money=0,space=2,sport=1"):
        right(model, split)
    assert right(model, split, {"money": "0", "space": "2", "sport": "1"}) == 12


def test_class_numbers_are_not_counted_through_a_file_that_lacks_a_class():
    model = answering([0, 2, 3, 0])
    with pytest.raises(AdvsupError, match="do not pair by position.*flight=2,meal=3"):
        right(model, split_of(["fare", "flight", "meal", "seat"]))


def test_numbers_in_another_order_are_pointed_out():
    split = split_of(["0", "1", "2"])
    victim = Victim.for_split(answering([0, 2, 1]), split)
    victim.settle([one.text for one in split.examples], None, [one.label for one in split.examples])
    (warning,) = victim.warnings(split.labels, dict.fromkeys(split.labels, 4))
    assert "--label-map 0=0,1=2,2=1" in warning


@pytest.mark.parametrize(
    ("names", "answers"),
    [
        (["1", "2"], [0, 1]),
        (["1", "2"], [1, 2]),
        (["1", "0"], [0, 1]),
        (["5", "3", "1"], [0, 1, 2]),
        (["spam", "ham"], [0, 1]),
        (["spam", "ham"], ["spam", "ham"]),
    ],
)
def test_a_model_may_answer_in_the_numbers_or_the_names_of_the_classes(names, answers):
    examples = [Example(at, f"class {at % len(names)}", name) for at, name in enumerate(names * 5)]
    split = Split("data", "test", "hf", examples, class_names=names)
    assert right(answering(answers), split) == len(examples)


def test_a_record_under_unknown_keys_is_not_read_as_scores():
    records = [{"outcome": 0, "certainty": 0.9}, {"outcome": 1, "certainty": 0.8}]
    with pytest.raises(AdvsupError, match="keys certainty, outcome, which are not scores"):
        right(answering(records), split_of(["0", "1"]))


def test_labels_that_a_model_lacks_are_named_and_count_as_misclassified():
    model = answering(["fare", "flight", "meal", "flight"], ["fare", "flight", "meal", "seat"])
    split = split_of(["fare", "flight", "meal", "day_name"])
    assert right(model, split) == 12
    victim = Victim.for_split(model, split)
    answered = set(victim.ask([one.text for one in split.examples]))
    (warning,) = victim.warnings(answered, dict.fromkeys(split.labels, 4))
    assert "day_name. Their rows (4)" in warning
    assert "--label-map" not in warning
    with pytest.raises(AdvsupError, match="it lacks day_name"):
        victim.own_labels()


def test_a_model_fitted_on_atis_goes_on_without_the_labels_that_only_the_test_split_has(data_dir):
    train, test = (load_split(data_dir / f"classification/atis.{a}.tsv") for a in ("train", "test"))
    model = FunctionClassifier(lambda texts: train.labels[:1] * len(texts), labels=train.labels)
    victim = Victim.for_split(model, test)
    victim.settle([test.examples[0].text])
    (warning,) = victim.warnings([], dict.fromkeys(test.labels, 1))
    lacking = set(test.labels) - set(train.labels)
    assert lacking
    assert all(label in warning for label in lacking)
