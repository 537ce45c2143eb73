import os
import subprocess
import sys
from pathlib import Path

import pytest

import advsup

ATTACK = "attack --dataset demo --paraphraser rules --judge none --limit 3 --model model.py:predict"


def test_version(command):
    assert command("--version") == (0, f"advsup {advsup.__version__}\n", "")


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("attack --dataset imdb", "--dataset sst, demo"),
        ("attack --dataset sst --data-dir nowhere", "ADVSUP_DATA"),
        ("attack --dataset demo --model bert", "file.py:name"),
        ("attack --dataset demo --model nowhere.py:predict", "does not exist"),
        (f"{ATTACK} --parser stanza", "pip install '.[stanza]'"),
        (f"{ATTACK} --out model.py/run", "model.py/run"),
        (ATTACK, "failed on every text"),
        ("paraphrase Good. --template (S(NP", "PP , NP VP ."),
        ("paraphrase Good. --paraphraser scpn", "sup, rules"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(command, monkeypatch, arguments, remedy):
    monkeypatch.setitem(sys.modules, "stanza", None)
    Path("model.py").write_text("def predict(texts):\n    raise OSError('two\\nlines')")
    status, out, err = command(*arguments.split())
    assert (status, out) == (2, "")
    (line,) = err.splitlines()
    assert line.startswith("Error: ")
    assert remedy in line


@pytest.mark.parametrize("arguments", ["attack", "attack --dataset demo --top-k many", "atack"])
def test_a_usage_error_has_status_2(command, arguments):
    status, out, err = command(*arguments.split())
    assert (status, out) == (2, "")
    assert "advsup" in err


@pytest.mark.parametrize(
    "arguments",
    [
        "attack --dataset demo",
        "augment",
        "paraphrase Good.",
        "evaluate --dataset quora",
        "train parser",
        "train sup",
        "train classifier",
    ],
)
def test_every_command_that_runs_a_model_passes_on_its_device(command, arguments):
    status, _, err = command(*arguments.split(), "--device", "tpu")
    assert status == 2
    assert "Unknown --device 'tpu'" in err


def test_control_characters_and_markup_in_an_error_stay_text(command):
    Path("model.py").write_text("raise ValueError('\\x1b[2J\\r[bold]:smile:[/nothing]')")
    assert r"\x1b[2J\r[bold]:smile:[/nothing]" in command(*ATTACK.split()).err


def test_an_unexpected_error_shows_its_traceback_only_on_request(command, monkeypatch):
    monkeypatch.setattr("advsup.cli.attack.run_attack", lambda *_, **__: {}["key"])
    status, _, err = command(*ATTACK.split())
    assert (status, err.count("\n")) == (2, 1)
    assert "KeyError" in err and "ADVSUP_DEBUG=1" in err
    monkeypatch.setenv("ADVSUP_DEBUG", "1")
    status, _, err = command(*ATTACK.split())
    assert status == 2
    assert "Traceback" in err


def test_ctrl_c_is_quiet(command):
    Path("model.py").write_text("def predict(texts):\n    raise KeyboardInterrupt")
    status, out, err = command(*ATTACK.split())
    assert (status, out, err.strip()) == (2, "", "")


def paraphrase_in_a_process(**options):
    Path("made.tsv").write_text("source\tparaphrase\nZoë won.\tThe winner is Zoë.", "utf-8")
    arguments = ["paraphrase", "Zoë won.", "--paraphraser", "file:made.tsv"]
    return subprocess.run(
        [sys.executable, "-m", "advsup", *arguments], stderr=subprocess.PIPE, **options
    )


def test_a_closed_pipe_is_quiet(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reading, writing = os.pipe()
    os.close(reading)
    done = paraphrase_in_a_process(stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (2, b"")


def test_an_output_that_cannot_encode_a_letter_spells_it_out(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1251")
    done = paraphrase_in_a_process(stdout=subprocess.PIPE)
    assert done.returncode == 0
    assert rb"The winner is Zo\xeb." in done.stdout
