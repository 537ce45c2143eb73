"""A user's file as named columns. Its content gives the format, whatever its extension."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

from advsup.data import arrow, layouts, limits
from advsup.data.content import ZIP, open_content, opening
from advsup.data.delimited import read_delimited
from advsup.data.grid import ReadOptions, Table
from advsup.data.json_file import read_json
from advsup.data.lines import read_lines
from advsup.data.workbook import read_workbook
from advsup.errors import AdvsupError

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_FENCED = re.compile(r"(\s*)```\w*([\r\n].*[\r\n])```(\s*)", re.DOTALL)
_NOTHING_KNOWN = ReadOptions()


def read_table(path: Path, options: ReadOptions = _NOTHING_KNOWN) -> Table:
    """The first table of a file."""
    return next(iter(read_tables(path, options).values()))


def read_tables(path: Path, options: ReadOptions = _NOTHING_KNOWN) -> dict[str, Table]:
    """A workbook's sheets and a JSON file's lists of rows by name; otherwise one table."""
    with open_content(path) as file:
        start = opening(file)
        if start.startswith(_OLD_EXCEL):
            raise AdvsupError(
                f"{path} is an xls workbook, or has a password. "
                "Save it as xlsx or CSV, without one."
            )
        if start.startswith(ZIP):
            tables = read_workbook(path, file, options)
        elif start.startswith(arrow.MAGIC):
            tables = {"": arrow.read_arrow(path, file)}
        else:
            tables = _read_text(path, read_lines(path, file, options.encoding), options)
    if not tables:
        raise AdvsupError(f"{path} is empty. Give a file with a header and at least one row.")
    return tables


def _read_text(path: Path, lines: Sequence[str], options: ReadOptions) -> dict[str, Table]:
    """Read lines in a known layout, as JSON, or else as CSV."""
    # What is pasted from a chat comes in a code fence.
    is_fenced = next(filter(str.strip, lines), "").lstrip().startswith("```")
    if is_fenced and (fenced := _FENCED.fullmatch(limits.whole_text(path, lines))):
        lines = io.StringIO(f"{fenced[1]}{fenced[2]} {fenced[3]}", newline="").readlines()
    if not any(map(str.strip, lines)):
        return {}
    if not options.separator and (table := layouts.from_lines(path, lines)):
        return {"": table}
    return read_json(path, lines, options) or {"": read_delimited(path, lines, options)}
