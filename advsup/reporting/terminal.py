"""Runs as they are shown in a terminal."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text

from advsup.data.examples import sample
from advsup.progress import notify
from advsup.reporting.answer import MAIN_CAUSES, Explained, headline, next_step
from advsup.reporting.details import (
    attacks_among,
    is_augment,
    is_checked,
    is_evaluation,
    reading,
    run_section,
)
from advsup.reporting.evaluations import evaluation_run_section, evaluation_section
from advsup.reporting.failures import Failure, pick_failures
from advsup.reporting.overview import overview, shows_published
from advsup.reporting.pattern_tables import pattern_tables
from advsup.reporting.tables import Section, plural, template_name
from advsup.reporting.terminal_table import draw_table, plain
from advsup.runs.folder import Run
from advsup.runs.records import Outcome
from advsup.text.changes import Kind, Piece
from advsup.text.printable import printable

_FAILURES_SHOWN, _OUTPUTS_SHOWN = 4, 3
_WIDEST_LABEL_BESIDE = 20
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
    return _captured(lambda console: _draw_report(console, runs))


def comparison_text(
    sentences: str, section: Section, failures: Mapping[str, Sequence[Failure]]
) -> str:
    def draw(console: Console) -> None:
        console.print(plain(sentences), end="\n\n")
        for table in section.tables:
            draw_table(console, table)
        for name, found in failures.items():
            shown = found[:_FAILURES_SHOWN]
            console.print(
                plain(f"{name}, {len(shown)} of {plural(len(found), 'text')}"), end="\n\n"
            )
            for failure in shown:
                _draw_pair(console, plain(f"{failure.change}  ({failure.facts})"), failure)
        _draw_comparison(console, replace(section, tables=[]))

    return _captured(draw)


def _captured(draw: Callable[[Console], None]) -> str:
    file = io.StringIO()
    draw(Console(file=file, width=80, color_system=None, force_jupyter=False))
    return file.getvalue()


def _draw_report(console: Console, runs: Sequence[Run]) -> None:
    """The paper's table leads for the paper's experiment, and the answer for any other."""
    attacks = attacks_among(runs)
    is_lone = len(attacks) == 1 and not shows_published(attacks)
    if is_lone:
        _draw_run(console, attacks[0])
        _draw_rule(console, "Overview")
    elif not shows_published(attacks):
        for position, run in enumerate(attacks, 1):
            console.print(plain(f"Run {position}: {headline(run)}"), end="\n\n")
    if attacks:
        _draw_comparison(console, overview(attacks))
    for position, run in enumerate([] if is_lone else attacks, 1):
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
    tables_lead = is_evaluation(run) or shows_published([run])
    if not tables_lead:
        _draw_answer(console, run)
    for table in section.tables:
        draw_table(console, table)
    if tables_lead:
        (_draw_outputs if is_evaluation(run) else _draw_answer)(console, run)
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


def _draw_answer(console: Console, run: Run) -> None:
    with reading(run):
        outcomes = Explained(run)
        console.print(plain(headline(run), "bold"), end="\n\n")
        if causes := outcomes.causes()[:MAIN_CAUSES]:
            console.print(plain("Main causes", "bold"), end="\n\n")
        for cause in causes:
            _draw_pair(
                console, plain(cause.name, "bold") + plain(f": {cause.measure}"), cause.example
            )
        if step := next_step(run):
            console.print(plain(f"Next, {step[0]}:"))
            console.print(plain(f"  {step[1]}", "cyan"), soft_wrap=True, end="\n\n")
        _draw_failures(console, run, outcomes)
        for table in pattern_tables(run, outcomes):
            draw_table(console, table)


def _draw_failures(console: Console, run: Run, outcomes: Iterable[Outcome]) -> None:
    chosen, total = pick_failures(outcomes, _FAILURES_SHOWN)
    when = " after retraining" if is_augment(run) else ""
    if not chosen:
        console.print(plain(f"No paraphrase flipped the model{when}."), end="\n\n")
        return
    heading = f"Adversarial paraphrases{when}, {len(chosen)} of {total:,}"
    legend = _marked([Piece("moved", "moved"), Piece(" ", "same"), Piece("added", "added")])
    console.print(Text.assemble((heading, "bold"), "   ", legend))
    console.print(
        plain("This counts paraphrases, verified or not. A text may have several.", "dim"),
        end="\n\n",
    )
    for failure in chosen:
        verdict, reason = failure.verdict(is_checked(run)), failure.flip.reason
        colour = "green" if verdict == "verified" else "yellow"
        about = plain(f"{failure.facts}  {failure.change}  ", "dim")
        _draw_pair(
            console,
            about + plain(f"{verdict}: {reason}" if reason else verdict, f"not dim {colour}"),
            failure,
        )


def _draw_pair(console: Console, heading: Text, failure: Failure) -> None:
    """Long labels stand over their texts, so that neither is squeezed."""
    rows = [
        (plain(str(failure.example.expected), "dim"), plain(failure.example.text)),
        (plain(str(failure.flip.prediction), "red"), _marked(failure.marked()[1])),
    ]
    if context := failure.example.context:
        rows.insert(0, (plain("context", "dim"), plain(context, "dim")))
    if failure.steps:
        rows.append((plain("steps", "dim"), plain(failure.steps, "dim")))
    console.print(heading)
    if max(cell_len(label.plain) for label, _ in rows) > _WIDEST_LABEL_BESIDE:
        for label, text in rows:
            console.print(Padding.indent(label, 2), Padding.indent(text, 4))
    else:
        lines = RichTable.grid(padding=(0, 0, 0, 2), pad_edge=True)
        lines.add_column(no_wrap=True)
        lines.add_column(overflow="fold")
        for row in rows:
            lines.add_row(*row)
        console.print(lines)
    console.print()


def _marked(pieces: Sequence[Piece]) -> Text:
    text = Text()
    for piece in pieces:
        opening, closing, style = _MARKS[piece.kind]
        text.append(f"{opening}{printable(piece.text)}{closing}", style)
    return text
