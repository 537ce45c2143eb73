"""fastText's lines, in which a word that starts with `__label__` is a label."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from advsup.data.columns import KNOWN_NAMES
from advsup.data.grid import BLANK, ROWS_SNIFFED, Table, cell_text, known_names, omission
from advsup.data.layouts.flat import label_of, relabelled, some_cells, text_table

_PREFIX = "__label__"
# fastText's own scripts put " , " between the label and the text.
_LABEL = re.compile(rf"(?<![^\s\ufeff]){_PREFIX}([^\s,;]+)(?:\s*,\s|\s+|$)")


def read_lines(path: Path, lines: Sequence[str]) -> Table | None:
    first = list(islice(filter(str.strip, lines), ROWS_SNIFFED))
    has_header = _PREFIX not in first[0] and known_names(re.split("[\t,;]", first[0]), KNOWN_NAMES)
    if has_header or first[0].lstrip().startswith(("{", "[")) or not _are_labelled(first):
        return None
    blank = (number for number, line in enumerate(lines, 1) if not line.strip())
    return text_table(path, map(_row, filter(str.strip, lines)), omission(path, blank, BLANK))


def read_column(table: Table) -> Table | None:
    """The same lines in a list, or a column of labels that kept their prefix."""
    for name, cell in zip(table.names, table.rows[0], strict=False):
        if not isinstance(cell, str) or _PREFIX not in cell:
            continue
        cells = list(map(str, some_cells(table, name)))
        if all(word.startswith(_PREFIX) for cell in cells for word in cell.split()):
            return relabelled(table, name, lambda cell: _row(cell_text(cell))[1])
        if len(table.names) == 1 and _are_labelled(cells):
            found = text_table(table.path, (_row(cell_text(row[0])) for row in table.rows))
            return replace(found, omissions=table.omissions, format=table.format)
    return None


def _are_labelled(lines: Iterable[str]) -> bool:
    labelled = [bool(_LABEL.search(line)) for line in lines]
    return 2 * sum(labelled) >= len(labelled)


def _row(line: str) -> tuple[str, Any]:
    labels = _LABEL.findall(line)
    return _LABEL.sub("", line).strip(), label_of(labels) if labels else None
