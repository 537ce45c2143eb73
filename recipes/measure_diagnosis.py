"""Measures the causes and the baseline gate on banking77. It needs ADVSUP_DATA.

python recipes/measure_diagnosis.py causes --limit 300
python recipes/measure_diagnosis.py gate --limit 600
"""

import argparse
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import joblib
from measure_domains import fitted, rows_of
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import advsup
from advsup.data.examples import sample
from advsup.training.check.labels import read_table

# Each flaw: the texts on which the model is made to fail, and the causes that name it.
FLAWS = {
    'the word "funds"': (r"\bfunds\b", "funds"),
    'the word "cannot"': (r"\bcannot\b", "cannot"),
    'the word "application"': (r"\bapplication\b", "application"),
    'the phrase "would like"': (r"\bwould like\b", "would like"),
    'the phrase "able to"': (r"\bable to\b", "able to"),
    'the opening "Can you tell me"': (r"^can you tell me\b", "can you tell me"),
    'the opening "Is it possible"': (r"^is it possible\b", "is it possible"),
    "a semicolon between clauses": (";", "semicolon"),
    "a concession before the main clause": (r"^(al)?though\b.*,", "though"),
    'a clause with "that" after a verb': (r"\b(think|believe|noticed|know|see) that\b", "that"),
}


def with_flaw(model: Any, pattern: str) -> Callable[[Sequence[str]], list[dict[str, float]]]:
    """Where the pattern is found, each label gets the score of the one before it."""

    def predict(texts: Sequence[str]) -> list[dict[str, float]]:
        labels = list(model.classes_)
        moved = [*labels[1:], labels[0]]
        return [
            dict(
                zip(moved if re.search(pattern, text, re.IGNORECASE) else labels, row, strict=True)
            )
            for text, row in zip(texts, model.predict_proba(texts), strict=True)
        ]

    return predict


def causes(rows: list[dict[str, str]], out: Path) -> Iterator[str]:
    """Plant each flaw in a model that has next to no other, and in a real one that has many."""
    lookup = make_pipeline(
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3)), KNeighborsClassifier(1)
    )
    models = (
        lookup.fit(*([row[it] for row in rows] for it in ("text", "label"))),
        fitted("banking77"),
    )
    yield "| Planted flaw | First cause | Flips | Its place | Its place in a real model |"
    yield "|---|---|--:|--:|--:|"
    for at, (flaw, (pattern, name)) in enumerate(FLAWS.items()):
        runs = [
            advsup.attack(with_flaw(model, pattern), rows, out=out / f"{at}-{number}")
            for number, model in enumerate(models)
        ]
        places = [
            next(
                (
                    str(n)
                    for n, it in enumerate(run.summary["causes"], 1)
                    if name in it["cause"].lower()
                ),
                "-",
            )
            for run in runs
        ]
        first = runs[0].summary["causes"][0]
        counts = f"{first['flipped']} of {first['tried']}"
        yield f"| {flaw} | `{first['cause']}` | {counts} | {' | '.join(places)} |"


def gate(rows: list[dict[str, str]], out: Path) -> Iterator[str]:
    model, training = fitted("banking77"), read_table("classification/banking77.train.tsv")
    joblib.dump(model, out / "old.joblib")
    baseline = advsup.attack(out / "old.joblib", rows, out=out / "old")
    yield "| Model | Accuracy | Misclassified | New failures | Also the baseline's | Limit | Gate |"
    yield "|---|--:|--:|--:|--:|--:|---|"
    for name, share, limit in (("The same", 1, 0), ("95% of the rows", 0.95, 5), ("25%", 0.25, 5)):
        kept = sample(training, round(share * len(training)), seed=0)
        columns = ([row[it] for row in kept] for it in ("text", "label"))
        new = model if share == 1 else clone(model).fit(*columns)
        run = advsup.attack(new, rows, baseline=baseline, fail_above=limit, out=out / str(share))
        counts = (len(run.summary["baseline"][it]) for it in ("now_misclassified", "new", "shared"))
        cells = name, run.metrics["accuracy"]["value"], *counts, limit
        yield f"| {' | '.join(map(str, cells))} | {'passes' if run.passed else 'fails'} |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the causes or the baseline gate.")
    parser.add_argument("what", choices=["causes", "gate"])
    parser.add_argument("--limit", type=int)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as out:
        measure = causes if given.what == "causes" else gate
        for line in measure(rows_of("banking77", given.limit), Path(out)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
