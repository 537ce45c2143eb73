"""From raters' answers to a run's `ratings.json`."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median_low
from typing import Any

from advsup.errors import check_format, stored
from advsup.files import write_text
from advsup.progress import notify
from advsup.rating.agreement import agreement
from advsup.rating.sheet import QUALITY, YES
from advsup.rating.sheet_key import RatedText, SheetKey
from advsup.runs.folder import RATINGS_FILE, RATINGS_FORMAT
from advsup.runs.metrics import rate
from advsup.text.tokens import plain_words

# From a row's id to the answers that it got.
Answers = Mapping[str, Sequence[str]]


def summarise_ratings(key: SheetKey, raters: Sequence[Mapping[str, str]]) -> dict[str, Any]:
    """Rates count paraphrases, not answers: three opinions of one text are not three samples."""
    answers = _by_row(key, raters)
    items = [item for item in key.items if answers[item.row]]
    summarise = _valid if key.sheet.scale == "label" else _quality
    return {
        "sheet": key.sheet.name,
        "raters": sum(any(row in rater for row in answers) for rater in raters),
        "items": len(items),
        **summarise(items, answers),
    }


def summarise_following(
    key: SheetKey, scorers: Sequence[Mapping[str, str]], raters: Sequence[Mapping[str, str]]
) -> dict[str, Any]:
    """Give ESM-H from `raters`, and the copies among the outputs that `scorers` scored."""
    answers, scores = _by_row(key, raters), _by_row(key, scorers)
    shown = (key.sheet.rows[item.row] for item in key.items if scores[item.row])
    given = (answers[item.row] for item in key.items if answers[item.row])
    return {
        "esm_h": rate(_has_majority(row, YES) for row in given),
        "esm_h_agreement": agreement(list(answers.values())),
        "copies": rate(plain_words(source) == plain_words(output) for source, output, _ in shown),
    }


def _by_row(key: SheetKey, raters: Sequence[Mapping[str, str]]) -> Answers:
    rows = sorted({row for item in key.items for row in (item.row, item.source_row)})
    return {row: [rater[row] for rater in raters if row in rater] for row in rows}


def _has_majority(answers: Sequence[str], wanted: str | None) -> bool:
    return 2 * answers.count(wanted) > len(answers)


def _valid(items: Sequence[RatedText], answers: Answers) -> dict[str, Any]:
    verified = [item for item in items if item.verified]
    return {
        "valid": rate(_has_majority(answers[item.row], item.label) for item in items),
        "verified_valid": rate(_has_majority(answers[item.row], item.label) for item in verified),
        "valid_ceiling": rate(
            _has_majority(answers[item.source_row], item.label)
            for item in verified
            if answers[item.source_row]
        ),
        "agreement": agreement(list(answers.values())),
    }


def _quality(items: Sequence[RatedText], answers: Answers) -> dict[str, Any]:
    medians = [median_low(map(int, answers[item.row])) for item in items]
    return {
        "scores": {score: rate(one == int(score) for one in medians) for score in QUALITY},
        "agreement": agreement(list(answers.values()), order=list(QUALITY)),
    }


def stored_ratings(folder: Path) -> dict[str, Any]:
    """Give what the run's `ratings.json` holds, or would hold with no ratings."""
    path, empty = folder / RATINGS_FILE, {"format": RATINGS_FORMAT}
    with stored(path, "Delete it, and read the sheets again."):
        ratings = json.loads(path.read_text(encoding="utf-8")) if path.exists() else empty
        check_format(path, ratings["format"], RATINGS_FORMAT)
    return ratings


def store_ratings(folder: Path, scale: str, summary: dict[str, Any]) -> dict[str, Any]:
    """Replace the ratings on one scale, and keep those on the other."""
    stored = stored_ratings(folder)
    if stored.get(scale, summary) != summary:
        notify(f"Replacing the earlier {scale} ratings of {folder}.")
    stored[scale] = summary
    write_text(folder / RATINGS_FILE, json.dumps(stored, indent=1) + "\n")
    return stored
