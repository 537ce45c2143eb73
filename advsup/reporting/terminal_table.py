"""Drawing a table with rich."""

from itertools import islice

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from advsup.reporting.tables import Cell, Table
from advsup.text.printable import printable

_GAP = 2
_LEAST_NAME_WIDTH = 18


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
    names = [plain(table.headings[0]), *(plain(str(row[0])) for row in table.rows)]
    wanted = max(name.cell_len for name in names)
    # A label is not cut in the middle, if there is any way round it.
    least = max(_LEAST_NAME_WIDTH, *(cell_len(word) for it in names for word in it.plain.split()))
    for stacked in (False, True):
        figures = [_column(table, at, stacked) for at in range(1, len(table.headings))]
        widths = [len(heading) for heading, *_ in figures]
        room = console.width - sum(widths) - _GAP * len(widths)
        if room >= min(wanted, least):
            break
    widths.insert(0, min(wanted, max(room, _LEAST_NAME_WIDTH // 2)))

    if table.groups:
        _draw_groups(console, table, widths)
    # The box puts one space between columns.
    padding = (0, _GAP - 1, 0, 0)
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=padding, pad_edge=False)
    headings, *rows = zip(names, *figures, strict=True)
    for heading, width in zip(headings, widths, strict=True):
        grid.add_column(heading, max_width=width, overflow="fold")
    for row in rows:
        grid.add_row(*row)
    console.print(grid)


def _column(table: Table, at: int, stacked: bool) -> list[Text]:
    """Give the heading and the cells, padded to one width with the figures in line."""
    heading, cells = table.headings[at], [row[at] for row in table.rows]
    longest_aside = len(table.longest_asides[at])
    aside_width = longest_aside + 1 if longest_aside and not stacked else 0
    group, span = table.group_of_each[at]
    widest = max(len(cell.text) + aside_width for cell in cells)
    width = max(len(heading), len(group) // span, widest, longest_aside)

    def figure(cell: Cell) -> Text:
        below = f"\n{cell.aside:>{width}}" if cell.aside else ""
        aside = below if stacked else cell.aside.rjust(aside_width)
        return Text.assemble(cell.text.rjust(width - aside_width), (aside, "dim"))

    return [plain(heading.rjust(width)), *map(figure, cells)]


def _draw_groups(console: Console, table: Table, widths: list[int]) -> None:
    """Rich has no headings that span columns, so they are a line of their own."""
    remaining = iter(widths)
    headings = (
        name.center(sum(islice(remaining, span)) + _GAP * (span - 1)) for name, span in table.groups
    )
    console.print(plain((" " * _GAP).join(headings).rstrip(), "bold"))
