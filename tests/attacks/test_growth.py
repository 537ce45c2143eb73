"""Nothing is held in memory for each row. The models are stand-ins, so that many rows are quick."""

import gc
import sys
import tracemalloc
from pathlib import Path
from types import SimpleNamespace

import pytest

import advsup
from advsup.attacks import judging, results
from advsup.data import arrow, spool, writing
from advsup.paraphrase.loading import load_paraphrasers
from advsup.runs import loop as chunks
from advsup.runs.metrics import attack_metrics
from advsup.validity.check import ValidityCheck, Verdict

MODEL = """
def predict(texts):
    return ["bad" if text.startswith("Late") else "good" for text in texts]

def judge(texts):
    return ["bad" if "3" in text else "good" for text in texts]
"""


@pytest.fixture(autouse=True)
def _stand_ins(monkeypatch):
    def paraphrase(texts):
        return [[f"Late {text}"] for text in texts]

    def check(self, pairs):
        return [Verdict("7" not in source) for source, _ in pairs]

    monkeypatch.setattr("advsup.api.attack_paraphrasers", lambda *_: load_paraphrasers(paraphrase))
    monkeypatch.setattr(ValidityCheck, "check", check)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("model.py").write_text(MODEL)
    # Every buffer fills up within the smaller file.
    monkeypatch.setattr(spool, "_BYTES_PER_BLOCK", 10_000)
    monkeypatch.setattr(chunks, "MOST_CHARACTERS", 10_000)
    monkeypatch.setattr(writing, "_ROWS_PER_GROUP", 10)
    monkeypatch.setattr(arrow, "_ROWS_AT_ONCE", 10)
    monkeypatch.setattr(judging, "MOST_JUDGED", 10)
    monkeypatch.setattr("advsup.diagnosis.causes.MOST_TEXTS_GROUPED", 10)
    monkeypatch.setattr(results, "_EXAMPLES_CHECKED", 10)
    monkeypatch.setattr("advsup.data.json_file._LINES_SNIFFED", 10)
    monkeypatch.setattr("advsup.data.quoting.ROWS_SNIFFED", 2)
    monkeypatch.setattr("advsup.data.separators.ROWS_SNIFFED", 2)
    monkeypatch.setattr("advsup.data.header.ROWS_SNIFFED", 2)
    monkeypatch.setattr("advsup.data.cells._ROWS_EXAMINED", 10)


def write(name, size, padding=""):
    rows = ({"text": f"Train {at} came{padding}.", "label": "good"} for at in range(size))
    writing.write_rows(Path(name), rows)
    return name


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ("attack --judge model.py:judge --fail-above 100 --junit junit.xml", "rows.csv"),
        ("augment --data-only", "rows.jsonl"),
        ("augment --data-only --data-format parquet", "rows.csv"),
    ],
)
def test_memory_does_not_grow_with_the_rows(command, arguments, name):
    def peak(size):
        data = ["--effort", "paper", "--dataset", write(name, size, " to www." + "a" * 4000)]
        gc.collect()
        tracemalloc.start()
        try:
            result = command(*arguments.split(), *data, "--model", "model.py:predict")
            assert result.status == 0, result.err
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    command(
        *arguments.split(),
        "--effort=paper",
        "--dataset",
        write(name, 3),
        "--model",
        "model.py:predict",
    )
    few, third_of_the_added_texts = peak(30), 250 * 4000 / 3
    # The peak has spikes that do not recur, unlike growth with the rows.
    assert any(peak(280) - few < third_of_the_added_texts for _ in range(3))


def test_the_judges_labels_reach_the_file_as_they_would_a_list():
    options = {"model": "model.py:predict", "dataset": write("rows.csv", 40), "seed": 2}
    expected = advsup.attack(**options, judge="none").examples
    judge = SimpleNamespace(
        name="judge", label=lambda texts: ["bad" if "3" in text else "good" for text in texts]
    )
    judging.judge_failures(expected, judge, 2)
    run = advsup.attack(**options, judge="model.py:judge")
    assert run.examples == expected
    assert run.metrics == attack_metrics(expected) and run.metrics["valid"]["total"] == 10


def test_a_chunk_that_was_saved_in_part_is_worked_on_whole_and_saved_once(monkeypatch):
    monkeypatch.setattr(chunks, "MOST_CHARACTERS", 60)
    data, asked, stops = write("rows.csv", 10), [], ["Train 8 came."]

    def model(texts):
        if texts[0] in stops and stops.pop():
            raise KeyboardInterrupt
        asked.append(texts)
        return ["good"] * len(texts)

    with pytest.raises(KeyboardInterrupt):
        advsup.attack(model, data, out="run")
    saved = Path("run/examples.jsonl")
    lines = saved.read_bytes().splitlines(keepends=True)
    saved.write_bytes(b"".join(lines[:6]) + lines[6][:20])
    asked.clear()
    resumed = advsup.attack(model, data, out="run")
    assert [f"Late Train {at} came." for at in range(4, 8)] in asked
    assert resumed.examples == advsup.attack(model, data).examples
