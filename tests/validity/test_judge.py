import pytest

from advsup.errors import AdvsupError
from advsup.validity.judge import SENTIMENT_JUDGE, ZERO_SHOT_JUDGE, choose_judge
from advsup.validity.protocol import BASE_MODEL
from advsup.victims.loading import load_classifier

SENTIMENTS = ["negative", "positive"]


def by_keyword(texts):
    if "crash" in texts:
        raise RuntimeError("no")
    return ["POSITIVE" if "good" in text else "NEGATIVE" for text in texts]


@pytest.mark.parametrize("dataset", ["sst", "demo"])
def test_the_sentiment_sets_have_a_default_judge(dataset):
    assert choose_judge(None, dataset, SENTIMENTS, "bilstm").name == SENTIMENT_JUDGE


def test_the_default_judge_reads_sentiment():
    judge = choose_judge(None, "demo", SENTIMENTS, "bilstm")
    assert judge.label(["A dull, lifeless film.", "A joy from start to finish."]) == SENTIMENTS


@pytest.mark.parametrize(("judge", "dataset"), [(None, "mine.csv"), ("none", "sst")])
def test_no_judge(judge, dataset):
    assert choose_judge(judge, dataset, SENTIMENTS, "bilstm") is None


@pytest.mark.parametrize("victim", [SENTIMENT_JUDGE, SENTIMENT_JUDGE.replace("distilbert/", "")])
def test_the_default_judge_never_judges_itself(victim):
    assert choose_judge(None, "sst", SENTIMENTS, victim).name == ZERO_SHOT_JUDGE
    with pytest.raises(AdvsupError, match="is the model under attack"):
        choose_judge(SENTIMENT_JUDGE, "sst", SENTIMENTS, victim)


@pytest.mark.parametrize(
    "judge",
    [
        "hf:cross-encoder/nli-deberta-v3-xsmall",
        "zero-shot:cross-encoder/NLI-DeBERTa-v3-xsmall",
    ],
)
def test_a_model_of_the_validity_check_is_refused(judge):
    with pytest.raises(AdvsupError, match="validity check uses"):
        choose_judge(judge, "sst", SENTIMENTS, "bilstm")


def test_the_victim_function_is_refused():
    with pytest.raises(AdvsupError, match="is the model under attack"):
        choose_judge(by_keyword, "sst", SENTIMENTS, load_classifier(by_keyword).name)


def test_two_lambdas_get_only_a_warning(capsys):
    judge = choose_judge(lambda texts: by_keyword(texts), "sst", SENTIMENTS, "<lambda>")
    assert judge.label(["good"]) == ["positive"]
    assert "both named <lambda>" in capsys.readouterr().err


@pytest.mark.parametrize("judge", ["bert", "missing.py:predict"])
def test_a_bad_name_fails_when_the_judge_is_chosen(judge):
    with pytest.raises(AdvsupError, match="Cannot load the judge.*--judge none"):
        choose_judge(judge, "sst", SENTIMENTS, "bilstm")


def test_a_function_in_a_file(tmp_path):
    (tmp_path / "judge.py").write_text("def predict(texts): return [1] * len(texts)")
    assert choose_judge("judge.py:predict", "x.csv", SENTIMENTS, "").label(["a"]) == ["positive"]


def test_a_text_that_the_judge_fails_on_has_no_label():
    judge = choose_judge(by_keyword, "x.csv", SENTIMENTS, "bilstm")
    assert judge.label(["good", "crash", "bad"]) == ["positive", None, "negative"]


@pytest.mark.parametrize(
    ("labels", "label_map", "expected"),
    [
        (["0", "1"], {}, "1"),
        (["0", "1"], {"0": "positive", "1": "negative"}, "0"),
        (["down", "up"], {"positive": "up", "negative": "down"}, "up"),
        # These two say only that the victim's labels are the wrong way round.
        (SENTIMENTS, {"positive": "negative", "negative": "positive"}, "positive"),
        (SENTIMENTS, {"positive": "0", "negative": "1"}, "positive"),
    ],
)
def test_answers_are_in_the_labels_of_the_data(labels, label_map, expected):
    judge = choose_judge(by_keyword, "x.csv", labels, "bilstm", label_map)
    assert judge.label(["good"]) == [expected]


def test_the_base_of_a_users_adapter_cannot_be_the_judge():
    with pytest.raises(AdvsupError, match="validity check uses"):
        choose_judge(f"hf:{BASE_MODEL}", "sst", SENTIMENTS, "bilstm", check="builtin:mine")


@pytest.mark.parametrize(("judge", "check"), [("zero-shot:a/nli", "hf:nli"), ("m.py:f", "m.py:f")])
def test_a_users_check_cannot_be_the_judge(judge, check):
    with pytest.raises(AdvsupError, match="cannot also be the judge"):
        choose_judge(judge, "rows.csv", ["bad", "good"], "victim", check=check)
