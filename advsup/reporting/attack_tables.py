"""The tables of an attack run."""

from advsup.reporting.accuracy import accuracy_names, unscored_notes
from advsup.reporting.breakdown_tables import breakdown_tables
from advsup.reporting.ratings import rating_tables, read_ratings, valid_table
from advsup.reporting.tables import FAILURE_NAMES, Table, plural, rates_table
from advsup.runs.folder import Run

RATE_NAMES = {"coverage": "Coverage"} | FAILURE_NAMES
_RATES_NOTE = (
    "These count texts. Coverage is those with a paraphrase, Failure those that one flipped, and "
    "Verified Failure those where it also passed the check."
)


def attack_tables(run: Run) -> list[Table]:
    ratings = read_ratings(run)
    estimated = [_valid(run)] if "label" not in ratings and run.metrics["valid"]["total"] else []
    return [_rates(run), *estimated, *rating_tables(ratings), *breakdown_tables(run), *_noise(run)]


def counts_note(counts: dict[str, int]) -> str:
    return (
        f"{plural(counts['total'], 'example')}: {counts['skipped']:,} skipped, "
        f"{plural(counts['errors'], 'error')}. Model queries: {counts['queries']:,}."
    )


def _rates(run: Run) -> Table:
    names = accuracy_names(run) | RATE_NAMES
    rates = {name: run.metrics[key] for key, name in names.items()}
    notes = [_RATES_NOTE, counts_note(run.summary["counts"]), _paraphrases_note(run)]
    if further := run.summary["counts"].get("cause_queries"):
        notes.append(f"Finding and measuring the causes took {further:,} more queries.")
    notes += [f"{note}." for note in unscored_notes(run)]
    return rates_table("Results", "Measure", rates, notes)


def _noise(run: Run) -> list[Table]:
    if not (rows := run.summary.get("noise")):
        return []
    rates = {row["noise"]: row["noise_failure"] for row in rows}
    asked = plural(run.summary["counts"]["noise_queries"], "noisy text")
    note = f"The model was asked about {asked}. They do not count in Failure."
    if not run.metrics["noise_failure"]["count"]:
        return [Table("", [], [], [f"No noise flipped the model. {note}"])]
    return [
        rates_table(
            "Failure under noise", "Noise", rates | {"any": run.metrics["noise_failure"]}, [note]
        )
    ]


def _paraphrases_note(run: Run) -> str:
    """Each paraphraser that follows templates is asked for one per template and correct example."""
    if budget := run.summary["settings"].get("budget"):
        asked, attacked = run.summary["counts"]["paraphrases"], run.metrics["coverage"]["total"]
        mean = f", {asked / attacked:.1f} an attacked example" if attacked else ""
        return f"Paraphrases: {asked:,} asked about{mean}, with a budget of {budget:,}."
    names = run.summary["settings"]["paraphraser"].split(",")
    templates = [one for one in run.summary["templates"] if one["template"]]
    followers = sum(name.partition("@")[0] in ("sup", "rules") for name in names)
    asked = run.metrics["coverage"]["total"] * len(templates) * followers
    kept = sum(one["paraphrases"] for one in templates)
    others = run.summary["counts"]["paraphrases"] - kept
    if not asked or kept > asked:
        return f"Paraphrases: {kept + others:,} kept."
    note = f"Paraphrases: {kept:,} kept of {asked:,} asked for ({asked - kept:,} short)"
    return f"{note}, and {others:,} with no template." if others else f"{note}."


def _valid(run: Run) -> Table:
    note = f"The judge saw {plural(run.metrics['valid']['total'], 'adversarial paraphrase')}."
    return valid_table("model-estimated", run.metrics, note)
