"""The search beside TextAttack's attacks: one victim, sample, budget, check and judge.

python recipes/compare_attacks.py --limit 200 --out runs/compare
advsup rate runs/compare/* --scale quality --limit 50

Repeat the command to resume. It needs the textattack extra; see docs/search.md.
"""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from advsup.attacks.judging import judge_failures
from advsup.attacks.setup import AttackOptions, AttackSetup
from advsup.data.examples import Example
from advsup.errors import AdvsupError
from advsup.progress import notify, progress
from advsup.reporting.tables import mean_cell, rate_cell
from advsup.runs.failures import write_failures
from advsup.runs.folder import SUMMARY_FILE, Run
from advsup.runs.metrics import attack_counts, attack_metrics, attack_warnings
from advsup.runs.records import Outcome
from advsup.runs.writer import open_run
from advsup.victims.loading import load_classifier
from advsup.victims.querying import Victim

ATTACKS = ("search", "masked-lm", "deepwordbug", "wordnet")
CHUNK = 32
Attacker = Callable[[Sequence[Example]], list[Outcome]]


def our_search(setup: AttackSetup, victim: Victim) -> Attacker:
    def attack(examples: Sequence[Example]) -> list[Outcome]:
        outcomes = setup.attack(examples, victim)
        # One output an example, as TextAttack gives: the verified one, or else the first flip.
        for outcome in outcomes:
            outcome.paraphrases = (outcome.verified_flips or outcome.paraphrases)[:1]
        return outcomes

    return attack


def rival(name: str, setup: AttackSetup, victim: Victim, budget: int) -> Attacker:
    from advsup.integrations.textattack import ClassifierWrapper
    from advsup.integrations.textattack.outcomes import attack_with
    from advsup.integrations.textattack.rivals import build_rival

    model = ClassifierWrapper(victim.classifier, victim.classifier.labels or victim.labels)
    attack, seed = build_rival(name, model, budget), setup.options.seed
    return lambda examples: attack_with(attack, name, examples, victim, setup.verify, seed)


def measure(name: str, setup: AttackSetup, victim: Victim, budget: int, folder: Path) -> Run:
    settings = setup.settings() | {"model": victim.classifier.name}
    if name != "search":
        settings |= {"paraphraser": f"textattack:{name}", "templates": []}
    if (folder / SUMMARY_FILE).exists():
        if (run := Run.read(folder)).summary["settings"] != settings:
            raise AdvsupError(f"{folder} holds a run with other settings. Choose another --out.")
        return run
    attack = our_search(setup, victim) if name == "search" else rival(name, setup, victim, budget)
    with open_run("attack", settings, folder, time.monotonic()) as writer:
        outcomes = writer.saved_outcomes(example.id for example in setup.examples)
        times = folder / "seconds.txt"
        with progress(name, len(setup.examples), len(outcomes)) as advance:
            while chunk := setup.examples[len(outcomes) : len(outcomes) + CHUNK]:
                started, found = time.process_time(), attack(chunk)
                with times.open("a") as file:
                    print(time.process_time() - started, file=file)
                writer.append(found)
                outcomes += found
                advance(len(chunk))
        judge_failures(outcomes, setup.judge, setup.options.seed)
        write_failures(folder, outcomes, victim.labels)
        results = {
            "attack_seconds": round(sum(map(float, times.read_text().split())), 1),
            "counts": attack_counts(outcomes),
            "metrics": attack_metrics(outcomes),
            "templates": [],
            "warnings": attack_warnings(outcomes),
        }
        run = writer.finish(outcomes, results)
    times.unlink()
    return run


def table(runs: dict[str, Run]) -> str:
    lines = [
        "| Attack | Failure | Verified Failure | Valid | Valid, verified | Queries | Seconds |",
        "|:--|--:|--:|--:|--:|--:|--:|",
    ]
    for name, run in runs.items():
        rates, attacked = run.metrics, run.metrics["coverage"]["total"]
        cells = [
            *(rate_cell(rates[key]) for key in ("failure", "verified_failure", "valid")),
            f"{mean_cell(rates['verified_valid'])} (ceiling {mean_cell(rates['valid_ceiling'])})",
            f"{run.summary['counts']['paraphrases'] / max(1, attacked):.1f}",
            f"{run.summary['attack_seconds']:.0f}",
        ]
        lines.append(f"| {name} | {' | '.join(map(str, cells))} |")
    note = (
        "Percentages, with 95% intervals. Valid is model-estimated, on one output an example. "
        "Queries: the mean for an attacked example. Seconds: processor time, with the check."
    )
    return "\n".join([*lines, "", note])


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare the search with TextAttack's attacks.")
    parser.add_argument("--attacks", nargs="+", choices=ATTACKS, default=ATTACKS)
    parser.add_argument("--model", default="bilstm")
    parser.add_argument("--dataset", default="sst")
    parser.add_argument("--split")
    parser.add_argument("--paraphraser", default="sup,rules,lexical")
    parser.add_argument("--budget", type=int, default=200)
    parser.add_argument("--judge")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--data-dir")
    parser.add_argument("--out", type=Path, default=Path("runs/compare"))
    given = parser.parse_args()
    options = AttackOptions(
        given.dataset, given.split, given.paraphraser, "builtin", 10, 0.0, given.judge,
        given.limit, given.seed, given.data_dir, budget=given.budget,
    )  # fmt: skip
    split = options.load_split()
    victim = Victim(load_classifier(given.model), split.labels)
    setup = AttackSetup.load(options, split, victim.classifier.name)
    setup.verify([("It is big.", "It is large.")])  # so that no attack's time includes the loading
    runs = {}
    for name in given.attacks:
        try:
            runs[name] = measure(name, setup, victim, given.budget, given.out / name)
        except AdvsupError as error:
            notify(f"{name} is left out. {error}")
    print(table(runs))
    if runs.keys() != set(given.attacks):
        sys.exit(2)


if __name__ == "__main__":
    try:
        main()
    except AdvsupError as error:
        notify(f"Error: {error}")
        sys.exit(2)
