"""A user's file as named columns. Its content gives the format, whatever its extension."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from advsup.data import arrow, layouts, limits
from advsup.data.content import ZIP, open_content, opening, read_whole, size_of
from advsup.data.delimited import read_delimited
from advsup.data.grid import BLANK, ReadOptions, Table, omission
from advsup.data.lines import read_lines
from advsup.data.objects import read_json, read_json_lines
from advsup.data.workbook import read_workbook
from advsup.errors import AdvsupError

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_JSON_START = re.compile(r'\s*(?:\[\s*)?(?:\{\s*["}]|\[\s*["\d]|\]\s*$)|\s*\[\s*"')
_FENCED = re.compile(r"(\s*)```\w*([\r\n].*[\r\n])```(\s*)", re.DOTALL)
_OPENING_COMMENTS = re.compile(r"(?:\s*(?://|#).*\n)*")
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_LINES_SNIFFED = 1000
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
            tables = _as("xlsx", read_workbook(path, read_whole(path, file), options))
        elif start.startswith(arrow.MAGIC):
            tables = _as("parquet", {"": arrow.read_arrow(path, file)})
        else:
            tables = _read_text(
                path, read_lines(path, file, options.encoding), size_of(file), options
            )
    if not tables:
        raise AdvsupError(f"{path} is empty. Give a file with a header and at least one row.")
    return tables


def _read_text(
    path: Path, lines: Sequence[str], size: int, options: ReadOptions
) -> dict[str, Table]:
    """`size` is the file's, in bytes."""

    def whole() -> str:
        limits.check_size(path, size)
        return "".join(lines)

    is_fenced = next(filter(str.strip, lines), "").lstrip().startswith("```")
    if is_fenced and (fenced := _FENCED.fullmatch(whole())):  # as pasted from a chat
        lines = io.StringIO(f"{fenced[1]}{fenced[2]} {fenced[3]}", newline="").readlines()
    if not any(map(str.strip, lines)):
        return {}
    if not options.separator and (table := layouts.from_lines(path, lines)):
        return {"": table}
    start = _without_comments("".join(lines[:_LINES_SNIFFED]))
    is_named_json = path.suffix.lower() in _JSON_SUFFIXES and re.match(r'\s*[\[{"]', start)
    if not is_named_json and not _JSON_START.match(start):
        return {"": read_delimited(path, lines, options)}
    if table := read_json_lines(path, lines, size):
        blank = (at for at, line in enumerate(lines, 1) if not line.strip(" \t\r\n,\ufeff"))
        return _as("jsonl", {"": table.noting(*omission(path, blank, BLANK))})
    is_array = start.lstrip().startswith("[") or path.suffix.lower() == ".json"
    tables = read_json(path, _without_comments(whole()), options)
    above = omission(path, range(1, start[: -len(start.lstrip())].count("\n") + 1), BLANK)
    return _as("json" if is_array else "jsonl", tables, *above)


def _as(format: str, tables: dict[str, Table], *omissions: str) -> dict[str, Table]:
    return {name: replace(one, format=format).noting(*omissions) for name, one in tables.items()}


def _without_comments(text: str) -> str:
    return _OPENING_COMMENTS.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)
