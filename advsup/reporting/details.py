"""One run's section of a report."""

from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from advsup.credentials import masked
from advsup.errors import stored
from advsup.reporting.attack_tables import attack_tables
from advsup.reporting.augment_tables import augment_tables
from advsup.reporting.tables import Section
from advsup.runs.folder import Run

COMMANDS = ("attack", "augment", "evaluate")
UNCHECKED_NOTE = "the meaning was not checked (--check none), so every flip counts as verified"


def is_augment(run: Run) -> bool:
    return run.summary["command"] == "augment"


def is_evaluation(run: Run) -> bool:
    return run.summary["command"] == "evaluate"


def is_checked(run: Run) -> bool:
    """Say whether anything checked that the run's paraphrases keep their sources' meaning."""
    return run.summary["settings"].get("check") != "none"


def attacks_among(runs: Sequence[Run]) -> list[Run]:
    """Give the attack and augment runs, which a report numbers from 1."""
    return [run for run in runs if not is_evaluation(run)]


def report_title(runs: Sequence[Run]) -> str:
    return "Robustness report" if attacks_among(runs) else "Paraphrase report"


def short_name(name: str) -> str:
    """Drop the hash from a model's or paraphraser's name. The signature keeps it."""
    return ",".join(part.rsplit("@", 1)[0] for part in name.split(","))


def model_names(runs: Sequence[Run]) -> list[str]:
    """Two versions of a model are told apart by the start of their hashes."""
    names = [str(run.summary["settings"].get("model")) for run in runs]
    versions = Counter(map(short_name, set(names)))
    return [
        name[: len(short) + 7] if versions[short] > 1 else short
        for name, short in zip(names, map(short_name, names), strict=True)
    ]


def reading(run: Run) -> AbstractContextManager[None]:
    return stored(f"A result in {run.folder}", "Restore the folder, or run again.")


def run_section(run: Run) -> Section:
    with reading(run):
        settings = run.summary["settings"]
        model, paraphraser = short_name(settings["model"]), short_name(settings["paraphraser"])
        split = "" if settings["split"] == "all" else f" {settings['split']}"
        what = f"Augmentation ({settings['method']}) of" if is_augment(run) else "Attack on"
        results, *others = augment_tables(run) if is_augment(run) else attack_tables(run)
        if not is_checked(run):
            results = replace(results, notes=[f"{UNCHECKED_NOTE.capitalize()}.", *results.notes])
        return Section(
            f"{what} {model} with {paraphraser}, {settings['dataset']}{split}",
            [results, *others],
            {"Signature": run.summary["signature"]},
            # Runs of version 0.1.0 stored their messages unmasked.
            list(map(masked, run.summary.get("warnings") or [])),
        )
