"""`advsup compare`."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from advsup.access import PUBLIC, Access
from advsup.credentials import masked
from advsup.diagnosis.comparison import Comparison
from advsup.errors import AdvsupError
from advsup.files import file_hash
from advsup.reporting.answer import Explained
from advsup.reporting.details import model_names, reading
from advsup.reporting.failures import Failure, reading_order
from advsup.reporting.formats import deliver, report_output
from advsup.reporting.markdown import sections_as_markdown
from advsup.reporting.overview import differences
from advsup.reporting.page import comparison_page
from advsup.reporting.sharing import without_paths, without_texts
from advsup.reporting.tables import Cell, Section, Table, p_value, plural
from advsup.reporting.terminal import comparison_text
from advsup.runs.folder import EXAMPLES_FILE, Run

_FATES = {
    "fixed": "Fixed failures",
    "new": "New failures",
    "remaining": "Remaining failures",
    "now_right": "Now right",
    "now_misclassified": "Now misclassified",
    "changed_answer": "Changed answers",
}
_MEASURES = {
    "robust": "Right, even when reworded",
    "right": "Accuracy",
    "broken": "Verified Failure",
}
_SIGNIFICANT = 0.05


def compare(
    old: str | Path | Run,
    new: str | Path | Run,
    format: str = "table",
    *,
    out: str | Path | None = None,
) -> str:
    """Compare two runs, text by text: the failures that were fixed, are new and remain.

    `format` is table, markdown, json or html. The report is returned, and also written to the
    file `out` if that is given.
    """
    return make_comparison(old, new, format, out)[0]


def make_comparison(
    old: str | Path | Run, new: str | Path | Run, format: str, out: str | Path | None
) -> tuple[str, Path | None]:
    """Give the report, and the file that it was saved in."""
    if format not in _FORMATS:
        raise AdvsupError(f"Unknown format {format!r}. Choose one of: {', '.join(_FORMATS)}.")
    output, runs = report_output(out), (Run.read_attack(old), Run.read_attack(new))
    found = Comparison.of(runs[0].each_example(), runs[1].each_example(), _in_both(*runs))
    if not found.shared:
        raise AdvsupError(
            f"{runs[0].folder} and {runs[1].folder} have no example in common. "
            "Attack both models with the same --dataset, --split, --limit and --seed."
        )
    has_texts = format in ("table", "html")
    access = Access.of(*(run.folder / EXAMPLES_FILE for run in runs)) if has_texts else PUBLIC
    before, after = runs if has_texts else map(without_texts, runs)
    with reading(after):
        text = _FORMATS[format](_Compared(before, after, found))
    return deliver(text, format, output, access)


def _in_both(old: Run, new: Run) -> set[int]:
    """If `old` was the baseline of `new`, its model was asked about the new failures."""
    baseline = new.summary["settings"].get("baseline", "")
    was_asked = baseline.endswith(f"@{file_hash(old.folder / EXAMPLES_FILE)}")
    return set(new.summary.get("baseline", {}).get("shared", ())) if was_asked else set()


@dataclass(frozen=True)
class _Compared:
    old: Run
    new: Run
    found: Comparison

    @property
    def headline(self) -> str:
        old, new = model_names([self.old, self.new])
        if old == new:
            old, new = (f"{old} in {run.folder.resolve().name}" for run in (self.old, self.new))
        change, ids = self.found.change("robust"), self.found.ids
        verdict = "better than" if change["new"] > change["old"] else "worse than"
        if change["p_value"] >= _SIGNIFICANT:
            verdict = "not clearly better or worse than"
        texts = plural(self.found.shared, "text")
        holds = "is right, even when reworded," if self.found.has_labels else "keeps its answer"
        return (
            f"The new model, {new}, is {verdict} the old, {old}. It {holds} on "
            f"{change['new']:.1f}% of {texts}, against {change['old']:.1f}%. "
            f"Failures: {len(ids['fixed']):,} fixed, {len(ids['new']):,} new and "
            f"{len(ids['remaining']):,} remaining."
        )

    @property
    def section(self) -> Section:
        runs = {"Old": self.old, "New": self.new}
        signatures = {name: run.summary["signature"] for name, run in runs.items()}
        tables = [table for table in (self._fates(), self._tests()) if table.rows]
        return Section("Comparison", tables, signatures, list(self._warnings()))

    def failures(self) -> dict[str, list[Failure]]:
        """Give the new model's best failure on each broken text."""
        fate_of = {at: fate for fate in ("new", "remaining") for at in self.found.ids[fate]}
        groups: dict[str, list[Failure]] = {_FATES["new"]: [], _FATES["remaining"]: []}
        for it in (one for one in Explained(self.new) if one.id in fate_of):
            own = (Failure(it, flip) for flip in it.verified_flips)
            groups[_FATES[fate_of[it.id]]].append(min(own, key=reading_order))
        return {name: sorted(group, key=reading_order) for name, group in groups.items() if group}

    def record(self) -> dict[str, Any]:
        runs = {"old_run": self.old, "new_run": self.new}
        return {
            "format": 1,
            **{
                key: {
                    "model": without_paths(it.summary["settings"]["model"]),
                    "folder": it.folder.resolve().name,
                }
                for key, it in runs.items()
            },
            "examples": self.found.shared,
            **self.found.ids,
            "accuracy": self.found.change("right") if self.found.has_labels else None,
            "verified_failure": self.found.change("broken"),
            "robust_accuracy": self.found.change("robust"),
            "warnings": list(map(without_paths, self._warnings())),
        }

    def _fates(self) -> Table:
        ids = self.found.ids
        rows = [[Cell(name), Cell(f"{len(ids[it]):,}")] for it, name in _FATES.items() if ids[it]]
        notes = ["A failure is fixed if the new model is right on the text, and nothing broke it."]
        if both := len(set(ids["new"]).intersection(ids["now_right"])):
            notes.append(
                f"The old model was wrong on the original of {both:,} of the new failures."
            )
        return Table("What changed", ["Outcome", "Texts"], rows, notes)

    def _tests(self) -> Table:
        changes = {
            name: self.found.change(key)
            for key, name in _MEASURES.items()
            if self.found.has_labels or key == "broken"
        }
        rows = [
            [
                *map(Cell, (name, f"{it['old']:.1f}", f"{it['new']:.1f}")),
                *map(Cell, (f"{it['new'] - it['old']:+.1f}", p_value(it["p_value"]))),
            ]
            for name, it in changes.items()
            if it["old"] or it["new"]
        ]
        note = (
            "In percent of the texts. p is the chance of a change this large if the models were "
            "equally good (McNemar's exact test, which pairs their results on each text)."
        )
        return Table("Paired test", ["Measure", "Old", "New", "Change", "p"], rows, [note])

    def _warnings(self) -> Iterator[str]:
        differing = differences(self.new, self.old)
        paraphrasers = [run.summary["settings"]["paraphraser"] for run in (self.new, self.old)]
        keys = [key for key in differing if key not in ("data", "dataset", "source", "judge")]
        if keys := keys + ["paraphraser"] * (paraphrasers[0] != paraphrasers[1]):
            yield f"The runs differ in {', '.join(keys)}, so the change is not the model's alone."
        for name, run in (("old", self.old), ("new", self.new)):
            yield from (
                f"In the {name} run: {masked(it)}" for it in run.summary.get("warnings") or ()
            )
            if (others := run.summary["counts"]["total"] - self.found.shared) > 0:
                yield (
                    f"Left out: {plural(others, 'row')} of the {name} run that the other lacks, "
                    "labels otherwise, or that either run skipped or had an error on."
                )


_FORMATS: dict[str, Callable[[_Compared], str]] = {
    "table": lambda it: comparison_text(it.headline, it.section, it.failures()),
    "markdown": lambda it: sections_as_markdown("Two models compared", [it.headline], [it.section]),
    "json": lambda it: json.dumps(it.record(), indent=1) + "\n",
    "html": lambda it: comparison_page(it.headline, it.section, it.failures(), it.new),
}
