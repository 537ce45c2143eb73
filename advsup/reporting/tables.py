"""Tables of plain text, which each format draws in its own way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from advsup.errors import AdvsupError
from advsup.syntax.template import Template

UNDEFINED = "undefined"
STAGES = ("before", "after")
FAILURE_NAMES = {"failure": "Failure", "verified_failure": "Verified Failure"}
# A Rate as it comes from a file, where it may be null as a whole.
StoredRate = Mapping[str, Any] | None


@dataclass(frozen=True)
class Cell:
    """`aside` is in smaller print: an interval or a spread."""

    text: str
    aside: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.aside}".strip()


@dataclass(frozen=True)
class Table:
    """The first column names the rows, and the others hold figures."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    # The headings over the headings, if any, each with the number of columns under it.
    groups: Sequence[tuple[str, int]] = ()

    @property
    def group_of_each(self) -> list[tuple[str, int]]:
        groups = self.groups or [("", len(self.headings))]
        return [(name, span) for name, span in groups for _ in range(span)]

    @cached_property
    def longest_asides(self) -> list[str]:
        """Give each column's longest aside. Room for it in every row keeps the figures in line."""
        return [
            max((cell.aside for cell in cells), key=len) for cells in zip(*self.rows, strict=True)
        ]


@dataclass(frozen=True)
class Section:
    """A section holds tables that share their settings. `signatures` is keyed by caption."""

    title: str
    tables: Sequence[Table]
    signatures: Mapping[str, str]
    warnings: Sequence[str] = ()


def value_of(rate: StoredRate) -> float | None:
    return rate["value"] if rate else None


def number(value: float | None, style: str = ".1f") -> str:
    return UNDEFINED if value is None else format(value, style)


def interval(rate: StoredRate, style: str = ".1f") -> str:
    if not rate or rate.get("low") is None or rate.get("high") is None:
        return ""
    return f"[{rate['low']:{style}}, {rate['high']:{style}}]"


def spread(rate: StoredRate) -> str:
    return f"±{rate['spread']:.1f}" if rate and rate.get("spread") is not None else ""


def rate_cell(rate: StoredRate) -> Cell:
    """Show a rate with its spread over seeds where it has one, or else with its interval."""
    return Cell(number(value_of(rate)), spread(rate) or interval(rate))


def mean_cell(rate: StoredRate) -> Cell:
    """Show a rate without its interval, for a table that has no room for one."""
    return Cell(number(value_of(rate)), spread(rate))


def rates_table(
    title: str, heading: str, rates: Mapping[str, StoredRate], notes: Sequence[str]
) -> Table:
    """Give each named rate a row, with its interval and its count."""
    rows = []
    for name, rate in rates.items():
        counted = f"{rate['count']:,} of {rate['total']:,}" if rate else ""
        rows.append([Cell(name), Cell(number(value_of(rate))), Cell(interval(rate)), Cell(counted)])
    return Table(title, [heading, "%", "95% interval", "Count"], rows, notes)


def p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else number(value, ".3f")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def template_name(template: str | None) -> str:
    if template is None:
        return "no template"
    try:
        return Template.read(template).short()
    except AdvsupError:
        # Another parser may use labels that are not the treebank's.
        return template
