"""A report as a LaTeX document, in ASCII and with only the packages of a base installation."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from advsup.reporting.sharing import shared_sections, without_paths
from advsup.reporting.tables import Cell, Table
from advsup.runs.folder import Run
from advsup.text.printable import printable

# With no repeated heads and each table in one chunk, a single pass gets the widths right.
PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\setcounter{LTchunksize}{500}
\setlength{\LTleft}{0pt}
\setlength{\LTpre}{4pt}
\setlength{\LTpost}{4pt}
\renewcommand{\arraystretch}{1.15}
\begin{document}
\raggedright"""
_SYMBOLS = {
    **{char: f"\\{char}" for char in "#%&_"},
    # The default text font lacks these, and the typewriter font has all of ASCII.
    **{char: rf"\texttt{{\symbol{{{ord(char)}}}}}" for char in '\\^~"${}`'},
    # After `\\`, these would be read as its options.
    **{char: f"{{{char}}}" for char in "[*"},
    "<": "$<$",
    ">": "$>$",
    "|": r"$|$\allowbreak{}",
    "\n": r"\allowbreak{}",
    "±": r"$\pm$",
    "ß": r"\ss{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
# A name longer than this gets a column that wraps.
_LONGEST_NAME = 28
_LONG_WORD = re.compile(r"[^\s|]{24}(?=[^\s|]{8})")


def as_latex(runs: Sequence[Run]) -> str:
    blocks = [PREAMBLE]
    for section in shared_sections(runs):
        blocks.append(rf"\section*{{\raggedright {_escape(section.title)}}}")
        for table in section.tables:
            blocks += _table(table)
        blocks += [rf"\textbf{{{_escape(warning)}}}" for warning in section.warnings]
        blocks += [_small(f"{caption}: {text}") for caption, text in section.signatures.items()]
    return "\n\n".join([*blocks, "\\end{document}\n"])


def _table(table: Table) -> Iterator[str]:
    if table.title:
        yield rf"\subsection*{{{_escape(table.title)}}}"
    if table.rows:
        yield "\n".join(_tabular(table))
    yield from map(_small, table.notes)


def _tabular(table: Table) -> Iterator[str]:
    wraps = any(len(str(row[0])) > _LONGEST_NAME for row in table.rows)
    first = r">{\raggedright\arraybackslash}p{4.4cm}" if wraps else "l"
    yield rf"\begin{{longtable}}{{{first}{'r' * (len(table.headings) - 1)}}}"
    yield r"\hline"
    if table.groups:
        yield _row(
            rf"\multicolumn{{{span}}}{{c}}{{{_escape(name)}}}" for name, span in table.groups
        )
    yield _row(map(_escape, table.headings))
    yield r"\hline"
    for row in table.rows:
        yield _row(map(_cell, row, table.longest_asides))
    yield r"\hline"
    yield r"\end{longtable}"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell, longest_aside: str) -> str:
    if not longest_aside:
        return _escape(cell.text)
    aside = rf"\rlap{{{_escape(cell.aside)}}}\hphantom{{{_escape(longest_aside)}}}"
    return rf"{_escape(cell.text)}\,{{\scriptsize{aside}}}"


def _small(text: str) -> str:
    return rf"{{\footnotesize {_escape(text)}\par}}"


def _escape(text: str) -> str:
    text = unicodedata.normalize("NFC", printable(without_paths(text)))
    # `printable` leaves no line breaks, so they can mark where a long word may break.
    spelled = "".join(map(_character, _LONG_WORD.sub("\\g<0>\n", text)))
    # Two hyphens would be set as a dash.
    return re.sub("-(?=-)", "-{}", spelled)


def _character(char: str) -> str:
    if char in _SYMBOLS:
        return _SYMBOLS[char]
    if char.isascii():
        return char
    parts = unicodedata.normalize("NFD", char)
    letter, accent = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
        return f"\\{_ACCENTS[accent]}{{{letter}}}"
    return f"{{[}}U+{ord(char):04X}]\\allowbreak{{}}"
