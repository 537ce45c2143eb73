"""Evaluate runs as the rows of a table: their names, their order, and which of them compare."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from advsup.reporting.details import is_evaluation, reading, short_name
from advsup.runs.folder import Run

DATASET_NAMES = {"quora": "Quora", "paranmt": "ParaNMT"}
COPY_NAME = "Copy the input"
# The paper's order. A paraphraser with no card, such as a file, comes last.
_CONTROLS = ["none", "tree", "template"]
_MUST_MATCH = ("data", "parser", "s_bert")
# What the models of a KL sweep have in common. Their training times always differ a little.
_SAME_IN_A_SWEEP = ("variant", "control", "stage_two", "sentences", "under_trained")


@dataclass(frozen=True)
class EvaluationRow:
    """`differs` holds the settings in which the run is unlike the first one on its set."""

    run: Run
    model: str
    differs: dict[str, tuple[Any, Any]]

    @property
    def settings(self) -> dict[str, Any]:
        return self.run.summary["settings"]

    @property
    def card(self) -> dict[str, Any]:
        return self.settings["card"]

    @property
    def is_copy(self) -> bool:
        return self.settings["paraphraser"] == "copy"

    @property
    def family(self) -> str:
        """Give the model's name, less whatever tells it from its namesakes."""
        return _model_name(self.settings | {"card": self.card | {"shipped": False}})

    @property
    def name(self) -> str:
        return self.model + (", may decline" if self.settings["may_decline"] else "")

    @property
    def named_set(self) -> str | None:
        return None if self.settings["split"] == "all" else self.settings["dataset"]

    @property
    def set_name(self) -> str:
        if self.named_set is None:
            return self.settings["dataset"]
        return f"{DATASET_NAMES[self.named_set]} {self.settings['split']}"

    def marked(self, name: str) -> str:
        under_trained = " *" if self.card.get("under_trained") else ""
        return name + under_trained + (" (!)" if self.differs else "")


def evaluation_rows(runs: Sequence[Run]) -> list[EvaluationRow]:
    rows = []
    firsts: dict[str, dict[str, Any]] = {}
    for run in filter(is_evaluation, runs):
        with reading(run):
            row = EvaluationRow(run, _model_name(run.summary["settings"]), {})
            first = firsts.setdefault(row.set_name, row.settings)
            pairs = {key: (row.settings[key], first[key]) for key in _MUST_MATCH}
            differs = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
            rows.append(replace(row, differs=differs))
    rows = _told_apart(rows, lambda row: row.card.get("kl_weight"), "KL")
    rows = _told_apart(rows, lambda row: row.settings["paraphraser"].rpartition("@")[2][:6], "id")
    return sorted(_number_repeats(rows), key=_rank)


def is_kl_sweep(rows: Sequence[EvaluationRow]) -> bool:
    """Say whether the models, the copy row aside, differ only in their KL weight."""
    models = [row for row in rows if not row.is_copy]
    weights = {row.settings["paraphraser"]: row.card.get("kl_weight") for row in models}
    numbers = {weight for weight in weights.values() if isinstance(weight, int | float)}
    others = {
        repr([row.settings["may_decline"], *map(row.card.get, _SAME_IN_A_SWEEP)]) for row in models
    }
    return len(others) == 1 and 1 < len(weights) == len(numbers)


def _model_name(settings: dict[str, Any]) -> str:
    card, paraphraser = settings["card"], settings["paraphraser"]
    if paraphraser == "copy":
        return COPY_NAME
    name = str(card.get("variant") or short_name(paraphraser))
    if losses := card.get("stage_two"):
        name += " +" + "+".join(losses)
    elif name.startswith("SUP"):
        name += " stage 1"
    return name + (", shipped" if card.get("shipped") else "")


def _told_apart(
    rows: list[EvaluationRow], detail: Callable[[EvaluationRow], object], caption: str
) -> list[EvaluationRow]:
    """Add `detail` to the names of namesakes that differ in it."""
    kinds = Counter(model for model, _ in {(row.model, repr(detail(row))) for row in rows})
    return [
        replace(row, model=f"{row.model}, {caption} {detail(row)}") if kinds[row.model] > 1 else row
        for row in rows
    ]


def _number_repeats(rows: list[EvaluationRow]) -> list[EvaluationRow]:
    """Runs of one model on one set are numbered, as their samples or parsers may differ."""
    seen: Counter[tuple[str, str]] = Counter()
    named = []
    for row in rows:
        with reading(row.run):
            seen[key := (row.name, row.set_name)] += 1
        named.append(replace(row, model=f"{row.model} ({seen[key]})") if seen[key] > 1 else row)
    return named


def _rank(row: EvaluationRow) -> int:
    control = row.card.get("control")
    return -1 if row.is_copy else _CONTROLS.index(control) if control in _CONTROLS else 3
