"""Drawing a table with rich."""

from itertools import islice

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from advsup.report.tables import Cell, Table
from advsup.text.printable import printable

_GAP = 2
_LEAST_NAME_WIDTH = 18
# SIMPLE_HEAD without its space between columns, so that the padding alone makes the gap.
_PADDING = (0, _GAP - 1, 0, 0)


def plain(text: str, style: str = "") -> Text:
    """A Text is never read as markup or emoji codes."""
    return Text(printable(text), style)


def draw_table(console: Console, table: Table) -> None:
    if table.title:
        console.print(plain(table.title, "bold"))
    if table.rows:
        _draw_rows(console, table)
    for note in table.notes:
        console.print(plain(note, "dim"))
    console.print()


def _draw_rows(console: Console, table: Table) -> None:
    """Asides stand beside their figures if there is room, and otherwise under them."""
    for stacked in (False, True):
        figures = [_figures(table, at, stacked) for at in range(1, len(table.columns))]
        widths = [
            max(len(column.heading), *(len(line) for cell in cells for line in cell.split()))
            for column, cells in zip(table.columns[1:], figures, strict=True)
        ]
        room = console.width - sum(widths) - _GAP * len(widths)
        if room >= _LEAST_NAME_WIDTH:
            break
    names = [plain(str(row[0])) for row in table.rows]
    wanted = max(len(table.columns[0].heading), *(name.cell_len for name in names))
    widths.insert(0, min(wanted, max(room, _LEAST_NAME_WIDTH // 2)))

    if table.groups:
        _draw_groups(console, table, widths)
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=_PADDING, pad_edge=False)
    for at, (column, width) in enumerate(zip(table.columns, widths, strict=True)):
        heading = plain(column.heading)
        grid.add_column(heading, width=width, justify="right" if at else "left", overflow="fold")
    for row in zip(names, *figures, strict=True):
        grid.add_row(*row)
    console.print(grid)


def _figures(table: Table, at: int, stacked: bool) -> list[Text]:
    cells = [row[at] for row in table.rows]
    aside_width = max(len(cell.aside) for cell in cells)
    return [_figure(cell, aside_width, stacked) for cell in cells]


def _figure(cell: Cell, aside_width: int, stacked: bool) -> Text:
    if not cell.aside:
        return Text(cell.text)
    # Asides of one width keep the figures in line.
    aside = f"\n{cell.aside}" if stacked else f" {cell.aside:>{aside_width}}"
    return Text.assemble(cell.text, (aside, "dim"))


def _draw_groups(console: Console, table: Table, widths: list[int]) -> None:
    """Rich has no headings that span columns, so they are a line of their own."""
    remaining = iter(widths)
    headings = (
        name.center(sum(islice(remaining, span)) + _GAP * (span - 1)) for name, span in table.groups
    )
    console.print(plain((" " * _GAP).join(headings).rstrip(), "bold"))
