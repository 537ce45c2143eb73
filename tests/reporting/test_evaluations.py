import json
import re
from itertools import count

import pytest

import advsup
from advsup import AdvsupError
from advsup.reporting.published import TABLE_1
from advsup.reporting.terminal import print_run
from advsup.runs.evaluation import I_BLEU_WEIGHTS, ScoredPair, evaluation_metrics
from advsup.runs.metrics import rate
from advsup.runs.writer import open_run

FORMATS = ["table", "markdown", "latex", "json", "html"]
CARD = {
    "variant": "SUP-T",
    "control": "template",
    "shipped": False,
    "kl_weight": 0.3,
    "stage_two": [],
    "sentences": 120_000,
    "sentences_seen": 360_000,
    "minutes": 41.2,
    "under_trained": False,
}
TEMPLATE = "(ROOT (S (PP) (NP) (VP)))"
SCORED = [
    ScoredPair(0, "we eat at six", "at six we eat", TEMPLATE, "at six we eat", TEMPLATE, False, 1),
    ScoredPair(1, "we nap at ten", "at ten we nap", TEMPLATE, "we nap at ten", None, True, 0.9),
]


@pytest.fixture
def evaluation(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    numbers = count(1)

    def write(card=None, dataset="quora", **others):
        number = next(numbers)
        settings = {
            "dataset": dataset,
            "split": "test" if dataset in I_BLEU_WEIGHTS else "all",
            "data": dataset,
            "limit": None,
            "paraphraser": f"sup@{number}00000",
            "card": CARD | (card or {}),
            "may_decline": False,
            "parser": "builtin@1a",
            "s_bert": "org/model",
            "seed": 0,
        } | others
        if settings["paraphraser"] == "copy":
            settings["card"] = {"variant": "copy", "control": "none"}
        metrics = evaluation_metrics(SCORED, I_BLEU_WEIGHTS.get(dataset, 0.15))
        with open_run("evaluate", settings, f"runs/e{number:02}", 0) as run:
            return run.finish(SCORED, {"counts": {"total": 2}, "metrics": metrics, "warnings": []})

    return write


def tables(runs):
    """From each title to its rows, as lists of cells."""
    found = {}
    for block in advsup.report(runs, "markdown").replace("\\", "").split("### ")[1:]:
        title, *lines = block.splitlines()
        found[title] = [line[2:-2].split(" | ") for line in lines if line.startswith("| ")][1:]
    return found


def names(rows):
    return [row[0] for row in rows if "published" not in row[0]]


@pytest.mark.parametrize("dataset", I_BLEU_WEIGHTS)
def test_the_published_figures_fit_the_formula(dataset):
    """This would catch a figure that was copied into the wrong column."""
    off = {
        name
        for name, row in TABLE_1[dataset].items()
        if abs(row["bleu_ref"] - I_BLEU_WEIGHTS[dataset] * row["bleu_ori"] - row["i_bleu"]) > 0.15
    }
    # The paper's own figures for this row do not fit.
    assert off == ({"SUP-F stage 1"} if dataset == "paranmt" else set())


def test_table_1_has_a_row_for_each_model_and_mode_on_each_set(evaluation):
    shipped = {"stage_two": ["cvae", "sc"], "shipped": True}
    runs = [
        evaluation(shipped, paraphraser="sup@aa"),
        evaluation(shipped, paraphraser="sup@aa", may_decline=True),
        evaluation({"variant": "VAE", "control": "none", "under_trained": True}),
        evaluation(paraphraser="copy"),
        evaluation(shipped, "paranmt", paraphraser="sup@aa"),
    ]
    found = tables(runs)
    quora, name = found["Table 1: Quora test"], "SUP-T +cvae+sc, shipped"
    assert names(quora) == ["Copy the input", "VAE *", name, f"{name}, may decline"]
    assert [quora[1][at] for at in (1, 5, 6)] == ["50.0", "0.950", "50.0"]
    scpn = ["SCPN-T, supervised (published)", "71.6", "11.2", "18.4", "47.5", "0.708", "-"]
    assert scpn in found["Table 1: ParaNMT test"]
    budget = ["120,000", "360,000", "41", "0.3"]
    assert found["Training budgets"] == [["VAE *", *budget], [name, *budget]]
    text = advsup.report(runs, "markdown")
    for note in ("0.3 x BLEU-ori", "0.15 x BLEU-ori", "under-trained", "is not the paper's"):
        assert note in text
    assert max(len(line) for line in advsup.report(runs).splitlines() if "|" not in line) <= 80


def test_a_sweep_of_kl_weights_gives_table_4(evaluation):
    runs = [evaluation({"kl_weight": weight, "minutes": weight}) for weight in (1.0, 0.1)]
    rows = tables([*runs, evaluation(paraphraser="copy")])["Table 4: KL weights, Quora test"]
    assert names(rows) == ["Copy the input", "0.1", "1"]
    assert ["1.5 (published)", "21.4", "39.3", "80.7", "0.673", "-"] in rows
    other = evaluation({"kl_weight": 0.5, "stage_two": ["cvae"]})
    mixed = names(tables([*runs, other])["Table 1: Quora test"])
    assert mixed == ["SUP-T stage 1, KL 1.0", "SUP-T stage 1, KL 0.1", "SUP-T +cvae"]


def test_namesakes_are_told_apart_and_unlike_runs_are_flagged(evaluation):
    runs = [evaluation(dataset="mine.csv"), evaluation(dataset="mine.csv", parser="stanza")]
    rows = tables(runs)["Table 1: mine.csv"]
    assert [row[0] for row in rows] == ["SUP-T stage 1, id 100000", "SUP-T stage 1, id 200000 (!)"]
    assert "parser is stanza" in advsup.report(runs, "markdown")


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_shows_evaluations_alone_or_with_attacks(evaluation, attack_run, format):
    run = evaluation({"variant": "<b>mine</b>\x1b"})
    alone, mixed = advsup.report([run], format), advsup.report([run, attack_run()], format)
    assert "Verified" not in alone
    assert "1. sup, attack" in mixed
    for text in (alone, mixed):
        assert "0.95" in text
        assert "0.866" in text
        assert "\x1b" not in text
        assert "at six" not in text
        assert "<b>" not in text or format in {"table", "json"}


def test_the_latest_run_of_each_model_is_found(evaluation, attack_run):
    attack_run()
    for dataset in ("quora", "quora", "paranmt"):
        evaluation(dataset=dataset, paraphraser="sup@aa")
    report = json.loads(advsup.report(format="json"))
    assert [one["folder"] for one in report["evaluations"]] == ["e02", "e03"]
    assert len(report["runs"]) == 1


@pytest.mark.parametrize("format", FORMATS)
def test_a_model_is_never_credited_as_people(evaluation, format):
    run, third = evaluation(), rate([1, 0, 0])
    quality = {"raters": 1, "items": 3, "model_labelled": True, "esm_h": rate([1, 1, 0])}
    quality |= {"scores": dict.fromkeys("210", third), "copies": rate([0, 0, 0])}
    (run.folder / "ratings.json").write_text(json.dumps({"format": 1, "quality": quality}))
    text = advsup.report([run], format)
    assert re.search("model.labelled", text)
    assert "people" not in text
    ours, *published = tables([run])["Table 3: quality, model-labelled"]
    assert ours[1:] == ["33.3", "33.3", "33.3", "66.7", "0.0"]
    assert published[-1] == ["SUP-T (published)", "35.0", "30.0", "35.0", "62.6", "-"]


def test_a_damaged_run_is_named(evaluation):
    run = evaluation()
    del run.summary["metrics"]["s_bert"]
    (run.folder / "summary.json").write_text(json.dumps(run.summary))
    with pytest.raises(AdvsupError, match="e01 is missing or damaged"):
        advsup.report([run])


def test_one_run_is_shown_with_its_formula_and_outputs(evaluation, capsys):
    print_run(evaluation())
    shown = capsys.readouterr().out
    assert "i-BLEU = BLEU-ref - 0.3 x BLEU-ori" in shown
    assert re.search("output +at six we eat", shown)
    assert "we nap" not in shown
