"""Small run folders, written by the real writer from outcomes made by hand."""

import json
from functools import partial
from itertools import count

import pytest

from advsup.paraphrase.candidate import Candidate
from advsup.runs.metrics import (
    attack_counts,
    attack_metrics,
    attack_warnings,
    rate,
    template_metrics,
)
from advsup.runs.records import Outcome
from advsup.runs.writer import open_run, write_outcomes

FRONTED = "(ROOT (S (PP) (,) (NP) (VP) (.)))"
CLAUSE = "(ROOT (S (SBAR) (,) (NP) (VP) (.)))"
SETTINGS = {
    "dataset": "sst",
    "split": "dev",
    "source": "trees",
    "data": "0123456789ab",
    "limit": None,
    "paraphraser": "sup@0a1b2c3d4e5f",
    "parser": "builtin@1a2b3c4d5e6f",
    "top_k": 2,
    "threshold": 0.5,
    "check": "check-1",
    "judge": "hf:org/judge",
    "seed": 0,
    "version": "0.1.0",
    "model": "bilstm@2a3b4c5d6e7f",
}


def _outcomes():
    """Of 8 scored examples, 7 are right, 4 have paraphrases, 3 fail, and 2 fail verifiably."""
    flip = partial(Candidate, prediction="negative", flipped=True, verified=True)
    rejected = flip("The plot is dull.", bleu=0.9, verified=False, reason="a negation is lost")
    moved = flip("In the end, the cast shines.", FRONTED, bleu=0.6)
    added = flip("Although it is long, it is a café classic.", CLAUSE, bleu=0.5)
    harmless = Candidate("At times, the score grates.", FRONTED, bleu=0.7, prediction="negative")
    rejected.judge, moved.judge, added.judge = "negative", "positive", "positive"
    failed = {
        "The plot is not dull.": rejected,
        "The cast shines in the end.": moved,
        "It is long, but it is a café classic.": added,
    }
    return [
        *(
            Outcome(at, text, "positive", "positive", "failed", [flip], judge="positive")
            for at, (text, flip) in enumerate(failed.items())
        ),
        Outcome(3, "The score grates at times.", "negative", "negative", "survived", [harmless]),
        *(Outcome(at, "Dreary.", "negative", "negative", "no_paraphrase") for at in (4, 5, 6)),
        Outcome(7, "Hardly a gem.", "negative", "positive", "misclassified"),
        Outcome(8, "No label here.", None, None, "skipped", reason="the row has no label"),
        Outcome(9, "A mystery.", "positive", None, "error", reason="KeyError: 'A mystery.'"),
    ]


@pytest.fixture
def outcomes():
    return _outcomes()


@pytest.fixture
def write_run(tmp_path, monkeypatch):
    """Runs go under runs/ in the working folder, which is a temporary one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    numbers = count(1)

    def write(command, settings, outcomes, results, before=()):
        folder = tmp_path / "runs" / f"{next(numbers):02}-{command}"
        with open_run(command, SETTINGS | settings, folder, 0) as run:
            if before:
                write_outcomes(folder / "before.jsonl", before)
            return run.finish(outcomes, {"warnings": attack_warnings(outcomes)} | results)

    return write


@pytest.fixture
def attack_run(write_run):
    def write(outcomes=None, test_accuracy=True, **settings):
        outcomes = _outcomes() if outcomes is None else outcomes
        metrics = attack_metrics(outcomes)
        if test_accuracy:
            metrics["test_accuracy"] = rate([True] * 9 + [False])
        results = {
            "counts": attack_counts(outcomes),
            "metrics": metrics,
            "templates": template_metrics(outcomes, [FRONTED, CLAUSE]),
        }
        return write_run("attack", settings, outcomes, results)

    return write


@pytest.fixture
def augment_run(write_run):
    def write(held_out="templates 11-20", **settings):
        before, after = _outcomes(), _outcomes()
        mended = after[1].paraphrases[0]
        after[1].status, mended.prediction, mended.flipped = "survived", "positive", False
        stages = {"before": before, "after": after}
        acc = {"test_accuracy": rate([True] * 9 + [False])}
        metrics = {
            stage: {key: one | {"spread": 0.4} for key, one in (attack_metrics(rows) | acc).items()}
            for stage, rows in stages.items()
        }
        change = {
            "splits": "dev+test",
            "examples": 2210,
            "before": 12.0,
            "after": 7.5,
            "difference": {"value": -4.5, "low": -5.75, "high": -3.25},
            "p_value": 1e-9,
        }
        unseen = {"coverage": rate([1, 0]), "before": rate([1, 0, 0, 0, 0]), "after": rate([])}
        results = {
            "counts": attack_counts(after) | {"training_rows": 6120, "augmented_rows": 9000},
            "metrics": metrics,
            "templates": {
                stage: template_metrics(rows, [FRONTED, CLAUSE]) for stage, rows in stages.items()
            },
            "change": {"failure": change, "verified_failure": change | {"p_value": 0.0312}},
            "held_out": [{"name": held_out, **unseen}],
        }
        settings = {"runs": 3, "method": "default"} | settings
        return write_run("augment", settings, after, results, before)

    return write


@pytest.fixture
def add_ratings():
    def add(run, *scales):
        agreement = {"measure": "Fleiss' kappa", "value": 0.61, "observed": 83.0}
        who = {"raters": 3, "items": 20, "agreement": agreement}
        shares = {count: rate([True] * count + [False] * (20 - count)) for count in range(21)}
        valid = {"valid": shares[11], "verified_valid": shares[17], "valid_ceiling": shares[19]}
        scores = {"scores": {"2": shares[13], "1": shares[6], "0": shares[1]}}
        ratings = {"label": who | valid, "quality": who | scores}
        stored = {"format": 1} | {scale: ratings[scale] for scale in scales}
        (run.folder / "ratings.json").write_text(json.dumps(stored))

    return add
