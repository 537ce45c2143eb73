"""Read a file of JSON or JSON Lines as tables."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from advsup.data import limits
from advsup.data.folders import split_in, split_name
from advsup.data.grid import BLANK, ReadOptions, Table, is_nested, known_names, omission
from advsup.data.objects import are_columns, from_rows, holds_splits, is_column, to_table
from advsup.data.spool import spooled
from advsup.errors import AdvsupError

_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_JSON_START = re.compile(r'\s*(?:\[\s*)?(?:\{\s*["}]|\[\s*["\d]|\]\s*$)|\s*\[\s*"')
_OPENING_COMMENTS = re.compile(r"(?:\s*(?://|#).*\n)*")
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_LINES_SNIFFED = 1000
_PADDING = " \t\r\n,\ufeff"


def read_json(path: Path, lines: Sequence[str], options: ReadOptions) -> dict[str, Table] | None:
    """Return the file's tables by name, or None if it is not JSON."""
    start = _without_comments("".join(lines[:_LINES_SNIFFED]))
    is_named_json = path.suffix.lower() in _JSON_SUFFIXES and re.match(r'\s*[\[{"]', start)
    if not is_named_json and not _JSON_START.match(start):
        return None
    if table := _read_by_line(path, lines):
        blank = (at for at, line in enumerate(lines, 1) if not line.strip(_PADDING))
        return {"": replace(table, format="jsonl").noting(*omission(path, blank, BLANK))}
    tables = _tables(
        path, _values(path, _without_comments(limits.whole_text(path, lines))), options
    )
    format = "json" if start.lstrip()[0] == "[" or path.suffix.lower() == ".json" else "jsonl"
    above = omission(path, range(1, start[: -len(start.lstrip())].count("\n") + 1), BLANK)
    return {name: replace(one, format=format).noting(*above) for name, one in tables.items()}


def _read_by_line(path: Path, lines: Sequence[str]) -> Table | None:
    """Stream JSON Lines. Return None unless there are several values, each on its own line."""
    decoder, number, found = json.JSONDecoder(strict=False), 0, 0

    def values() -> Iterator[Any]:
        nonlocal number, found
        for line in lines:
            number += 1
            if line := line.strip(_PADDING):
                yield decoder.decode(line)
                found += 1

    try:
        rows = spooled(values()) if len(lines) > 1 else []
    except (ValueError, RecursionError) as error:
        if found > 1 and sum(map(len, lines)) > limits.LARGEST_FILE_MB * 2**20:
            raise _not_json(path, number, error) from error  # too large for a second try
        return None
    return from_rows(path, rows) if len(rows) > 1 else None


def _not_json(path: Path, line: int, error: Exception) -> AdvsupError:
    return AdvsupError(
        f"{path}, line {line} is not a JSON object ({getattr(error, 'msg', 'too big')}). "
        "Write one whole object on each line, or one array of objects."
    )


def _values(path: Path, text: str) -> list[Any]:
    """Parse one JSON value, or several that follow one another."""
    decoder, at = json.JSONDecoder(strict=False), 0
    values: list[Any] = []
    while (at := _BETWEEN_VALUES.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, at if values else getattr(error, "pos", at)) + 1
            raise _not_json(path, line, error) from error
        values.append(value)
        limits.check_size(path, rows=len(values))
    return values


def _tables(path: Path, values: list[Any], options: ReadOptions) -> dict[str, Table]:
    """Several values are rows. A single one is a row, a table, or an object that holds tables."""
    whole = values[0] if len(values) == 1 and is_nested(values[0]) else values
    if not isinstance(whole, dict):
        return {"": to_table(path, whole)}
    is_split = holds_splits(whole)
    is_task = {"data", "annotations"} <= set(whole)  # of Label Studio
    is_row = is_task or (not is_split and known_names(list(whole), options.expected))
    if is_row and not are_columns(whole):
        return {"": to_table(path, [whole])}
    if isinstance(rasa := whole.get("rasa_nlu_data"), dict):
        return {"": to_table(path, rasa.get("common_examples", []))}
    # Rows under a key, beside other things or beside other splits.
    parts = {
        key: part
        for key, part in whole.items()
        if _are_records(part) or (is_split and split_in(key) and is_column(part) and part)
    }
    if not parts:
        return {"": to_table(path, whole, options.expected)}
    tables = {
        key: to_table(f"{path}, {key!r}", one, options.expected) for key, one in parts.items()
    }
    return {key: _beside_namesakes(key, tables) for key in tables}


def _beside_namesakes(key: str, tables: Mapping[str, Table]) -> Table:
    """Note the rows of like-named splits, such as CLINC's `oos_test` beside `test`."""
    omissions = [
        f"The {len(table.rows):,} rows under {other!r} are a split of their own, and are left out."
        for other, table in tables.items()
        if other != key and split_in(other) == split_name(key)
    ]
    return tables[key].noting(*omissions)


def _are_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(one, dict) for one in value)


def _without_comments(text: str) -> str:
    return _OPENING_COMMENTS.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)
