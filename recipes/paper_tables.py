"""Make one of the paper's tables: python recipes/paper_tables.py 1|3|4 > reports/table-N.md

Models go under models/tables/ and runs under runs/tables/. Whatever is there already is kept, so
the tables share their pre-training, and a stopped command goes on where it was.
"""

import csv
import sys
from pathlib import Path

import advsup
from advsup.runs.folder import SUMMARY_FILE, Run

MODELS, RUNS, RECIPES = Path("models/tables"), Path("runs/tables"), Path(__file__).parent / "sup"
LABELS = Path(__file__).parents[1] / "reports" / "table-3-labels.csv"
BASELINES = ("vae", "sivae-f", "sup-f", "sivae-t", "paper")
KL_WEIGHTS = (0.1, 0.3, 0.7, 1.5)
# The ablations of stage 2, by the weights that each sets to zero.
ABLATIONS = {"cvae": ("syntax_control", "cycle"), "cvae-sc": ("cycle",), "cvae-sc-cr": ()}
STAGE_TWO_EPOCHS = 0.15


def trained(name: str, recipe: Path | str, start_from: Path | None = None) -> Path:
    """`recipe` is a file, or the text of one."""
    folder = MODELS / name
    if not (folder / "config.json").exists():
        if isinstance(recipe, str):
            MODELS.mkdir(parents=True, exist_ok=True)
            (MODELS / f"{name}.toml").write_text(recipe, encoding="utf-8")
            recipe = MODELS / f"{name}.toml"
        advsup.train(
            "sup", out=folder, recipe=recipe, start_from=start_from, cache=MODELS / "parses"
        )
    return folder


def stage_one(kl_weight: float = 0.3) -> Path:
    shared = trained("pre-trained", "fine_tuning.epochs = 0\nstage_two.epochs = 0\n")
    return trained(f"kl-{kl_weight}", f"stage_two.epochs = 0\nweights.kl = {kl_weight}\n", shared)


def stage_two(ablation: str) -> Path:
    recipe = f"fine_tuning.epochs = 0\nstage_two.epochs = {STAGE_TWO_EPOCHS}\n"
    recipe += "".join(f"weights.{name} = 0\n" for name in ABLATIONS[ablation])
    return trained(ablation, recipe, stage_one())


def baseline(name: str) -> Path:
    return trained(name, RECIPES / f"{name}.toml")


def evaluated(dataset: str, paraphraser: Path | str, may_decline: bool = False) -> Run:
    out = RUNS / f"{dataset}-{Path(paraphraser).name}{'-may-decline' * may_decline}"
    if (out / SUMMARY_FILE).exists():
        return Run.read(out)
    return advsup.evaluate(dataset, paraphraser=paraphraser, may_decline=may_decline, out=out)


def table_1() -> list[Run]:
    models = [*map(baseline, BASELINES), stage_one(), *map(stage_two, ABLATIONS)]
    rows = [("copy", False), *((str(model), False) for model in models), ("sup", True)]
    return [evaluated(dataset, *row) for dataset in ("paranmt", "quora") for row in rows]


def table_4() -> list[Run]:
    models = [stage_one(weight) for weight in KL_WEIGHTS]
    return [evaluated("quora", "copy"), *(evaluated("quora", model) for model in models)]


def table_3() -> list[Run]:
    """The stored labels hold for the shipped weights. For others, fill in a new sheet."""
    run = advsup.evaluate("quora", limit=100)
    sheet = run.folder / "sheet.csv"
    advsup.rate(run, out=sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {row["id"]: row for row in csv.DictReader(file)}
    if {row["id"] for row in rows} != set(labels):
        sys.exit(f"The outputs are not those that {LABELS.name} labels. Rate {sheet} instead.")
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | labels[row["id"]] for row in rows)
    advsup.rate(run, sheet=sheet, model_labelled=True)
    return [run]


if __name__ == "__main__":
    tables = {"1": table_1, "3": table_3, "4": table_4}
    if len(sys.argv) != 2 or sys.argv[1] not in tables:
        sys.exit(__doc__)
    print(advsup.report(tables[sys.argv[1]](), "markdown"), end="")
