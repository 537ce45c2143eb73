"""The bars of the chart of Failure per template."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from advsup.reporting.breakdown_tables import read_breakdown
from advsup.reporting.details import is_augment
from advsup.reporting.tables import STAGES, value_of
from advsup.runs.folder import Run

_STEPS = (0.25, 0.5, 1, 2, 2.5, 5, 10, 20, 25)
_MOST_STEPS = 4


@dataclass(frozen=True)
class Bar:
    stage: str
    failure: float | None
    verified: float | None
    # A template that never fitted has 0% Failure too, which is no sign of robustness.
    tried: bool


@dataclass(frozen=True)
class Chart:
    title: str
    stages: Sequence[str]
    bars: Sequence[tuple[str, Sequence[Bar]]]


def chart(title: str, run: Run) -> Chart:
    """The templates that broke the model most come first."""
    stages = STAGES if is_augment(run) else STAGES[:1]
    figures = read_breakdown(run.summary["templates"], "template")
    bars = [(name, [*map(_bar, stages, each)]) for name, each in figures]
    return Chart(title, stages, sorted(bars, key=lambda row: _rank(row[1][0]), reverse=True))


def _rank(bar: Bar) -> tuple[float, bool]:
    return bar.failure or 0, bar.tried


def _bar(stage: str, figures: dict[str, Any]) -> Bar:
    failure, verified = value_of(figures.get("failure")), value_of(figures.get("verified_failure"))
    return Bar(stage, failure, verified, bool(figures.get("paraphrases")))


def axis_ticks(charts: Sequence[Chart]) -> list[float]:
    """Give round numbers from zero past the longest bar, which all the charts share."""
    lengths = (bar.failure or 0 for one in charts for _, bars in one.bars for bar in bars)
    longest = max(lengths, default=0)
    step = next((step for step in _STEPS if step * _MOST_STEPS >= longest), _STEPS[-1])
    return [step * at for at in range(_MOST_STEPS + 1)]
