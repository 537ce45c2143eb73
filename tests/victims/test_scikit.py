import csv
import io
import pickle
from pathlib import Path

import joblib
import pandas
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.multiclass import OneVsRestClassifier, OutputCodeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC

import advsup
from advsup import AdvsupError
from advsup.victims.loading import load_classifier

TEXTS = ["a goal", "the goal", "a vote", "the vote", "a bank", "the bank"]
TOPICS = ["sport", "sport", "world", "world", "trade", "trade"]
QUICK = {"paraphraser": "file:none.tsv", "judge": "none"}


def fitted(estimator, labels=TOPICS, texts=TEXTS, **vectoriser):
    return make_pipeline(TfidfVectorizer(**vectoriser), estimator).fit(texts, labels)


@pytest.fixture
def reviews(cases):
    Path("none.tsv").write_text("source\tparaphrase\nA.\tB.\n")
    with (cases / "reviews.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {"texts": [row["text"] for row in rows], "labels": [row["label"] for row in rows]}


@pytest.mark.parametrize("size", [4, 6])
@pytest.mark.parametrize("estimator", [LogisticRegression(), LinearSVC()])
def test_scores_are_probabilities_with_or_without_predict_proba(estimator, size):
    model = load_classifier(fitted(estimator, TOPICS[:size], TEXTS[:size]))
    assert model.labels == sorted(set(TOPICS[:size]))
    for prediction, label in zip(model.predict(TEXTS[:size]), TOPICS, strict=False):
        assert prediction.label == label == max(prediction.scores, key=prediction.scores.get)
        assert sum(prediction.scores.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    "estimator",
    [SVC(decision_function_shape="ovo"), OutputCodeClassifier(SVC(), code_size=5, random_state=0)],
)
def test_a_model_with_no_score_for_each_class_gives_labels(estimator):
    predictions = load_classifier(fitted(estimator)).predict(TEXTS)
    assert [(one.label, one.scores) for one in predictions] == [(one, None) for one in TOPICS]


def test_a_tuned_threshold_decides_the_label():
    tuned = FixedThresholdClassifier(LogisticRegression(), threshold=0.01)
    [prediction] = load_classifier(fitted(tuned, [0, 0, 1, 1], TEXTS[:4])).predict(["a goal"])
    assert prediction.label == "1"
    assert prediction.scores["0"] > 0.5


def test_a_search_a_pair_and_a_pipeline_over_a_data_frame_work():
    pipeline = fitted(LinearSVC())
    search = GridSearchCV(pipeline, {"linearsvc__C": [1, 2]}, cv=2).fit(TEXTS, TOPICS)
    columns = make_pipeline(make_column_transformer((TfidfVectorizer(), "body")), LinearSVC())
    columns.fit(pandas.DataFrame({"body": TEXTS}), TOPICS)
    for model in (search, (pipeline[0], pipeline[1]), columns):
        assert [one.label for one in load_classifier(model).predict(TEXTS)] == TOPICS


def test_a_model_that_cannot_be_pickled_is_attacked(reviews, cases):
    model = fitted(LinearSVC(), **reviews, preprocessor=lambda text: text.lower())
    model[-1].note = lambda: None
    assert advsup.attack(model, cases / "reviews.csv", **QUICK).metrics["accuracy"]["value"] == 100


@pytest.mark.parametrize("name", ["model.pkl", "model.joblib", "model.joblib.gz"])
def test_a_named_pickle_is_attacked_under_a_name_that_follows_its_content(name, reviews, cases):
    def save(model):
        Path(name).write_bytes(pickle.dumps(model)) if "pkl" in name else joblib.dump(model, name)

    save(fitted(LinearSVC(), **reviews))
    run = advsup.attack(name, cases / "reviews.csv", **QUICK)
    assert run.metrics["accuracy"]["value"] == 100
    assert run.summary["settings"]["model"] == load_classifier(name).name
    save(fitted(LinearSVC(C=2), **reviews))
    assert load_classifier(name).name != run.summary["settings"]["model"]


def test_the_name_of_a_python_file_follows_the_model_that_it_loads():
    Path("mine.py").write_text("import joblib\nmodel = joblib.load('model.joblib')")
    names = []
    for strength in (1, 1, 2):
        joblib.dump(fitted(LogisticRegression(C=strength)), "model.joblib")
        names.append(load_classifier("mine.py:model").name)
    assert names[0] == names[1] != names[2]


def test_a_pickle_is_not_opened_unless_it_is_named(monkeypatch):
    Path("folder").mkdir()
    joblib.dump(fitted(LinearSVC()), "folder/model.joblib")
    monkeypatch.setattr(joblib, "load", pytest.fail)
    with pytest.raises(AdvsupError, match="name it: --model folder/model.joblib"):
        load_classifier("folder")


@pytest.mark.parametrize("content", [b"", b"text,label", b"c__main__\nclean_my_text\n."])
def test_a_pickle_that_cannot_be_read_says_what_to_do(content):
    Path("model.pkl").write_bytes(content)
    with pytest.raises(AdvsupError, match="Loading model.pkl raised.*file.py:name"):
        load_classifier("model.pkl")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: fitted(LinearSVC())[-1], "4 features, not a text.*make_pipeline"),
        (lambda: fitted(Ridge(), range(6)), "one label among several"),
        (lambda: make_pipeline(TfidfVectorizer(), LinearSVC()), "not fitted"),
        (TfidfVectorizer, "cannot be used as the model"),
    ],
)
def test_what_cannot_classify_texts_is_refused(make, message):
    with pytest.raises(AdvsupError, match=message):
        load_classifier(make()).predict(TEXTS)


