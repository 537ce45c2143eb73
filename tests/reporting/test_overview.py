import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import advsup
from advsup.cli.main import app
from advsup.reporting.terminal import print_run


def rows(runs):
    lines = (
        advsup.report(runs, "markdown").split("## Overview")[1].split("\n\n")[1].splitlines()[2:]
    )
    return [line.strip("| ").split(" | ") for line in lines]


def test_a_row_for_each_run_then_the_papers(attack_run, augment_run):
    retrained = [f"{value} ±0.4" for value in (66.7, 90.0, 37.5, 25.0, 90.0, 25.0, 12.5)]
    assert rows([attack_run(), augment_run()]) == [
        ["1. sup, attack", "66.7", "90.0", "37.5", "25.0", "-", "-", "-"],
        ["2. sup, default", *retrained],
        ["SUP (published)", "68.0", "84.6", "28.0", "-", "83.3", "25.0", "-"],
        ["SCPN (published)", "72.2", "84.6", "29.2", "-", "83.3", "21.3", "-"],
    ]


def test_other_data_has_no_published_rows_and_says_which_accuracy(attack_run):
    run = attack_run(test_accuracy=False, dataset="demo", split="all")
    assert [row[2] for row in rows(run)] == ["87.5"]
    assert "Run 1: Acc is accuracy on the attacked examples" in advsup.report(run)


def edit_summary(run, **changes):
    summary = run.summary | {key: run.summary[key] | part for key, part in changes.items()}
    (run.folder / "summary.json").write_text(json.dumps(summary))


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "html"])
def test_acc_says_on_how_many_rows_it_stands(attack_run, augment_run, format):
    attack, augment = attack_run(), augment_run()
    assert "Acc stands" not in advsup.report([attack, augment], format)
    edit_summary(attack, counts={"test_errors": 50, "test_skipped": 2})
    edit_summary(augment, counts={"test_errors": 1, "test_skipped": 0, "test_scored": 3})
    text = advsup.report([attack, augment, attack_run(test_accuracy=False)], format)
    for note in (
        "10 of the 62 rows of the test split: 50 errors, 2 skipped",
        "3 of the 4 rows of the test split: 1 error, 0 skipped",
        "8 of the 10 rows of the dev split: 1 error, 1 skipped",
    ):
        assert " ".join(text.split()).count(f"Acc stands on {note}") == 2


@pytest.mark.parametrize(
    ("split", "limit", "rows"),
    [
        ("dev", None, "test split"),
        ("dev", 150, "test sample"),
        ("test", 150, "test sample"),
        ("held-out", None, "held-out split"),
        ("held-out", 150, "held-out sample"),
    ],
)
def test_the_heading_of_acc_says_what_was_measured(augment_run, split, limit, rows):
    run = augment_run(split=split, limit=limit)
    text = advsup.report(run, "markdown")
    assert re.findall(r"Acc \((.*)\) \|", text) == [rows]
    assert ("not on a whole test split" in text) == (rows != "test split")
    assert json.loads(advsup.report(run, "json"))["runs"][0]["acc_on"] == rows


def test_a_run_that_cannot_be_shown_does_not_block_the_others(attack_run, augment_run, capsys):
    attack_run()
    (augment_run().folder / "ratings.json").write_text("{")
    assert [one["folder"] for one in json.loads(advsup.report(format="json"))["runs"]] == [
        "01-attack"
    ]
    assert "damaged" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["report", "rate"])
def test_a_folder_that_was_cut_short_is_called_damaged(attack_run, command, name):
    sound, cut = attack_run(), attack_run()
    path = cut.folder / "examples.jsonl"
    path.write_text(path.read_text().splitlines(keepends=True)[0])
    status, out, err = command(name, cut.folder)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert "02-attack is damaged" in err
    assert advsup.report() == advsup.report(sound)


