"""Markdown, LaTeX and JSON: the formats that get committed."""

import json
import shutil
import string
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import advsup
from advsup.reporting.sharing import without_paths

AWKWARD = "[*a](b) <b>$x^2$</b> 50% R&D #1_~ {\\input c} `|` --"


@pytest.mark.parametrize("format", ["markdown", "latex", "json"])
def test_no_example_sentences_and_no_absolute_paths(attack_run, augment_run, outcomes, format):
    runs = [
        attack_run(model="/home/someone/my models/victim.py:predict"),
        augment_run(held_out="/home/someone/scpn.tsv", judge="hf:/home/someone/judge"),
    ]
    text = advsup.report(runs, format)
    assert all(kept in text for kept in ("Errors: 1", "victim.py:predict", "scpn.tsv"))
    sentences = [one.text for outcome in outcomes for one in (outcome, *outcome.paraphrases)]
    for private in (*sentences, "someone", "my models", str(Path.cwd())):
        assert private not in text


@pytest.mark.parametrize("format", ["markdown", "latex", "json"])
@pytest.mark.parametrize(
    "text", ["zebra", "it's zebra", "dogs' \"zebra\" and' zebra", "a\\' zebra"]
)
def test_no_text_comes_along_in_a_warning_or_a_setting(attack_run, format, text):
    run = attack_run(label_map={f"a {text}": "1", "good": "0"}, text_column=text)
    warnings = [
        f"The model's answer {text!r} is no label of the data, so it counts as wrong.",
        f"The model lacks {'a'!r}, {text!r} and {text!r}, whose rows are misclassified.",
        f"The model lacks these labels of the data: a, {text}. Their rows (3) count as wrong.",
        f"If so, use --label-map {text}=0,a=1.",
        f"Model errors: 2. The first is id 7: ValueError: {text}.",
        f"It replied {text!r}"[:-1],
    ]
    (run.folder / "summary.json").write_text(json.dumps(run.summary | {"warnings": warnings}))
    report = advsup.report(run, format)
    assert "zebra" not in report
    assert "The model's answer (not shown) is no label of the data" in report
    assert format != "json" or '"good": "0"' in report
    assert "zebra" in advsup.report(run, "html")


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        ("file:/a/b.tsv,/c/d|judge:hf:org/name", "file:b.tsv,d|judge:hf:org/name"),
        ("judge is /a/b, not /c/d.", "judge is b, not d."),
        (r"model:C:\Users\me\m.py:f", "model:m.py:f"),
        ("http://localhost:8000/predict", "http://localhost:8000/predict"),
        ("either / or, 1/2", "either / or, 1/2"),
    ],
)
def test_only_absolute_paths_lose_their_folders(text, shared):
    assert without_paths(text) == shared


def test_markdown_renders_names_as_they_are(augment_run):
    run = augment_run(method=AWKWARD, held_out=AWKWARD, dataset=AWKWARD)
    blocks = MarkdownIt("js-default", {"html": True}).parse(advsup.report(run, "markdown"))
    spans = [span for block in blocks for span in block.children or []]
    assert {span.type for span in spans} == {"text", "code_inline"}
    assert {AWKWARD, f"1. sup, {AWKWARD}", run.summary["signature"]} <= {
        span.content for span in spans
    }


def test_json_holds_the_table_and_the_summaries(attack_run, augment_run):
    runs = [attack_run(), augment_run(top_k=5)]
    report = json.loads(advsup.report(runs, "json"))
    attack, augment = report["runs"]
    assert report["format"] == 1
    assert (attack["valid_by"], attack["before"]["acc"]["value"]) == ("model", 90.0)
    assert (attack["after"], augment["after"]["failure"]["value"]) == ({}, 25.0)
    assert (attack["differs"], augment["differs"]) == ([], ["top_k"])
    assert all(augment[key] == runs[1].summary[key] for key in ("signature", "metrics", "change"))
    assert [row["after"]["failure"]["value"] for row in report["published"]] == [25.0, 21.3]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_things_are_called(attack_run, augment_run, add_ratings):
    name = f"{string.punctuation} Zoë’s crème ą ß 电影 😍 \x00\n\n\ud800 ^^M {'long' * 40}"
    attack = attack_run(model=name, paraphraser=name, dataset=name)
    add_ratings(attack, "label", "quality")
    runs = [augment_run(method=name, held_out=AWKWARD), attack, augment_run(held_out="*")]
    assert advsup.report(runs, "latex", out="report.tex").isascii()
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report.tex"]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout
    assert Path("report.pdf").read_bytes().startswith(b"%PDF")
    assert "Overfull" not in result.stdout


def test_an_echo_and_a_label_that_is_a_text_stay_out_of_a_real_runs_reports():
    def model(texts):
        scores = {"good": 0.9, "bad": 0.1}
        return [text if "zebra" in text else scores for text in texts]

    rows = [(f"Tent number {at} was fine.", ("good", "bad")[at % 2]) for at in range(8)]
    rows += [("A zebra ate the tent.", "good"), ("It left.", "so the zebra ran off")]
    Path("made.tsv").write_text("source\tparaphrase\nIt left.\tIt went.\n")
    run = advsup.attack(model, rows, paraphraser="file:made.tsv")
    assert "zebra" in " ".join(run.summary["warnings"])
    for format in ("markdown", "latex", "json"):
        assert "zebra" not in advsup.report(run, format)
