import pickle
import sys
import threading
from pathlib import Path
from unittest.mock import patch

import pytest

import advsup
from advsup import AdvsupError
from advsup.data.examples import Example
from advsup.runs import loop as chunks
from advsup.syntax.parsers import load_parser

ROWS = [(f"We waited {n} hours despite our booking.", "negative") for n in range(2, 8)]
ROWS += [("The soup was lovely.", "positive"), ("We stayed because it was lovely.", "positive")]
OPTIONS = {"paraphraser": "rules", "judge": "none"}


class Elsewhere:
    """Gives each chunk to a new worker made from a pickle, the last chunk first."""

    def __init__(self, before_loading=lambda: None):
        self.before_loading, self.chunks = before_loading, 0

    def map(self, work, chunks):
        self.pickled = pickle.dumps(work)
        self.before_loading()
        results = [pickle.loads(self.pickled)(chunk) for chunk in list(chunks)[::-1]]
        self.chunks += len(results)
        yield from results[::-1]


def with_executor(call):
    def run(*arguments, executor=None, **options):
        with patch("advsup.api._executor", lambda settings: executor):
            return call(*arguments, **options)

    return run


attack, augment = with_executor(advsup.attack), with_executor(advsup.augment)


def numbered(texts):
    """It declares no labels, and it fails on a whole chunk."""
    if any("soup" in text or "stayed" in text for text in texts):
        raise KeyError("lovely")
    return [int(text.startswith("Despite our booking, we waited 3")) for text in texts]


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "MOST_CHARACTERS", 120)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize("budget", [None, 4])
def test_outcomes_depend_on_no_process_and_no_earlier_chunk(budget):
    executor = Elsewhere()
    here = attack(numbered, ROWS, budget=budget, **OPTIONS)
    there = attack(numbered, ROWS, budget=budget, executor=executor, **OPTIONS)
    assert executor.chunks == 3
    assert {one.status for one in here.examples} == {"survived", "failed", "error"}
    assert there.examples == here.examples
    assert there.summary | {"seconds": 0} == here.summary | {"seconds": 0}


@pytest.mark.parametrize("budget", [None, 4])
def test_the_augmented_file_is_the_same_from_workers(budget):
    executor = Elsewhere()
    options = OPTIONS | {"data_only": True, "method": "plain", "budget": budget}
    here = augment(numbered, ROWS, **options)
    there = augment(numbered, ROWS, executor=executor, **options)
    assert executor.chunks == 3 and here.summary["counts"]["augmented_rows"]
    assert there.data.read_bytes() == here.data.read_bytes()


def test_workers_are_sent_neither_the_data_nor_the_shipped_models():
    executor = Elsewhere()
    attack("bilstm", ROWS[-1:], judge="none", executor=executor)
    assert len(executor.pickled) < 20_000 and b"lovely" not in executor.pickled


def test_a_worker_with_another_model_file_is_refused():
    def write(label):
        Path("model.py").write_text(f"def predict(texts): return [{label!r}] * len(texts)")

    write("negative")
    executor = Elsewhere(lambda: write("positive"))
    with pytest.raises(AdvsupError, match="A worker loaded model.py.*same model files"):
        attack("model.py:predict", ROWS, executor=executor, **OPTIONS)


def test_by_default_the_model_need_not_pickle():
    lock = threading.Lock()
    run = attack(lambda texts: lock and ["negative"] * len(texts), ROWS, **OPTIONS)
    assert run.metrics["accuracy"]["count"] == 6


def test_a_search_with_training_refuses_an_executor():
    with pytest.raises(AdvsupError, match="--data-only"):
        augment("bilstm", ROWS, budget=4, executor=Elsewhere(), **OPTIONS)


def test_long_texts_go_in_smaller_chunks():
    examples = [Example(at, "x" * size, None) for at, size in enumerate([1, 1, 1, 1, 500, 70, 70])]
    assert [len(chunk) for chunk in chunks.chunks_of(examples, 3)] == [3, 1, 1, 1, 1]


def test_a_worker_that_parses_in_another_precision_is_refused(monkeypatch):
    parser = load_parser()
    other = parser.name.removesuffix("/int8") + "/int8" * (not parser.name.endswith("/int8"))
    executor = Elsewhere(lambda: monkeypatch.setattr(parser, "name", other))
    with pytest.raises(AdvsupError, match="A worker loaded builtin.*ADVSUP_INT8=off"):
        attack(numbered, ROWS, executor=executor, **OPTIONS)
