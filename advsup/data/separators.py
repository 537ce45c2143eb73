"""Find what separates the columns of a text file, if anything does."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path

from advsup.data.cells import are_classes, are_terms, could_be_name, is_number
from advsup.data.columns import are_header_words
from advsup.data.grid import ROWS_SNIFFED, known_names
from advsup.errors import AdvsupError

USUAL = ("\t", ",", ";", "|")
NO_SEPARATOR = "none"
_SPELLED = {"\\t": "\t", "tab": "\t", "space": " ", NO_SEPARATOR: ""}
_MARK = r"(?:-+>| {2,}|[@#:~^=>|$%&*+/\\§¦\x01\x1f]+| -+ )"
_LABEL = r"[-+]?\w[\w-]{0,60}(?: [\w-]{1,20}){0,2}"
_LABEL_LAST = re.compile(rf"(?<=[^\s])( ?{_MARK} ?)({_LABEL}(?:#\w+)*\??)\s*$")
_LABEL_FIRST = re.compile(rf"({_LABEL}?)( ?{_MARK} ?)\S")
_NUMBER_FIRST = re.compile(r"([-+]?\d\d?)( )\S")


def spelled_separator(given: str) -> str:
    """Return the characters that --separator stands for, which are none for one text a line."""
    separator = _SPELLED.get(given.lower(), given)
    if re.search('[\r\n"]', separator):
        raise AdvsupError("--separator cannot hold a line break or a quote. Give another.")
    return separator


def find_separator(path: Path, lines: Sequence[str], expected: Collection[str]) -> str:
    """Return the separator, or "" for a file of one column, whose commas belong to its texts.

    CleverCSV only chooses among the separators that fit. Left to itself, it splits lines of prose
    at their commas, and misses marks such as `:::`.
    """
    start = [line for line in lines[: 20 * ROWS_SNIFFED] if line.strip()]
    fits = {one: fit for one in USUAL if (fit := _fit(start, one, expected))}
    # A varying number of commas, under no known header, may be chance.
    is_doubtful = not any(map(any, fits.values())) and "\t" not in fits
    if is_doubtful and (mark := _mark_beside_labels(path, lines, may_ask=not fits)):
        return mark
    best = [one for one, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1 and "\t" not in best:
        from clevercsv import Detector

        dialect = Detector().detect("".join(start[:ROWS_SNIFFED])[: 2**14], delimiters=best)
        return (dialect and dialect.delimiter) or best[0]
    if best and not fits[best[0]][0] and _open_with_a_phrase(start, best[0]):
        raise _label_or_text(path, "start with", best[0])
    return best[0] if best else ""


def _open_with_a_phrase(lines: Sequence[str], separator: str) -> bool:
    """Tell whether each line goes on like `Sadly, it broke`, whose first word may be no label."""
    opening = re.compile(rf"[A-Z][^,;]{{1,40}}(?=[,;]){re.escape(separator)} (?:[a-z]|I\b)")
    sentences = [line for line in lines if opening.match(line) and line.rstrip()[-1] in ".!?"]
    return opening.match(lines[0]) is not None and 2 * len(sentences) > len(lines)


def _label_or_text(path: Path, place: str, mark: str) -> AdvsupError:
    return AdvsupError(
        f"The lines of {path} {place} what may be a label, set apart by {mark!r}. If it is one, "
        f"give --separator {mark!r}. If it is part of the text, give --separator {NO_SEPARATOR}."
    )


def _fit(
    lines: Sequence[str], separator: str, expected: Collection[str]
) -> tuple[int, bool] | None:
    """Return the most known names in a row and whether all are of one width, if it is a table."""
    every = list(islice(csv.reader(lines, delimiter=separator), ROWS_SNIFFED))
    rows = [row for row in every if len(row) > 1]
    if not rows:
        return None
    names = max(known_names(row, expected) for row in rows)
    width, regular = Counter(map(len, rows)).most_common(1)[0]
    has_names = len(every[0]) > 1 and all(map(could_be_name, every[0]))
    if separator in ",;" and 2 * sum(map(_reads_as_prose, rows)) > len(rows):
        whole = [[cell.strip() for cell in row] for row in rows if len(row) == width]
        columns = list(zip(*whole, strict=True))
        has_labels = any(are_classes(one) or all(map(is_number, one[1:] or "?")) for one in columns)
        ends_in_word = regular == len(every) and all(" " not in one for one in columns[-1])
        is_table = (has_labels and regular >= max(0.9 * len(every), 3)) or (
            has_names and ends_in_word and regular > 1
        )
        has_header = has_names and (
            known_names(every[0], expected) or are_header_words(every[0]) or is_table
        )
        has_header = has_header or (has_names and not _reads_as_prose(every[0]))
        names *= any(
            known_names(row, expected) == names and all(map(could_be_name, row)) for row in rows
        )
    else:
        is_table = 2 * regular > len(every)
        has_header = has_names and all(len(one.split()) <= 1 for one in every[0])
    # A wrong separator may count more rows, by breaking up texts that span lines.
    return (names, regular == len(every)) if names > 1 or has_header or is_table else None


def _reads_as_prose(row: Sequence[str]) -> bool:
    """Tell whether a space follows each separator outside a number, as in prose."""
    return all(
        after.startswith(" ") or (before[-1:].isdigit() and re.match(r"\d{3}|\d+ ?[a-z%]", after))
        for before, after in zip(row, row[1:], strict=False)
    )


def _mark_beside_labels(path: Path, lines: Sequence[str], may_ask: bool) -> str:
    """Find a mark that sets a class apart at one end of the lines, as in `Sales rose.@good`."""
    spread = lines[:: len(lines) // (20 * ROWS_SNIFFED) + 1]
    ends = [(line[:60], line[-90:]) for line in spread if line.strip()]
    ends = [(start, re.sub(r"://\S*", "", end)) for start, end in ends]
    readings = {
        "end in": [found.groups() for _, end in ends if (found := _LABEL_LAST.search(end))],
        "start with": [
            found.groups()[::-1]
            for start, _ in ends
            if (found := _LABEL_FIRST.match(start) or _NUMBER_FIRST.match(start))
        ],
    }
    for place, pairs in readings.items():
        for mark, count in Counter(mark for mark, _ in pairs).most_common(1):
            labels = [label for _, label in pairs]
            if count < max(0.9 * len(ends), 2):
                continue
            # Hashtags, mentions, links, times and the names of speakers look like this too.
            is_plain = re.fullmatch(r"[^ :/]+|::+| (?:-+>|[^- ]+) ", mark)
            if is_plain and (are_classes(labels) or (place == "end in" and are_terms(labels))):
                return mark
            if may_ask and are_classes(labels):
                raise _label_or_text(path, place, mark)
    return ""
