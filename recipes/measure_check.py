"""Measure the validity check on the labelled pairs.

python recipes/measure_check.py                  # the report half
python recipes/measure_check.py tune --errors    # the half that may be used to change the check
"""

import argparse
import csv
import time
from pathlib import Path

from scipy.stats import binomtest

from advsup.validity.check import ValidityCheck

PAIRS = Path(__file__).parent.parent / "tests" / "validity" / "pairs.tsv"


def share(accepted: list[bool]) -> str:
    if not accepted:
        return "none"
    test = binomtest(sum(accepted), len(accepted))
    low, high = test.proportion_ci(method="wilson")
    return f"{test.k}/{test.n} = {test.statistic:.1%} ({low:.0%} to {high:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the validity check.")
    parser.add_argument("half", nargs="?", choices=["report", "tune"], default="report")
    parser.add_argument("--errors", action="store_true", help="list the wrong verdicts")
    options = parser.parse_args()
    with PAIRS.open(encoding="utf-8", newline="") as file:
        table = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        rows = [row for row in table if row["half"] == options.half]
    pairs = [(row["source"], row["candidate"]) for row in rows]

    check = ValidityCheck()
    check.check([("It is big.", "It is large.")])  # loads the models
    start = time.perf_counter()
    results = list(zip(rows, check.check(pairs), strict=True))
    speed = len(pairs) / (time.perf_counter() - start)

    groups = {"all": results}
    for column in ("origin", "domain"):
        for row, verdict in results:
            groups.setdefault(row[column], []).append((row, verdict))
    print("| Pairs | Bad accepted (95% interval) | Good accepted (95% interval) |\n|---|---|---|")
    for name, group in groups.items():
        bad, good = (
            share([verdict.accepted for row, verdict in group if row["label"] == label])
            for label in ("bad", "good")
        )
        print(f"| {name} | {bad} | {good} |")
    print(f"\n{speed:.0f} pairs a second, once the models are loaded")
    for row, verdict in results:
        if options.errors and verdict.accepted != (row["label"] == "good"):
            print(f"\n{row['label']}: {row['source']}\n  {row['candidate']}\n  {verdict.reason}")


if __name__ == "__main__":
    main()
