"""Attacks on a user's data: without labels, with splits, and when the machine lets them down."""

import json
import resource
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas
import pytest

import advsup
from advsup import AdvsupError
from advsup.attacks import templates
from advsup.data.loading import load_split
from advsup.syntax.frequent import shipped_templates
from advsup.syntax.parsers import load_parser

KETTLE = "I returned the kettle because the lid would not close."
FRONTED = "Because the lid would not close, I returned the kettle."
QUESTIONS = ["Where is the station?", "What does the ticket cost?", "how do I reset my password"]


def attack(model, dataset, **options):
    return advsup.attack(model, dataset, **{"paraphraser": "rules"} | options)


def by_opening(texts):
    return ["negative" if text.startswith(("I ", "We ")) else "positive" for text in texts]


@pytest.fixture
def made():
    Path("made.tsv").write_text(f"source\tparaphrase\n{KETTLE}\t{FRONTED}\n")
    return "file:made.tsv"


def test_without_labels_a_changed_prediction_is_a_failure(made):
    run = attack(by_opening, [KETTLE, "A charming book.", ""], paraphraser=made, fail_above=10)
    assert [one.status for one in run.examples] == ["failed", "no_paraphrase", "skipped"]
    assert {one.label for one in run.examples} == {None}
    rates = {name: rate["value"] for name, rate in run.metrics.items()}
    assert rates.items() >= {"accuracy": None, "valid": None, "verified_failure": 50}.items()
    assert "changes the model's prediction" in run.summary["warnings"][0]
    assert not run.passed
    page = advsup.report([run.folder], "html")
    assert FRONTED.split()[-2] in page
    assert 'class="label">negative<' in page
    replayed = advsup.attack(by_opening, paraphraser=f"file:{run.folder}")
    assert [(one.label, one.status) for one in replayed.examples] == [("negative", "failed")]


def test_every_form_of_the_reference_gives_its_result(cases, made):
    def result(dataset):
        run = attack(by_opening, dataset, paraphraser=made)
        return run.metrics, [(one.text, one.status) for one in run.examples]

    names = ["reviews_spreadsheet.csv", "reviews_windows.csv", "reviews_numbered.tsv"]
    forms = [*(cases / name for name in names), pandas.read_csv(cases / "reviews.csv")]
    forms.append(forms[-1].itertuples())
    assert list(map(result, forms)) == [result(cases / "reviews.csv")] * 5


def test_templates_come_from_the_training_split_and_acc_from_the_test_split():
    train = ["Yesterday, we left early."] * 3 + ["We left early."]
    test = [("We left.", "negative"), ("We won.", "positive"), ("Hidden.", -1), ("", "negative")]
    splits = {"train": train, "validation": [(KETTLE, "negative")], "test": test}
    run = attack(lambda texts: ["negative"] * len(texts), splits, top_k=3)
    first, second, third = run.summary["settings"]["templates"]
    assert "(,) (NP) (VP)" in first
    assert [second, third] == list(map(str, shipped_templates(2)))
    assert (run.metrics["test_accuracy"]["count"], run.metrics["test_accuracy"]["total"]) == (1, 2)


def test_a_flawed_test_split_does_not_stop_the_attack(made, capsys):
    splits = {"dev": [("We left.", "negative")], "test": []}
    assert "test_accuracy" not in attack(by_opening, splits, paraphraser=made).metrics
    assert "The test split is not used" in capsys.readouterr().err


def test_a_file_of_questions_gets_templates_of_questions_and_of_statements():
    statements = templates.default_templates(load_split([KETTLE] * 9 + QUESTIONS[:1]), "builtin")
    assert statements[:10] == shipped_templates(10)
    mixed = templates.default_templates(load_split(QUESTIONS), "builtin")
    assert [one.top for one in mixed[:2]] == ["SBARQ", "S"]


