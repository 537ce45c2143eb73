"""Make one of the paper's tables: python recipes/paper_tables.py 1|3|4|5 > reports/table-N.md

Runs go under runs/tables/. One that is there is kept, and a stopped one goes on where it was.
"""

import csv
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import paper_models as models

import advsup
from advsup.runs.folder import SUMMARY_FILE, Run

RUNS = Path("runs/tables")
LABELS = Path(__file__).parents[1] / "reports" / "table-3-labels.csv"
PAIRS_SWEPT = 1000


def kept(name: str, command: Callable[..., Run], **options: Any) -> Run:
    out = RUNS / name
    return Run.read(out) if (out / SUMMARY_FILE).exists() else command(out=out, **options)


def evaluated(paraphraser: Path | str, dataset: str = "quora", limit: int | None = None) -> Run:
    name = f"{dataset}-{Path(paraphraser).name}-{limit or 'all'}"
    return kept(name, advsup.evaluate, dataset=dataset, paraphraser=paraphraser, limit=limit)


def table_1() -> list[Run]:
    """The paper's models learn only questions, so they are not scored on ParaNMT."""
    rows: list[Path | str] = [
        "copy",
        *map(models.baseline, models.BASELINES),
        models.sup_f_six_epochs(),
        models.two_epochs(),
        models.stage_one(),
        *map(models.stage_two, models.ABLATIONS),
        "sup",
        "natural-t",
    ]
    return [
        *map(evaluated, rows),
        *(evaluated(one, "paranmt") for one in ("copy", "sup", "natural-t")),
    ]


def table_3() -> list[Run]:
    chosen = models.stage_two("cvae-sc-cr"), "sup", "natural-t"
    return [rated(evaluated(one, limit=100)) for one in chosen]


def rated(run: Run) -> Run:
    """The stored labels hold for the outputs that were read. Others need a new sheet."""
    sheet = run.folder / "sheet.csv"
    if not sheet.exists():
        advsup.rate(run, out=sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {row["id"]: row for row in csv.DictReader(file)}
    if any(row["id"] not in labels for row in rows):
        print(f"{LABELS.name} has no labels for these outputs. Rate {sheet}.", file=sys.stderr)
        return run
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | labels[row["id"]] for row in rows)
    advsup.rate(run, sheet=sheet, model_labelled=True)
    return run


def table_4() -> list[Run]:
    swept: list[Path | str] = ["copy", *map(models.with_kl, models.KL_WEIGHTS)]
    return [evaluated(one, limit=PAIRS_SWEPT) for one in swept]


def table_5() -> list[Run]:
    return [
        kept("sst-natural-t", advsup.attack, dataset="sst", paraphraser="natural-t"),
        kept("sst-sup", advsup.augment, dataset="sst", method="plain", runs=1),
    ]


if __name__ == "__main__":
    tables = {"1": table_1, "3": table_3, "4": table_4, "5": table_5}
    if len(sys.argv) != 2 or sys.argv[1] not in tables:
        sys.exit(__doc__)
    print(advsup.report(tables[sys.argv[1]](), "markdown"), end="")
