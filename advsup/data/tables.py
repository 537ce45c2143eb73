"""A user's file as named columns. Its content gives the format, whatever its extension."""

import re
from collections.abc import Collection
from pathlib import Path

from advsup.data import arrow
from advsup.data.delimited import read_delimited
from advsup.data.encoding import decode, read_bytes
from advsup.data.grid import Table
from advsup.data.objects import read_json
from advsup.data.workbook import read_workbook
from advsup.errors import AdvsupError

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_JSON_START = re.compile(r'\s*(?:\[\s*)?(?:\{\s*["}]|\[\s*["\d]|\]\s*$)|\s*\[\s*"')
_FENCED = re.compile(r"\s*```\w*([\r\n].*[\r\n])```\s*", re.DOTALL)
_OPENING_COMMENTS = re.compile(r"(?:\s*(?://|#).*\n)*")
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}


def read_table(path: Path, expected: Collection[str] = ()) -> Table:
    """`expected` names columns, in lower case, that help to tell the header from a title."""
    return next(iter(read_tables(path, expected).values()))


def read_tables(path: Path, expected: Collection[str] = ()) -> dict[str, Table]:
    """A workbook's sheets and a JSON file's lists of rows by name; otherwise one table."""
    data = read_bytes(path)
    if data.startswith(_OLD_EXCEL):
        raise AdvsupError(
            f"{path} is an xls workbook, or has a password. Save it as xlsx or CSV, without one."
        )
    if data.startswith(b"PK\x03\x04"):
        tables = read_workbook(path, data, expected)
    elif data.startswith(arrow.MAGIC):
        tables = {"": arrow.read_arrow(path, data)}
    else:
        tables = _read_text(path, decode(path, data), expected)
    if not tables:
        raise AdvsupError(f"{path} is empty. Give a file with a header and at least one row.")
    return tables


def _read_text(path: Path, text: str, expected: Collection[str]) -> dict[str, Table]:
    if fenced := _FENCED.fullmatch(text):  # as pasted from a chat
        text = fenced[1]
    if not text.strip():
        return {}
    bare = _OPENING_COMMENTS.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)
    is_named_json = path.suffix.lower() in _JSON_SUFFIXES and re.match(r'\s*[\[{"]', bare)
    if is_named_json or _JSON_START.match(bare):
        return read_json(path, bare, expected)
    return {"": read_delimited(path, text, expected)}