def test_valid_comes_from_people_once_they_have_rated(attack_run, add_ratings):
    run = attack_run()
    assert "Run 1: Valid is model-estimated; the judge saw 3." in advsup.report(run)
    add_ratings(run, "label")
    assert "Run 1: Valid is rated by people" in advsup.report(run)
    assert rows(run)[0][1] == "55.0"


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "html"])
def test_only_runs_that_do_not_compare_are_flagged(attack_run, format):
    runs = [attack_run(), attack_run(model="other", seed=3), attack_run(threshold=0.0)]
    flags = re.findall(r"Run \d does not compare[^<\n]*\.", advsup.report(runs, format))
    assert flags == ["Run 3 does not compare with run 1: threshold is 0.0, not 0.5."]


def test_the_report_prints_again_what_the_attack_printed(attack_run, capsys):
    run = attack_run()
    print_run(run)
    printed = capsys.readouterr().out
    result = CliRunner().invoke(app, ["report", str(run.folder)])
    assert result.stdout.endswith(printed)
    assert result.stdout == advsup.report(run.folder)


def test_with_no_folder_the_latest_of_each_kind_and_word_of_the_rest(
    attack_run, augment_run, write_run, capsys
):
    attack_run(), augment_run(), augment_run(method="plain"), augment_run(), attack_run()
    write_run("evaluate", {}, [], {"counts": {"total": 0}, "metrics": {}})
    Path("runs/stopped").mkdir()
    (attack_run().folder / "summary.json").write_text("{")
    shown = [run["folder"] for run in json.loads(advsup.report(format="json"))["runs"]]
    assert shown == ["05-attack", "03-augment", "04-augment"]
    err = capsys.readouterr().err
    for left_out in ("01-attack", "02-augment", "06-evaluate", "07-attack", "stopped"):
        assert left_out in err


def test_bad_input_gets_one_line_with_a_remedy(attack_run):
    with pytest.raises(advsup.AdvsupError, match="no finished run under runs/"):
        advsup.report()
    run = attack_run()
    with pytest.raises(advsup.AdvsupError, match="Choose one of: table, markdown"):
        advsup.report(run, "pdf")
    with pytest.raises(advsup.AdvsupError, match="holds no finished run"):
        advsup.report([run, "elsewhere"])
    with pytest.raises(advsup.AdvsupError, match="is a folder"):
        advsup.report(run, out="runs")
    (run.folder / "ratings.json").write_text('{"format": 2}')
    with pytest.raises(advsup.AdvsupError, match="newer advsup"):
        advsup.report(run)
    (run.folder / "ratings.json").unlink()
    (run.folder / "summary.json").write_text(json.dumps(run.summary | {"metrics": {}}))
    with pytest.raises(advsup.AdvsupError, match="01-attack is missing or damaged"):
        advsup.report(run)


def test_out_writes_a_file_and_prints_nothing(attack_run):
    attack_run()
    result = CliRunner().invoke(app, ["report", "--format", "markdown", "--out", "new/table.md"])
    assert (result.exit_code, result.stdout) == (0, "")
    assert Path("new/table.md").read_text("utf-8") == advsup.report(format="markdown")


def test_reporting_loads_no_model_library(attack_run):
    code = (
        "import sys, advsup\n"
        "for one in 'table markdown latex json html'.split(): advsup.report(sys.argv[1], one)\n"
        "print({'torch', 'transformers', 'datasets', 'scipy'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, attack_run().folder]
    root = Path(advsup.__file__).parents[1]
    assert subprocess.check_output(command, text=True, cwd=root) == "set()\n"


def test_a_models_labels_are_not_credited_to_people(attack_run, add_ratings):
    run = attack_run(dataset="mine.csv")
    add_ratings(run, "label")
    path = run.folder / "ratings.json"
    path.write_text(path.read_text().replace('"raters"', '"model_labelled": true, "raters"'))
    text = advsup.report([run], "markdown")
    assert "Valid is model-labelled" in text
    assert "people" not in text
