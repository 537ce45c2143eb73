"""A report as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from advsup.reporting.answer import headline
from advsup.reporting.details import attacks_among, report_title
from advsup.reporting.overview import shows_published
from advsup.reporting.sharing import shared_sections, without_paths
from advsup.reporting.tables import Section, Table
from advsup.runs.folder import Run
from advsup.text.printable import printable

# Square brackets are inert unless round ones follow, so intervals stay readable in the source.
_SPECIAL = re.compile(r"[\\`*_<>|&~#$@]|\](?=[(\[:])|:(?=//)|(?<=www)\.")


def as_markdown(runs: Sequence[Run]) -> str:
    attacks = attacks_among(runs)
    numbered = (
        f"Run {at}: " * (len(attacks) > 1) + headline(it) for at, it in enumerate(attacks, 1)
    )
    opening = [] if shows_published(attacks) else list(numbered)
    return sections_as_markdown(report_title(runs), opening, shared_sections(runs))


def sections_as_markdown(title: str, opening: Sequence[str], sections: Iterable[Section]) -> str:
    blocks = [f"# {title}", *map(_escape, opening)]
    for section in sections:
        blocks.append(f"## {_escape(section.title)}")
        for table in section.tables:
            blocks += _table(table)
        blocks += [f"> {_escape(warning)}" for warning in section.warnings]
        blocks += [
            f"{_escape(caption)}: {_code(text)}" for caption, text in section.signatures.items()
        ]
    return "\n\n".join(blocks) + "\n"


def _table(table: Table) -> Iterator[str]:
    if table.title:
        yield f"### {_escape(table.title)}"
    if table.rows:
        grouped = zip(table.group_of_each, table.headings, strict=True)
        heads = (f"{group}: {heading}" if group else heading for (group, _), heading in grouped)
        rule = "|:--|" + "--:|" * (len(table.headings) - 1)
        yield "\n".join([_row(heads), rule, *(_row(map(str, row)) for row in table.rows)])
    if table.notes:
        yield "\n".join(f"- {_escape(note)}" for note in table.notes)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_escape, cells))} |"


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", printable(without_paths(text)))


def _code(text: str) -> str:
    text = printable(without_paths(text))
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence, space = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{space}{text}{space}{fence}"
