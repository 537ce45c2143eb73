"""Measures a check on judged pairs that it was not trained on. It needs ADVSUP_DATA.

python recipes/measure_check.py                 # test parts, and the sets that are scored whole
python recipes/measure_check.py dev --errors    # the pairs that may be used to change the check
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

from scipy.stats import binomtest

from advsup.training.check.labels import read_labels
from advsup.training.check.lessons import from_labels
from advsup.training.check.sets import SPLIT_SETS, WHOLE_SETS, Judged, judged_pairs
from advsup.validity.loading import load_check
from advsup.validity.protocol import Verdict

LABELS = Path(__file__).parent / "check" / "labels.tsv.gz"
BANDS = 5
Results = Sequence[tuple[Judged, Verdict]]


def share(answers: list[bool]) -> str:
    if not answers:
        return "–"
    test = binomtest(sum(answers), len(answers))
    low, high = test.proportion_ci(method="wilson")
    return f"{test.statistic * 100:.1f} ({low * 100:.0f} to {high * 100:.0f}) of {test.n:,}"


def read_sets(part: str) -> dict[str, list[Judged]]:
    sets = {name: judged_pairs(name, part) for name in SPLIT_SETS}
    if part == "test":
        return sets | {name: judged_pairs(name) for name in WHOLE_SETS}
    labels = list(read_labels(LABELS))
    for origin in sorted({one.origin for one in labels}):
        lessons = from_labels((one for one in labels if one.origin == origin), "dev")
        clear = (one for one in lessons if one.acceptance in (0, 1))
        sets[origin] = [Judged(one.source, one.candidate, one.is_good) for one in clear]
    return sets


def print_calibration(results: Results) -> None:
    print("\n| Score | Mean score, % | Good pairs, % |\n|---|--:|--:|")
    for band in range(BANDS):
        inside = [it for it in results if min(int((it[1].score or 0) * BANDS), BANDS - 1) == band]
        mean = 100 * sum(verdict.score or 0 for _, verdict in inside) / max(len(inside), 1)
        good = share([pair.is_good for pair, _ in inside])
        print(f"| {band / BANDS} to {(band + 1) / BANDS} | {mean:.1f} | {good} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a check.")
    parser.add_argument("part", nargs="?", choices=["test", "dev"], default="test")
    parser.add_argument("--check", default="builtin")
    parser.add_argument("--errors", action="store_true", help="list the wrong verdicts on dev")
    options = parser.parse_args()
    if options.errors and options.part != "dev":
        parser.error("only the errors on dev may be read")
    check = load_check(options.check)
    check.check([("It is big.", "It is large.")])  # loads the model
    print(f"Check `{check.name}`, with 95% Wilson intervals.\n")
    print("| Set | Good accepted, % | Bad accepted, % | Pairs a second |\n|---|--:|--:|--:|")
    results: list[tuple[Judged, Verdict]] = []
    for name, pairs in read_sets(options.part).items():
        start = time.process_time()
        verdicts = check.check([(it.source, it.candidate) for it in pairs])
        found = list(zip(pairs, verdicts, strict=True))
        speed = len(pairs) / (time.process_time() - start)
        good, bad = (
            share([verdict.accepted for pair, verdict in found if pair.is_good == kind])
            for kind in (True, False)
        )
        print(f"| `{name}` | {good} | {bad} | {speed:.0f} |", flush=True)
        results += found
    print_calibration(results)
    for pair, verdict in results:
        if options.errors and verdict.accepted != pair.is_good:
            print(f"\n{pair.source}\n{pair.candidate}\n  {verdict.score} {verdict.reason}")


if __name__ == "__main__":
    main()
