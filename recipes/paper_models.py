"""The models of the paper's tables, each trained when it is first asked for.

They go under models/tables/. One that is there is kept, and a stopped one goes on where it was.
"""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import advsup

MODELS, RECIPES = Path("models/tables"), Path(__file__).parent / "sup"
BASELINES = ("vae", "sup-f", "sivae-t")
KL_WEIGHTS = (0.1, 0.3, 0.7, 1.5)
# The ablations of stage 2, by the weights that each sets to zero.
ABLATIONS = {"cvae": ("syntax_control", "cycle"), "cvae-sc": ("cycle",), "cvae-sc-cr": ()}
NO_FINE_TUNING, NO_STAGE_TWO = {"fine_tuning.epochs": 0}, {"stage_two.epochs": 0}


def dotted(table: dict[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if value and isinstance(value, dict):
            yield from dotted(value, f"{above}{key}.")
        else:
            yield above + key, value


def trained(name: str, recipe: str, changes: dict[str, Any], **options: Any) -> Path:
    """Train as a file of recipes/sup/ says, but for the `changes`."""
    folder, changed = MODELS / name, MODELS / f"{name}.toml"
    if not (folder / "config.json").exists():
        given = tomllib.loads((RECIPES / f"{recipe}.toml").read_text(encoding="utf-8"))
        lines = (
            f"{key} = {json.dumps(it)}\n" for key, it in (dict(dotted(given)) | changes).items()
        )
        MODELS.mkdir(parents=True, exist_ok=True)
        changed.write_text("".join(lines), encoding="utf-8")
        advsup.train("sup", out=folder, recipe=changed, cache=MODELS / "parses", **options)
    return folder


def baseline(name: str) -> Path:
    return trained(name, name, {})


def two_epochs() -> Path:
    """SUP-T on the baselines' budget."""
    changes = NO_FINE_TUNING | NO_STAGE_TWO | {"name": "SUP-T (paper, two epochs)"}
    return trained("two-epochs", "paper", changes)


def stage_one() -> Path:
    return trained("stage-1", "paper", NO_STAGE_TWO, start_from=two_epochs())


def sup_f_six_epochs() -> Path:
    further = {"fine_tuning.epochs": 4, "fine_tuning.learning_rate": 2e-3}
    changes = further | {"name": "SUP-F (paper, six epochs)"}
    return trained("sup-f-six-epochs", "sup-f", changes, start_from=baseline("sup-f"))


def stage_two(ablation: str) -> Path:
    changes = NO_FINE_TUNING | {f"weights.{name}": 0 for name in ABLATIONS[ablation]}
    return trained(ablation, "paper", changes, start_from=stage_one())


def with_kl(weight: float) -> Path:
    further = {"fine_tuning.epochs": 0.15, "fine_tuning.learning_rate": 1e-3, "weights.kl": weight}
    return trained(f"kl-{weight}", "paper", NO_STAGE_TWO | further, start_from=stage_one())