def test_parsing_grows_linearly_and_the_training_sample_is_bounded(monkeypatch):
    parser, parsed = load_parser("builtin"), []
    tree = parser.parse([KETTLE[:-1].split() + ["."]])[0]
    monkeypatch.setattr(
        type(parser),
        "parse",
        lambda _, sentences: [parsed.append(one) or tree for one in sentences],
    )
    monkeypatch.setattr(templates, "MOST_PARSED", 20)
    splits = {
        "train": [f"{KETTLE} {KETTLE}"] * 50,
        "dev": [" ".join(KETTLE.replace("lid", f"lid{at}") for at in range(200))],
    }
    attack(lambda texts: ["negative"] * len(texts), splits)
    assert (len(parsed), max(map(len, parsed))) == (20 + 200, 11)


@pytest.mark.parametrize(
    "answers", [{"We left.": 0, "Fine.": 1}, {"We left.": "sad", "Fine.": "glad"}]
)
def test_a_model_may_answer_with_the_numbers_or_names_that_the_data_declares(made, answers):
    import datasets

    rows = datasets.Dataset.from_dict({"text": ["We left.", "Fine."], "label": [0, 1]})
    rows = rows.cast_column("label", datasets.ClassLabel(names=["sad", "glad"]))
    run = attack(lambda texts: [answers[text] for text in texts], rows, paraphraser=made)
    assert [one.prediction for one in run.examples] == ["sad", "glad"]


def test_a_text_past_the_limit_never_reaches_the_model(made):
    (outcome,) = attack(lambda texts: 1 / 0, ["Fine. " * 20_000], paraphraser=made).examples
    assert (outcome.status, "over the limit of 100,000" in outcome.reason) == ("skipped", True)


@contextmanager
def largest_file(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("room", [10, 3000])
def test_a_full_disk_is_explained_and_the_run_resumes_to_the_same_result(made, room, capsys):
    def model(texts):
        if any("bad row" in text for text in texts):
            raise ValueError("bad row")
        return by_opening(texts)

    # Only rows that the model cannot answer are left when the run resumes.
    rows = [(f"We left at {n}.", "negative") for n in range(10)] + [("A bad row.", "positive")] * 20
    whole = attack(model, rows, paraphraser=made)
    with pytest.raises(AdvsupError, match="no room.*repeat the command"), largest_file(room):
        attack(model, rows, paraphraser=made, out="out")
    resumed = attack(model, rows, paraphraser=made, out="out")
    assert ("Resuming" in capsys.readouterr().err) == (room > 10)
    assert resumed.examples == whole.examples
    assert resumed.summary | {"seconds": 0} == whole.summary | {"seconds": 0}


def test_a_run_that_was_killed_as_it_began_does_not_block_its_folder(made):
    Path("out").mkdir()
    for name in (".lock", ".settings.json.4242.tmp"):
        Path("out", name).write_text("{")
    attack(by_opening, ["We left."], paraphraser=made, out="out")
    names = {path.name for path in Path("out").iterdir()}
    assert names == {"examples.jsonl", "failures.jsonl", "summary.json"}


def test_with_no_network_and_an_empty_cache(made, monkeypatch, tmp_path):
    attack(by_opening, ["We left."], paraphraser=made)
    for name in ("ADVSUP_DATA", "HF_HUB_CACHE", "ADVSUP_DEBUG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    commands = ["--help", "report", "paraphrase Good.", "attack --dataset demo"]
    commands += ["attack --dataset sst --paraphraser file:made.tsv", "attack --dataset trec"]
    script = (
        "import json, sys\nfrom advsup.cli.main import main\nstatuses = []\n"
        f"for line in {commands}:\n"
        "    sys.argv[1:] = line.split()\n"
        "    try:\n        main()\n"
        "    except SystemExit as stop:\n        statuses.append(stop.code)\n"
        "print(json.dumps(statuses))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert json.loads(done.stdout.splitlines()[-1]) == [0, 0, 2, 2, 2, 2]
    errors = [line for line in done.stderr.splitlines() if line.startswith("Error: ")]
    remedies = ["HF_HOME", "HF_HOME", "ADVSUP_DATA", "ADVSUP_DATA"]
    assert all(remedy in error for remedy, error in zip(remedies, errors, strict=True)), errors
