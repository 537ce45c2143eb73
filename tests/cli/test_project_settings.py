import json
from pathlib import Path

import pytest

PROJECT = """
[project]
name = "shop"

[tool.advsup]
dataset = "data.csv"
model = "mine.py:predict"
paraphraser = ["mine.py:reword"]
check = "none"
threshold = 0
label-map = {good = "up", bad = "down"}
fail-above = 10

[tool.advsup.augment]
data-only = true
"""


@pytest.fixture(autouse=True)
def _project(_own_working_directory):
    Path("pyproject.toml").write_text(PROJECT, encoding="utf-8-sig")
    Path("data.csv").write_text("text,label\nIt was fun.,good\nIt was dull.,bad\n")
    Path("mine.py").write_text(
        "predict = lambda texts: ['up' if 'fun' in one else 'down' for one in texts]\n"
        "reword = lambda texts: [[one.replace('fun', 'nice')] for one in texts]\n"
    )


def test_the_bare_command_runs_the_gate_and_says_which_file_it_read(command):
    status, out, err = command("attack")
    assert status == 1 and "above the limit of 10%" in out
    assert f"Settings from {Path('pyproject.toml').absolute()}" in err


def test_a_flag_overrides_the_file(command):
    assert command("attack", "--fail-above", "50", "--out", "run").status == 0
    assert json.loads(Path("run/summary.json").read_text())["gate"]["fail_above"] == 50


def test_augment_takes_the_shared_settings_that_it_has_and_its_own(command):
    assert "2 original rows and 1 paraphrases" in command("augment").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("efort = 'full'", "Did you mean effort?"),
        ("limit = 'all'", "--limit"),
        ("limit = ", "as TOML"),
    ],
)
def test_a_mistake_in_the_file_is_named(command, line, message):
    Path("pyproject.toml").write_text(f"[tool.advsup]\n{line}")
    status, _, err = command("attack", "--dataset", "data.csv")
    assert status == 2 and message in err
    assert command("attack", "--help").status == 0