@pytest.mark.filterwarnings("ignore:Stochastic")
@pytest.mark.parametrize(
    "estimator",
    [OneVsRestClassifier(LinearSVC()), KNeighborsClassifier(1), MLPClassifier(2, max_iter=2)],
)
def test_a_model_fitted_on_an_indicator_matrix_is_not_cut_to_one_label(estimator):
    matrix = pandas.DataFrame([[1, 1, 1], [0, 0, 0], [1, 0, 1]] * 2).to_numpy()
    with pytest.raises(AdvsupError, match="several labels .*--multi-label"):
        load_classifier(fitted(estimator, matrix)).predict(TEXTS)


WIDE = """id,title,body,stars,floor,aisle,paid
1,2020,a goal,1.5,1,12,True
2,cup,the goal,,2,A3,False
3,poll,a vote,4,1,7,True
4,2020,the vote,NA,3,,False
5,rates,a bank,5,2,12,False
6,cup,the bank,2,3,A3,True
"""


def wide_pipeline():
    columns = make_column_transformer(
        (TfidfVectorizer(), "body"),
        (TfidfVectorizer(), "title"),
        (make_pipeline(SimpleImputer(), StandardScaler()), [3]),
        (OneHotEncoder(), ["floor", "aisle"]),
        ("passthrough", ["paid"]),
    )
    frame = pandas.read_csv(io.StringIO(WIDE))
    return make_pipeline(columns, LogisticRegression()).fit(frame, TOPICS), frame


@pytest.mark.parametrize("is_csv", [True, False])
def test_a_wide_pipeline_gets_each_row_with_its_text_replaced(is_csv):
    pipeline, frame = wide_pipeline()
    rows = list(csv.DictReader(io.StringIO(WIDE))) if is_csv else frame.to_dict("records")
    model, texts = load_classifier(pipeline), TEXTS[::-1]
    model.text_column = "body"
    assert model.columns == ["title", "stars", "floor", "aisle", "paid"]
    alone = [model.predict([text], [row])[0] for text, row in zip(texts, rows, strict=True)]
    expected = pipeline.predict_proba(frame.assign(body=texts))
    for found in (model.predict(texts, rows), alone):
        for prediction, scores in zip(found, expected, strict=True):
            assert list(prediction.scores.values()) == pytest.approx(scores)


@pytest.mark.parametrize(
    ("column", "message"),
    [("id", "--text-column"), ("review", "--text-column"), ("body", "also reads title, stars")],
)
def test_a_wide_pipeline_is_never_given_a_guess(column, message):
    model = load_classifier(wide_pipeline()[0])
    model.text_column = column
    with pytest.raises(AdvsupError, match=message):
        model.predict(TEXTS)


def test_columns_that_a_pipeline_drops_are_not_needed(reviews, cases):
    frame = pandas.DataFrame({"id": range(12), "review": reviews["texts"], "shop": "north"})
    model = make_pipeline(make_column_transformer((TfidfVectorizer(), "review")), LinearSVC())
    model.fit(frame, reviews["labels"])
    assert advsup.attack(model, cases / "reviews.csv", **QUICK).metrics["accuracy"]["value"] == 100


def test_an_attack_gives_a_pipeline_the_other_columns_of_each_row():
    texts = ["Because it rained, we stayed at home.", "We left early because it was cold."] * 6
    frame = pandas.DataFrame({"text": texts, "stars": [1, 1, 5, 5] * 3})
    frame["label"] = frame["stars"].map({1: "negative", 5: "positive"})
    frame.to_csv("wide.csv", index=False)
    columns = make_column_transformer((TfidfVectorizer(), "text"), (StandardScaler(), ["stars"]))
    model = make_pipeline(columns, LogisticRegression()).fit(frame, frame["label"])
    made = {"source": texts[:2], "paraphrase": [f"Well, {text}" for text in texts[:2]]}
    pandas.DataFrame(made).to_csv("made.tsv", sep="\t", index=False)
    run = advsup.attack(model, "wide.csv", paraphraser="file:made.tsv", judge="none", threshold=0)
    assert (run.metrics["accuracy"]["count"], run.metrics["failure"]["count"]) == (12, 0)
    assert run.summary["counts"]["errors"] == 0
