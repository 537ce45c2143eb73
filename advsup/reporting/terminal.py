"""Runs as they are shown in a terminal."""

import io
from collections.abc import Sequence

from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from advsup.data.examples import sample
from advsup.progress import notify
from advsup.reporting.changes import Kind, Piece
from advsup.reporting.details import (
    attacks_among,
    is_augment,
    is_checked,
    is_evaluation,
    run_section,
)
from advsup.reporting.evaluations import evaluation_run_section, evaluation_section
from advsup.reporting.failures import Failure, pick_failures
from advsup.reporting.overview import overview
from advsup.reporting.tables import Section, template_name
from advsup.reporting.terminal_table import draw_table, plain
from advsup.runs.folder import Run
from advsup.text.printable import printable

_FAILURES_SHOWN, _OUTPUTS_SHOWN = 4, 3
# Brackets like those of `git diff --word-diff`, so that the marks survive without colour.
_MARKS: dict[Kind, tuple[str, str, str]] = {
    "same": ("", "", ""),
    "moved": ("[~", "~]", "bold cyan"),
    "added": ("{+", "+}", "bold green"),
}


def print_run(run: Run) -> None:
    """Print a run's results on standard output, and its warnings on standard error."""
    _draw_run(Console(), run)


def print_report(runs: Sequence[Run]) -> None:
    _draw_report(Console(), runs)


def as_text(runs: Sequence[Run]) -> str:
    """Give what `print_report` shows, at 80 columns and without colour."""
    file = io.StringIO()
    _draw_report(Console(file=file, width=80, color_system=None, force_jupyter=False), runs)
    return file.getvalue()


def _draw_report(console: Console, runs: Sequence[Run]) -> None:
    if attacks := attacks_among(runs):
        _draw_comparison(console, overview(attacks))
    for position, run in enumerate(attacks, 1):
        _draw_rule(console, f"Run {position}: {run.folder.resolve().name}")
        _draw_run(console, run)
    if evaluations := evaluation_section(runs):
        if attacks:
            _draw_rule(console, evaluations.title)
        _draw_comparison(console, evaluations)


def _draw_comparison(console: Console, section: Section) -> None:
    for table in section.tables:
        draw_table(console, table)
    # A flag is part of the table: it must not be lost when the output is saved.
    for flag in section.warnings:
        console.print(plain(flag, "yellow"), end="\n\n")
    _draw_signatures(console, section)


def _draw_rule(console: Console, title: str) -> None:
    console.print()
    console.rule(plain(title), align="left", style="dim")


def _draw_run(console: Console, run: Run) -> None:
    section = evaluation_run_section(run) if is_evaluation(run) else run_section(run)
    console.print(plain(section.title, "bold underline"), end="\n\n")
    for table in section.tables:
        draw_table(console, table)
    (_draw_outputs if is_evaluation(run) else _draw_failures)(console, run)
    _draw_signatures(console, section)
    for warning in section.warnings:
        notify(f"Warning: {printable(warning)}")


def _draw_signatures(console: Console, section: Section) -> None:
    for caption, signature in section.signatures.items():
        # Left to the terminal to wrap, so that it can be copied as one line.
        console.print(plain(f"{caption}: {signature}", "dim"), soft_wrap=True)


def _draw_outputs(console: Console, run: Run) -> None:
    """Show a seeded sample of the outputs that are not copies."""
    rewritten = [one for one in run.examples if not one.is_copy]
    for one in sample(rewritten, _OUTPUTS_SHOWN, run.summary["settings"]["seed"]):
        template = template_name(one.template) + ("" if one.is_match else "  (missed)")
        lines = RichTable.grid(padding=(0, 2, 0, 0))
        lines.add_column(no_wrap=True)
        lines.add_column(overflow="fold")
        lines.add_row(plain("source", "dim"), plain(one.source))
        lines.add_row(plain("reference", "dim"), plain(one.reference))
        lines.add_row(plain("template", "dim"), plain(template))
        lines.add_row(plain("output", "dim"), plain(one.output))
        console.print(lines)
        console.print()


def _draw_failures(console: Console, run: Run) -> None:
    chosen, total = pick_failures(run.each_example(), _FAILURES_SHOWN)
    when = " after retraining" if is_augment(run) else ""
    if not chosen:
        console.print(plain(f"No paraphrase flipped the model{when}."), end="\n\n")
        return
    heading = f"Adversarial paraphrases{when}, {len(chosen)} of {total:,}"
    legend = _marked([Piece("moved", "moved"), Piece(" ", "same"), Piece("added", "added")])
    console.print(Text.assemble((heading, "bold"), "   ", legend), end="\n\n")
    for failure in chosen:
        _draw_failure(console, failure, failure.verdict(is_checked(run)))


def _draw_failure(console: Console, failure: Failure, verdict: str) -> None:
    example, flip = failure.example, failure.flip
    template = f"{failure.template}  " if flip.template or not flip.steps else ""
    colour = "not dim green" if verdict == "verified" else "not dim yellow"
    console.print(
        plain(f"id {example.id}  {template}BLEU {flip.bleu:.2f}  ", "dim")
        + plain(f"{verdict}: {flip.reason}" if flip.reason else verdict, colour)
    )
    lines = RichTable.grid(padding=(0, 0, 0, 2), pad_edge=True)
    lines.add_column(max_width=20, overflow="fold")
    lines.add_column(overflow="fold")
    lines.add_row(plain(str(example.expected)), plain(example.text))
    lines.add_row(plain(str(flip.prediction), "red"), _marked(failure.marked()[1]))
    if flip.steps:
        lines.add_row(plain("steps", "dim"), plain(failure.steps, "dim"))
    console.print(lines)
    console.print()


def _marked(pieces: Sequence[Piece]) -> Text:
    text = Text()
    for piece in pieces:
        opening, closing, style = _MARKS[piece.kind]
        text.append(f"{opening}{printable(piece.text)}{closing}", style)
    return text
