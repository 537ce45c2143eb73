"""What raters said of a run's paraphrases, from its `ratings.json`."""

from typing import Any

from advsup.rating.ratings import stored_ratings
from advsup.rating.sheet import QUALITY
from advsup.reporting.tables import Table, number, plural, rates_table
from advsup.runs.folder import Run

_VALID_NAMES = {
    "valid": "All failures",
    "verified_valid": "Verified failures",
    "valid_ceiling": "Their original texts",
}


def read_ratings(run: Run) -> dict[str, Any]:
    """Give the `label` and `quality` ratings, as far as the run has them."""
    ratings = stored_ratings(run.folder)
    return {scale: ratings[scale] for scale in ("label", "quality") if ratings.get(scale)}


def rating_tables(ratings: dict[str, Any]) -> list[Table]:
    tables = []
    if label := ratings.get("label"):
        tables.append(valid_table(credit(label), label, who_rated(label)))
    if quality := ratings.get("quality"):
        rates = {score: quality["scores"][score] for score in QUALITY}
        if "esm_h" in quality:
            rates["ESM-H"] = quality["esm_h"]
        title = f"Quality, {credit(quality)}"
        tables.append(rates_table(title, "Score (2 is best)", rates, [who_rated(quality)]))
    return tables


def valid_table(by: str, stored: dict[str, Any], note: str) -> Table:
    rates = {name: stored[key] for key, name in _VALID_NAMES.items()}
    gloss = "Valid is the share that keep their label. The originals show the most to expect."
    return rates_table(f"Valid, {by}", "Keeps its label", rates, [note, gloss])


def is_model_labelled(scale: dict[str, Any]) -> bool:
    return bool(scale.get("model_labelled"))


def credit(scale: dict[str, Any]) -> str:
    return "model-labelled" if is_model_labelled(scale) else "rated by people"


def who_rated(scale: dict[str, Any]) -> str:
    rater = "model rater" if is_model_labelled(scale) else "rater"
    note = f"{plural(scale['raters'], rater)}, {plural(scale['items'], 'item')}."
    agreement = scale.get("agreement")
    if not agreement or scale["raters"] < 2:
        return note
    note += f" Agreement: {agreement['measure']} {number(agreement['value'], '.2f')}"
    observed = agreement["observed"]
    return f"{note}." if observed is None else f"{note}, {observed:.0f}% of answers the same."
