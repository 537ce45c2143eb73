"""The benchmark's arithmetic and wiring. Nothing here depends on how long anything takes."""

import sys
from importlib import import_module
from itertools import count
from pathlib import Path

import pytest

import advsup


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "recipes")
    return import_module


def cells(table):
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in table.splitlines()[2:]]


def test_a_command_gets_its_environment_and_a_failure_stops_the_benchmark(recipe):
    measure = recipe("measuring").measure
    script = "import os, sys; print(os.environ['WORD']); sys.exit(os.environ.get('FAULT'))"
    cost = measure([sys.executable, "-c", script], {"WORD": "hello"})
    assert (cost.output, cost.peak_bytes > 10**6) == ("hello\n", True)
    with pytest.raises(SystemExit, match="no disk"):
        measure([sys.executable, "-c", script], {"WORD": "", "FAULT": "no disk"})


def test_both_sides_pay_their_start_up_once_or_not_at_all(recipe):
    benchmark = recipe("benchmark")

    def job(examples, seconds, start_up):
        return benchmark.Job(examples, seconds, {}, benchmark.Cost(seconds + start_up, 0, 0, ""))

    table = benchmark.ratio_table(job(10, 20, 40), job(10, 0.5, 2.5), job(100, 2, 2), 6)
    assert cells(table) == [
        ["The same 10, after start-up", "20.0", "0.50", "40.0"],
        ["The same 10, with start-up", "3.33", "0.17", "20.0"],
        ["All 100, after start-up", "50.0", "0.50", "100"],
        ["All 100, with start-up", "16.7", "0.42", "40.0"],
    ]


def test_each_moment_goes_to_one_stage(recipe):
    ticks, peaks = count(), iter([0, 100, 100, 300, 200, 200, 200, 450, 200, 250])
    clock = recipe("benchmark_stages").StageClock(lambda: (next(ticks), 0, next(peaks)))
    parse = clock.watch("parse", lambda: None)
    clock.watch("generate", parse)()
    clock.watch("check", parse)()
    clock.charge()
    assert {
        name: (one.wall_seconds, one.peak_bytes, one.added_bytes)
        for name, one in clock.stages.items()
        if one.wall_seconds
    } == {
        "start-up": (1, 100, 100),
        "parse": (1, 300, 200),
        "generate": (2, 200, 0),
        "check": (3, 450, 150),
        "other": (2, 250, 0),
    }


def test_the_papers_attack_goes_through_every_watched_function(recipe, monkeypatch):
    stages, source = recipe("benchmark_stages"), "We left early because the soup was cold."
    clock = stages.StageClock(lambda: (0, 0, 0))
    stages.watch_attack(clock, monkeypatch.setattr)
    # So that the check's model need not load.
    monkeypatch.setattr("advsup.validity.check.veto", lambda *_: "no")
    advsup.attack(lambda texts: [str(text == source) for text in texts], [source], effort="paper")
    assert [name for name, one in clock.stages.items() if one.calls] == list(stages.FUNCTIONS)


def test_our_side_of_each_comparison_runs(recipe, data_dir):
    jobs = recipe("benchmark_jobs")
    examples = [jobs.Example(0, "We left early because the soup was cold.", "negative")]
    assert jobs.sup()(examples)["outputs"] >= 1
    assert jobs.attack()(examples)["queries"] > 1
