"""Drawing the paraphrases of a rating sheet from runs. Each run gets a key to the one sheet."""

from collections.abc import Sequence

from advsup.data.examples import sample
from advsup.errors import AdvsupError
from advsup.paraphrase.candidate import Candidate
from advsup.rating.sheet import Sheet, Texts, as_shown
from advsup.rating.sheet_key import RatedText, SheetKey
from advsup.runs.evaluation import ScoredPair
from advsup.runs.folder import Run
from advsup.runs.records import Outcome


def flip_keys(runs: Sequence[Run], scale: str, limit: int, seed: int) -> list[SheetKey]:
    """Draw a sheet from the flips of attack and augment runs, and give each run's key."""
    samples = [
        sample([(one, flip) for one in run.examples for flip in one.flips], limit, seed)
        for run in runs
    ]
    if not any(samples):
        raise AdvsupError(
            "No paraphrase fooled the model, so there is nothing to rate. "
            "Attack more examples, or lower --threshold."
        )
    scored = [one for run in runs for one in run.examples if one.is_scored]
    labels = {label for one in scored for label in (one.label, one.prediction) if label}
    labels |= {flip.prediction for one in scored for flip in one.flips}
    # Every source goes in, not just the ceiling's: a twin would show which ones were verified.
    rows = [row for flips in samples for pair in flips for row in _rows(scale, *pair)]
    sheet = Sheet.shuffled(scale, labels, rows, seed)
    ids = {texts: row_id for row_id, texts in sheet.rows.items()}

    def item(outcome: Outcome, flip: Candidate) -> RatedText:
        row, source_row = (ids[as_shown(texts)] for texts in _rows(scale, outcome, flip))
        return RatedText(outcome.id, outcome.expected, bool(flip.verified), row, source_row)

    return [SheetKey(sheet, [item(*pair) for pair in flips]) for flips in samples]


def output_keys(runs: Sequence[Run], limit: int, seed: int) -> list[SheetKey]:
    """Draw a sheet from evaluate runs. Those on the same data get the same sources."""
    samples = [sample(run.examples, limit, seed) for run in runs]
    sheet = Sheet.shuffled("template", (), [_row(one) for drawn in samples for one in drawn], seed)
    ids = {texts: row_id for row_id, texts in sheet.rows.items()}

    def item(scored: ScoredPair) -> RatedText:
        row = ids[as_shown(_row(scored))]
        return RatedText(scored.id, None, False, row, row)

    return [SheetKey(sheet, list(map(item, drawn))) for drawn in samples]


def _rows(scale: str, outcome: Outcome, flip: Candidate) -> tuple[Texts, Texts]:
    """Give the rows that show a paraphrase and its source."""
    if scale == "quality":
        return (outcome.text, flip.text), (outcome.text, flip.text)
    return (flip.text,), (outcome.text,)


def _row(scored: ScoredPair) -> Texts:
    """Leave out the reference, which would anchor the score, and the parser's verdict."""
    return scored.source, scored.output, scored.template
