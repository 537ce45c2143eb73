"""Runs `advsup-textattack augment --recipe sup` on a file.

TextAttack's own writer quotes no commas, and a paraphrase often adds one.
"""

from pathlib import Path
from typing import Any

from textattack import AugmenterArgs
from textattack.shared.utils import set_seed

from advsup.access import Access
from advsup.data.grid import ReadOptions, column_key
from advsup.data.tables import read_table
from advsup.data.writing import own_cells, write_rows
from advsup.errors import AdvsupError
from advsup.files import Output
from advsup.integrations.textattack.augmenter import SUPAugmenter
from advsup.progress import notify


def augment_file(options: AugmenterArgs) -> None:
    """Write each row, then a copy of it for each paraphrase of its text."""
    if not (options.input_csv and options.input_column and options.output_csv):
        raise AdvsupError("Give --input-csv, --input-column and --output-csv, or --interactive.")
    if options.transformations_per_example < 1:
        raise AdvsupError("--transformations-per-example must be 1 or more.")
    try:
        output = Output(Path(options.output_csv), "--output-csv", lambda _: options.overwrite)
    except AdvsupError as error:
        is_file = Path(options.output_csv).expanduser().is_file()
        raise AdvsupError(f"{error}{' Or add --overwrite.' * is_file}") from None
    table = read_table(
        Path(options.input_csv).expanduser(), ReadOptions([column_key(options.input_column)])
    )
    texts = table.column(options.input_column)
    column = table.unique_names()[table.find(options.input_column) or 0]

    augmenter = SUPAugmenter(
        transformations_per_example=options.transformations_per_example,
        high_yield=options.high_yield,
        enable_advanced_metrics=options.enable_advanced_metrics,
    )
    set_seed(options.random_seed)
    made = augmenter.augment_many(texts, show_progress=True)
    rows: list[dict[str, Any]] = []
    for record, paraphrases in zip(table.records(), made, strict=True):
        row = own_cells(record) if table.format in ("csv", "tsv") else record
        if not options.exclude_original:
            rows.append(row)
        rows += [row | {column: paraphrase} for paraphrase in paraphrases]
    if not rows:
        raise AdvsupError(f"No text in {table.path} has a paraphrase, so nothing was written.")

    def fill(path: Path) -> None:
        for warning in write_rows(path, rows):
            notify(f"Warning: {warning}")

    out = output.write(fill, Access.of(options.input_csv))
    notify(f"Wrote {len(rows)} rows to {out}. Paraphrases: {sum(map(len, made))}.")
