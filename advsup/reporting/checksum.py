"""Knowing a report of ours again, so that `--out` replaces nothing else."""

import hashlib
import json
import re
from pathlib import Path

from advsup.files import opens_with
from advsup.reporting.latex import PREAMBLE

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
_TITLES = "Results|Paired change|Held out|Training budgets|(?:Valid,|Quality,|Failure|Table).*"
_OVERVIEW = r" +No augmentation +With augmentation\n"
_PAGE_PARTS = "overview|charts|failures|details|evaluations"
_ADDED_TO_PAGE = (
    rf'<section(?! id="(?:{_PAGE_PARTS})")|<h2>(?!Failure|Details|Paraphrase)|(?<!"warnings">)\n<p>'
)
# A report of version 0.1.0 has no mark, nor has what the terminal shows. Its whole shape must do:
# as a table, in Markdown, in LaTeX and as a page.
_UNMARKED = [
    rf"(?:{_OVERVIEW}|Table [14]: )(?:(?!{_OVERVIEW}).*\n)+Signature.*\|version:\S+\n",
    r"# (?:Robustness|Paraphrase) report\n"
    rf"(?:(?:## (?:Overview|Run \d+: .*|Paraphrase quality)|### (?:{_TITLES})|\|.*|- .*"
    r"|> (?:Warning:|\(!\)|.* on .*:) .*|Signature.*`)?\n)++(?<=`\n)",
    re.escape(PREAMBLE) + r"\n(?:(?:\\section\*\{\\raggedright .*|\\subsection\*"
    rf"\{{(?:{_TITLES})\}}|\\(?:begin|end)\{{longtable.*|\\hline|.* \\\\|\\textbf.*"
    r"|\{\\footnotesize .*)?\n)++(?<=\\par\}\n\n)\\end\{document\}\n",
    rf"(?s)<!doctype html>\n(?!.*(?:{_ADDED_TO_PAGE}))(?>.*?</style>\n</head>\n<body>\n<header>)"
    r"(?>.*?</section>\n</main>\n<footer>advsup [\w.]+</footer>\n)"
    r"(?>(?:<script>.*?</script>\n)?)</body>\n</html>\n",
]
_JSON_KEYS = {"format", "runs", "published"}
_EVALUATION_KEYS = {"evaluations", "published_evaluations"}
_OPENINGS = (
    "  ",
    "Table ",
    "# ",
    "\\documentclass",
    '{\n "format": 1,\n "runs"',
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
    text = path.read_text(encoding="utf-8", errors="replace")
    if found := _CHECKSUM.fullmatch(text):
        return found[2] == _digest(found[1] + _BLANK + found[3])
    if text.startswith("{"):
        return _is_json_report(text)
    return any(re.fullmatch(shape, text) for shape in _UNMARKED)


def _digest(text: str) -> str:
    """White space does not count: git and editors change the ends of lines."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[: len(_BLANK)]


def _is_json_report(text: str) -> bool:
    try:
        report = json.loads(text)
        runs = report["runs"] + report.get("evaluations", [])
        is_signed = bool(runs) and all("|version:" in run["signature"] for run in runs)
    except (ValueError, KeyError, TypeError):
        return False
    return is_signed and report.keys() - _EVALUATION_KEYS == _JSON_KEYS
