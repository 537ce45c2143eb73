"""Attacks TF-IDF models of requests and tweets on their test splits. It needs ADVSUP_DATA.

python recipes/measure_domains.py coverage --limit 200
python recipes/measure_domains.py attack --effort full --limit 200 --out runs/domains
"""

import argparse
import runpy
from collections import Counter
from pathlib import Path
from typing import Any

from more_itertools import map_reduce

import advsup
from advsup.attacks.settings import EFFORTS
from advsup.data.examples import sample
from advsup.data.location import data_file
from advsup.paraphrase.loading import load_paraphrasers
from advsup.paraphrase.pipeline import Pipeline
from advsup.reporting.tables import rate_cell
from advsup.runs.metrics import rate_of
from advsup.syntax.frequent import STORED, shipped_templates
from advsup.text.tokens import plain_words
from advsup.training.check.labels import read_table
from advsup.validity.check import ValidityCheck

DOMAINS = ("atis", "banking77", "tweet_emotion")
MOST_CHECKED = EFFORTS["quick"]["budget"]


def rows_of(domain: str, limit: int | None) -> list[dict[str, str]]:
    return list(sample(read_table(f"classification/{domain}.test.tsv"), limit, seed=0))


def fitted(domain: str) -> Any:
    train = runpy.run_path(str(Path(__file__).parents[1] / "classifiers" / "scikit_learn.py"))[
        "train"
    ]
    return train(str(data_file(None, f"classification/{domain}.train.tsv")))


def only_adds(source: str, candidate: str) -> bool:
    return Counter(plain_words(source)) < Counter(plain_words(candidate))


def coverage(domain: str, effort: str, limit: int | None) -> str:
    """Count the texts with an accepted candidate that does more than add words, as openings do."""
    texts = [row["text"] for row in rows_of(domain, limit)]
    pipeline = Pipeline(
        load_paraphrasers(EFFORTS[effort]["paraphraser"]), shipped_templates(STORED), 0
    )
    waiting = [
        (text, [it.text for it in found if not only_adds(text, it.text)])
        for text, found in zip(texts, pipeline.every(texts), strict=True)
    ]
    covered = 0
    for turn in range(MOST_CHECKED):
        waiting = [one for one in waiting if len(one[1]) > turn]
        verdicts = ValidityCheck().check([(text, found[turn]) for text, found in waiting])
        covered += sum(one.accepted for one in verdicts)
        waiting = [one for one, it in zip(waiting, verdicts, strict=True) if not it.accepted]
    return f"| {domain} | {rate_cell(rate_of(covered, len(texts)))} of {len(texts)} |"


def attack(domain: str, effort: str, limit: int | None, out: Path) -> str:
    """On ATIS, attack the requests that people reworded, and count what their rewordings break."""
    model, rows, people = fitted(domain), rows_of(domain, limit), ""
    if domain == "atis":
        reworded = map_reduce(
            read_table("reworded/atis.tsv"), lambda it: (it["source"], it["label"])
        )
        rows = [{"text": text, "label": label} for text, label in reworded]
        broken = sum(
            right == label and any(one != label for one in others)
            for (text, label), own in reworded.items()
            for right, *others in [model.predict([text, *(row["paraphrase"] for row in own)])]
        )
        people = str(broken)
    run = advsup.attack(model, rows, effort=effort, out=out / domain)
    found = run.metrics["verified_failure"]
    return f"| {domain} | {rate_cell(found)} | {found['count']} of {found['total']} | {people} |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure an effort outside SST.")
    parser.add_argument("what", choices=["coverage", "attack"])
    parser.add_argument("--domains", nargs="+", choices=DOMAINS, default=DOMAINS)
    parser.add_argument("--effort", choices=["quick", "full"], default="quick")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--out", type=Path, default=Path("runs/domains"))
    given = parser.parse_args()
    if given.what == "coverage":
        print("| Data | Texts with an accepted candidate, % |\n|---|--:|")
    else:
        print("| Data | Verified Failure | Texts | Broken by people |\n|---|--:|--:|--:|")
    for domain in given.domains:
        options = domain, given.effort, given.limit
        row = coverage(*options) if given.what == "coverage" else attack(*options, given.out)
        print(row, flush=True)


if __name__ == "__main__":
    main()
