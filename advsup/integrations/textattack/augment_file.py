"""`augment --recipe sup` on a file.

TextAttack's own writer quotes no commas, and a paraphrase often adds one.
"""

from pathlib import Path

from textattack import AugmenterArgs
from textattack.shared.utils import set_seed

from advsup.data.grid import ReadOptions, column_key
from advsup.data.tables import read_table
from advsup.data.writing import write_rows
from advsup.errors import AdvsupError
from advsup.integrations.textattack.augmenter import SUPAugmenter
from advsup.progress import notify


def augment_file(options: AugmenterArgs) -> None:
    """Each row, then a copy of it for each paraphrase of its text."""
    if not (options.input_csv and options.input_column and options.output_csv):
        raise AdvsupError("Give --input-csv, --input-column and --output-csv, or --interactive.")
    if options.transformations_per_example < 1:
        raise AdvsupError("--transformations-per-example must be 1 or more.")
    out = Path(options.output_csv).expanduser()
    if out.is_dir() or not out.parent.is_dir():
        raise AdvsupError(f"Cannot write {out}. Name a file in a folder that exists.")
    if out.exists() and not options.overwrite:
        raise AdvsupError(f"{out} exists. Choose another --output-csv, or add --overwrite.")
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
    rows = []
    for row, paraphrases in zip(table.records(), made, strict=True):
        if not options.exclude_original:
            rows.append(row)
        rows += [row | {column: paraphrase} for paraphrase in paraphrases]
    if not rows:
        raise AdvsupError(f"No text in {table.path} has a paraphrase, so nothing was written.")
    write_rows(out, rows)
    notify(f"Wrote {len(rows)} rows to {out}. Paraphrases: {sum(map(len, made))}.")
