"""Compares the search with TextAttack's attacks, on one victim, sample, budget, check and judge.

python recipes/compare_attacks.py --limit 200 --out runs/compare
advsup rate runs/compare/* --scale quality --limit 50

Repeat the command to resume. It needs the textattack extra.
"""

import argparse
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from advsup.attacks.data import AttackData
from advsup.attacks.judging import judge_run
from advsup.attacks.protocol import Attack
from advsup.attacks.questions import settle
from advsup.attacks.results import describe
from advsup.attacks.running import choose_attack
from advsup.attacks.settings import AttackSettings
from advsup.data.examples import Example
from advsup.errors import AdvsupError
from advsup.paraphrase.loading import load_paraphrasers
from advsup.progress import notify
from advsup.reporting.tables import mean_cell, rate_cell
from advsup.runs.failures import write_failures
from advsup.runs.folder import SUMMARY_FILE, Run
from advsup.runs.loop import work_through
from advsup.runs.metrics import attack_counts, attack_metrics, attack_warnings
from advsup.runs.records import Outcome
from advsup.runs.writer import open_run
from advsup.validity.check import ValidityCheck
from advsup.victims.loading import load_classifier
from advsup.victims.querying import Victim

ATTACKS = ("search", "masked-lm", "deepwordbug", "wordnet", "embedding")
CHUNK = 32


def rival(name: str, search: Attack, victim: Victim) -> Attack:
    # Ours comes first, because it says what to install where TextAttack cannot be imported.
    from advsup.integrations.textattack import ClassifierWrapper  # isort: split

    from rival_attacks import RivalAttack, build_rival

    model = ClassifierWrapper(victim.classifier, victim.classifier.labels or victim.labels)
    theirs = build_rival(name, model, search.settings.budget or 0)
    return RivalAttack(**vars(search), name=name, rival=theirs)


def measure(name: str, search: Attack, data: AttackData, victim: Victim, folder: Path) -> Run:
    judge, times = data.judge(victim.classifier.name), folder / "seconds.txt"
    about = describe(search, data, judge, victim)
    if name != "search":
        about |= {"paraphraser": f"textattack:{name}", "templates": []}
    if (folder / SUMMARY_FILE).exists():
        if (run := Run.read(folder)).summary["settings"] != about:
            raise AdvsupError(f"{folder} holds a run with other settings. Choose another --out.")
        return run
    attack = search if name == "search" else rival(name, search, victim)

    def timed(examples: Sequence[Example]) -> list[Outcome]:
        started, outcomes = time.process_time(), attack.run(examples, victim)
        with times.open("a") as file:
            print(time.process_time() - started, file=file)
        # One output an example, as TextAttack gives: the verified one, or else the first flip.
        for outcome in outcomes:
            outcome.paraphrases = (outcome.verified_flips or outcome.paraphrases)[:1]
        return outcomes

    with open_run("attack", about, folder, time.monotonic(), access=data.access) as writer:
        examples = settle(victim, data.examples, data.split, attack.why_skipped)
        work_through(examples, timed, outcomes := writer.outcomes, name, CHUNK)
        judge_run(outcomes, judge, data.settings.seed)
        write_failures(folder, outcomes, victim.labels)
        results = {
            "attack_seconds": round(sum(map(float, times.read_text().split())), 1),
            "counts": attack_counts(outcomes),
            "metrics": attack_metrics(outcomes),
            "templates": [],
            "warnings": attack_warnings(outcomes),
        }
        run = writer.finish(None, results)
    times.unlink()
    return run


def table(runs: dict[str, Run]) -> str:
    lines = [
        "| Attack | Failure | Verified Failure | Valid | Valid, verified | Queries | Seconds "
        "| Verified failures a minute |",
        "|:--|--:|--:|--:|--:|--:|--:|--:|",
    ]
    for name, run in runs.items():
        rates, attacked = run.metrics, run.metrics["coverage"]["total"]
        minutes = max(run.summary["attack_seconds"], 0.1) / 60
        cells = [
            *(rate_cell(rates[key]) for key in ("failure", "verified_failure", "valid")),
            f"{mean_cell(rates['verified_valid'])} (ceiling {mean_cell(rates['valid_ceiling'])})",
            f"{run.summary['counts']['paraphrases'] / max(1, attacked):.1f}",
            f"{run.summary['attack_seconds']:.0f}",
            f"{rates['verified_failure']['count'] / minutes:.1f}",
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
    parser.add_argument("--effort", choices=["quick", "full"], default="full")
    parser.add_argument("--paraphraser")
    parser.add_argument("--budget", type=int, default=200)
    parser.add_argument("--judge")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--data-dir")
    parser.add_argument("--out", type=Path, default=Path("runs/compare"))
    options = vars(parser.parse_args())
    names, out = options.pop("attacks"), options.pop("out")
    settings, check = AttackSettings(**options), ValidityCheck()
    paraphrasers = load_paraphrasers(settings.paraphraser)
    data = AttackData.load(settings)
    victim, search = (
        data.victim(load_classifier(settings.model)),
        choose_attack(data, paraphrasers, check),
    )
    check.check([("It is big.", "It is large.")])  # so that no attack's time includes the loading
    runs = {}
    for name in names:
        try:
            runs[name] = measure(name, search, data, victim, out / name)
        except AdvsupError as error:
            notify(f"{name} is left out. {error}")
    print(table(runs))
    if runs.keys() != set(names):
        sys.exit(2)


if __name__ == "__main__":
    try:
        main()
    except AdvsupError as error:
        notify(f"Error: {error}")
        sys.exit(2)
