"""The tables of an augment run."""

from dataclasses import replace

from advsup.reporting.accuracy import accuracy_names, unscored_notes
from advsup.reporting.attack_tables import RATE_NAMES, counts_note
from advsup.reporting.breakdown_tables import breakdown_tables
from advsup.reporting.ratings import rating_tables, read_ratings
from advsup.reporting.tables import (
    FAILURE_NAMES,
    STAGES,
    Cell,
    Table,
    interval,
    mean_cell,
    number,
    p_value,
    plural,
    rate_cell,
    value_of,
)
from advsup.runs.folder import Run

_VALID_NAMES = {
    "valid": "Valid, all failures",
    "verified_valid": "Valid, verified failures",
    "valid_ceiling": "Valid, the original texts",
}


def augment_tables(run: Run) -> list[Table]:
    measured = [table for table in (_change(run), _held_out(run)) if table.rows]
    rated = [
        replace(table, title=f"{table.title} (after retraining)")
        for table in rating_tables(read_ratings(run))
    ]
    return [
        _rates(run),
        *_measured_on(run),
        *_tuning(run),
        *measured,
        *rated,
        *breakdown_tables(run),
    ]


def _rates(run: Run) -> Table:
    settings, counts = run.summary["settings"], run.summary["counts"]
    before, after = (run.metrics[stage] for stage in STAGES)
    names = accuracy_names(run) | RATE_NAMES | _VALID_NAMES
    names |= {"noise_failure": "Failure under noise"} if "noise_failure" in before else {}
    rows = [
        [Cell(name), rate_cell(before.get(key)), rate_cell(after.get(key))]
        for key, name in names.items()
        if key not in _VALID_NAMES or value_of(before.get(key)) or value_of(after.get(key))
    ]
    seen = [(stage.get("valid") or {}).get("total") or 0 for stage in (before, after)]
    estimated = (
        f"Valid is model-estimated. The judge saw {seen[0]} before, {seen[1]} after, in all."
    )
    notes = [
        f"Mean ± standard deviation over {settings['runs']} seeds."
        if settings["runs"] > 1
        else "One seed, with 95% intervals.",
        "Valid is undefined, as no judge was used." if settings["judge"] == "none" else estimated,
        f"Training rows: {counts['training_rows']:,}. "
        f"Augmented rows: {counts['augmented_rows']:,}.",
        counts_note(counts),
        *(f"{note}." for note in unscored_notes(run)),
    ]
    return Table("Results", ["Measure", "Before", "After"], rows, notes)


def _change(run: Run) -> Table:
    stored = run.summary.get("change") or {}
    changes = {name: stored[key] for key, name in FAILURE_NAMES.items() if stored.get(key)}
    rows = [
        [
            Cell(name),
            Cell(number(change["before"])),
            Cell(number(change["after"])),
            Cell(number(value_of(change["difference"]), "+.1f")),
            Cell(interval(change["difference"], "+.2f")),
            Cell(p_value(change["p_value"])),
        ]
        for name, change in changes.items()
    ]
    notes = {
        f"In percentage points, among the {plural(change['examples'] or 0, 'example')} "
        f"({change['splits']}) that both models get right."
        for change in changes.values()
    }
    heads = ["Measure", "Before", "After", "Change", "95% interval", "p"]
    return Table("Paired change", heads, rows, sorted(notes))


def _measured_on(run: Run) -> list[Table]:
    rows = [
        [
            Cell(f"{one['name']} ({plural(one['examples'], 'text')})"),
            *(Cell(f"{one[f'errors_{stage}']:g}", f"({one[stage]:.1f}%)") for stage in STAGES),
            Cell(number(value_of(one["difference"]), "+.1f"), interval(one["difference"], "+.1f")),
            Cell(p_value(one["p_value"])),
        ]
        for one in run.summary.get("measured_on") or []
    ]
    note = "Means over the seeds. The change is in points, with its paired 95% interval."
    return [
        Table("Errors on your texts", ["File", "Before", "After", "Change", "p"], rows, [note])
    ] * bool(rows)


def _tuning(run: Run) -> list[Table]:
    tuning = run.summary.get("tuning") or {"choices": [], "rows": 0}
    rows = [
        [
            Cell(one["choice"] + " (chosen)" * one["chosen"]),
            *(Cell(number(one[key])) for key in ("accuracy", "reworded")),
        ]
        for one in tuning["choices"]
    ]
    note = (
        f"Percent right on {plural(tuning['rows'], 'held-out training row')}, and on the "
        "paraphrases of those that are right. Repeats take as many steps as paraphrases do, and "
        "show what the steps alone give."
    )
    if any("varied" in one["choice"] for one in tuning["choices"]):
        note += " Varied rows also get the phrase table's wordings, afresh and unchecked."
    if any("tied" in one["choice"] for one in tuning["choices"]):
        note += " Tied rows are taught the baseline's scores for their source, and not its label."
    return [Table("How much to add", ["Added", "Accuracy", "Reworded"], rows, [note])] * bool(rows)


def _held_out(run: Run) -> Table:
    rows = [
        [Cell(one["name"]), mean_cell(one["coverage"]), *(rate_cell(one[key]) for key in STAGES)]
        for one in run.summary.get("held_out") or []
    ]
    heads = ["Paraphrases", "Coverage", "Before", "After"]
    note = "Verified Failure at threshold 0, on paraphrases that training never saw."
    return Table("Held out", heads, rows, [note])
