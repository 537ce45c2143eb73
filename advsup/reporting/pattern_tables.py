"""What fails most, what a threshold on confidence would catch, and what a retraining changed.

A label or a cause may quote a user's text, so no shared report holds these tables.
"""

from collections.abc import Iterable

from advsup.diagnosis.patterns import THRESHOLDS, Patterns
from advsup.reporting.tables import Cell, Table, number, plural
from advsup.runs.folder import Run
from advsup.runs.records import Outcome

_ROWS_SHOWN = 5


def pattern_tables(run: Run, outcomes: Iterable[Outcome]) -> list[Table]:
    found = Patterns.of(outcomes)
    tables = _old_causes(run), _added(run), _labels(found), _confusions(found), _thresholds(found)
    return [table for table in tables if table.rows]


def _old_causes(run: Run) -> Table:
    causes = [one for one in run.summary.get("old_causes") or [] if one["flipped"]]
    rows = [
        [
            Cell(one["cause"]),
            Cell(f"{one['added']:,}"),
            Cell(f"{one['flipped']:,} of {one['tried']:,}"),
            Cell(f"{one['flipped_after']:,} of {one['tried_after']:,}"),
            Cell(
                "remains" if one["flipped_after"] else "gone" if one["tried_after"] else "untried"
            ),
        ]
        for one in causes[: 2 * _ROWS_SHOWN]
    ]
    gone = sum(bool(one["tried_after"]) and not one["flipped_after"] for one in causes)
    note = (
        f"Of the baseline's {plural(len(causes), 'leading cause')}, {gone} flip no text now. The "
        "counts are of the texts that a cause flips, among those that it fits."
    )
    return Table(
        "What became of the causes", ["Cause", "Rows added", "Before", "After", "Now"], rows, [note]
    )


def _added(run: Run) -> Table:
    added = list((run.summary.get("added") or {}).items())
    rows = [[Cell(label), Cell(f"{count:,}")] for label, count in added[:_ROWS_SHOWN]]
    if rest := added[_ROWS_SHOWN:]:
        rows.append(
            [Cell(plural(len(rest), "other label")), Cell(f"{sum(it for _, it in rest):,}")]
        )
    return Table("Rows added", ["Label", "Paraphrases"], rows)


def _share(count: int, total: int) -> Cell:
    return Cell(f"{count:,} of {total:,}", f"({number(100 * count / total, '.0f')}%)")


def _labels(found: Patterns) -> Table:
    ranked = sorted(found.broken, key=lambda it: (-found.broken[it], found.right[it], it))
    rows = [[Cell(it), _share(found.broken[it], found.right[it])] for it in ranked[:_ROWS_SHOWN]]
    note = "Of the texts with that label that the model gets right."
    return Table("Labels that break most", ["Label", "Broken texts"], rows, [note])


def _confusions(found: Patterns) -> Table:
    """With two labels, this would only repeat the table of labels."""
    if changes := found.set_changes.most_common(_ROWS_SHOWN):
        counted = [[Cell(name), Cell(f"{count:,}")] for name, count in changes]
        return Table("Labels gained and lost", ["The paraphrase", "Texts"], counted)
    has_many = len({label for pair in found.confusions for label in pair}) > 2
    rows = [
        [Cell(f"{right} -> {wrong}"), Cell(f"{count:,}")]
        for (right, wrong), count in found.confusions.most_common(_ROWS_SHOWN * has_many)
    ]
    return Table("Commonest confusions", ["Right label -> answer to the paraphrase", "Texts"], rows)


def _thresholds(found: Patterns) -> Table:
    broken, right = found.broken.total(), found.right.total()
    distinct = {found.caught[it]: it for it in THRESHOLDS[::-1] if found.caught[it]}
    rows = [
        [Cell(f"under {it:g}"), _share(found.caught[it], broken), _share(found.lost[it], right)]
        for it in sorted(distinct.values())
    ]
    note = (
        "Both count texts. A search stops at its first failure, so one that the model is surer of "
        "may remain."
    )
    headings = ["Confidence", "Failures caught", "Right answers set aside"]
    return Table("If unsure answers were set aside", headings, rows, [note])
