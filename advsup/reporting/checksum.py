"""Knowing a report of ours again, so that `--out` replaces nothing else."""

import hashlib
import re
from pathlib import Path

from advsup.files import opens_with

_MARK = "advsup report "
_BLANK = "0" * 12
_CHECKSUM = re.compile(rf"(.*{_MARK})([0-9a-f]{{12}})(.*)", re.DOTALL)
# For each format: the ending that the mark goes before, and how the mark is spelled there.
_PLACES = {
    "table": ("", "\n{}\n"),
    "markdown": ("", "\n<!-- {} -->\n"),
    "latex": ("\\end{document}\n", "% {}\n"),
    "json": ("\n}\n", ',\n "mark": "{}"'),
    "html": ("</body>\n</html>\n", "<!-- {} -->\n"),
}
_OPENINGS = (
    "  ",
    "Attack on",
    "Augmentation (",
    "Run 1: ",
    "The new model, ",
    "Table ",
    "# ",
    "\\documentclass",
    '{\n "format"',
    "<!doctype html>",
)


def with_checksum(report: str, format: str) -> str:
    """Add a checksum to the report, which stops fitting once someone edits it."""
    ending, spelling = _PLACES[format]

    def marked(digest: str) -> str:
        return report.removesuffix(ending) + spelling.format(_MARK + digest) + ending

    return marked(_digest(marked(_BLANK)))


def is_report(path: Path) -> bool:
    """Say whether the file holds a report of ours, and nothing besides."""
    if not opens_with(path, *_OPENINGS):  # a large data file is not read
        return False
    found = _CHECKSUM.fullmatch(path.read_text(encoding="utf-8", errors="replace"))
    return found is not None and found[2] == _digest(found[1] + _BLANK + found[3])


def _digest(text: str) -> str:
    """White space does not count: git and editors change the ends of lines."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[: len(_BLANK)]
