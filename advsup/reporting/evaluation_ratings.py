"""The paper's Table 3: what raters said of the outputs of evaluate runs."""

from collections.abc import Sequence

from advsup.rating.sheet import QUALITY
from advsup.reporting import published
from advsup.reporting.details import reading
from advsup.reporting.evaluation_rows import EvaluationRow
from advsup.reporting.ratings import credit, read_ratings, who_rated
from advsup.reporting.tables import Cell, Table, number, value_of

_LEGEND = (
    "In percent. "
    + "".join(f"{score}: {meaning}. " for score, meaning in QUALITY.items())
    + "ESM-H: follows the template. Copies, which can score 2, are of the rated outputs."
)


def rated_tables(rows: Sequence[EvaluationRow]) -> list[Table]:
    """Give one table, or none if no run has ratings."""
    cells, notes, credits = [], [], []
    for row in rows:
        if not (rated := read_ratings(row.run).get("quality")):
            continue
        with reading(row.run):
            rates = [
                *(rated["scores"][score] for score in QUALITY),
                rated["esm_h"],
                rated["copies"],
            ]
            name = f"{row.name} on {row.set_name}"
            cells.append([Cell(row.marked(name)), *(Cell(number(value_of(one))) for one in rates)])
            notes.append(f"{name}: {credit(rated)}. {who_rated(rated)}")
            credits.append(credit(rated))
    if not cells:
        return []
    if any(row.named_set for row in rows):
        cells += [
            [Cell(f"{name} (published)"), *(Cell(number(one)) for one in row.values()), Cell("-")]
            for name, row in published.TABLE_3.items()
        ]
        notes.append(published.TABLE_3_NOTE)
    title = f"Table 3: quality, {' and '.join(sorted(set(credits)))}"
    return [Table(title, ["Model", *QUALITY, "ESM-H", "Copies"], cells, [_LEGEND, *notes])]
