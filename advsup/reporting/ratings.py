"""What raters said of a run's paraphrases, from its `ratings.json`."""

import json
from typing import Any

from advsup.errors import AdvsupError, check_format
from advsup.reporting.tables import Table, columns, number, plural, rate_row
from advsup.runs.folder import RATINGS_FILE, RATINGS_FORMAT, Run

VALID_NAMES = {
    "valid": "All failures",
    "verified_valid": "Verified failures",
    "valid_ceiling": "Ceiling (their sources)",
}


def read_ratings(run: Run) -> dict[str, Any]:
    """Give the `label` and `quality` ratings, as far as the run has them."""
    path = run.folder / RATINGS_FILE
    if not path.exists():
        return {}
    try:
        ratings = json.loads(path.read_text(encoding="utf-8"))
        check_format(path, ratings["format"], RATINGS_FORMAT)
    except (ValueError, KeyError, TypeError) as error:
        raise AdvsupError(
            f"{path} is damaged ({error!r}). Delete it, or repeat `advsup rate`."
        ) from error
    return {scale: ratings[scale] for scale in ("label", "quality") if ratings.get(scale)}


def rating_tables(ratings: dict[str, Any]) -> list[Table]:
    tables = []
    figures = columns("%", "95% interval", "Count")
    if label := ratings.get("label"):
        rows = [rate_row(name, label[key]) for key, name in VALID_NAMES.items()]
        heads = [*columns("Keeps its label"), *figures]
        tables.append(Table(f"Valid, {credit(label)}", heads, rows, [who_rated(label)]))
    if quality := ratings.get("quality"):
        rows = [rate_row(score, quality["scores"][score]) for score in ("2", "1", "0")]
        if "esm_h" in quality:
            rows.append(rate_row("ESM-H", quality["esm_h"]))
        heads = [*columns("Score (2 is best)"), *figures]
        tables.append(Table(f"Quality, {credit(quality)}", heads, rows, [who_rated(quality)]))
    return tables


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
