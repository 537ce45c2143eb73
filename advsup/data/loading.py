"""Data sets by name or path."""

import re
from pathlib import Path

from advsup.data.examples import Example, Split
from advsup.data.sst import load_sst
from advsup.data.tables import read_table
from advsup.errors import AdvsupError

_DEMO = Path(__file__).with_name("demo.csv")
_NO_LABEL = {"", "-1", "nan"}


def load_split(
    dataset: str | Path, split: str | None = None, data_dir: str | Path | None = None
) -> Split:
    """The examples to attack. SST's default split is `dev`; a file has only one."""
    if not isinstance(dataset, str | Path):
        raise AdvsupError(f"The dataset must be a name or a path, not a {type(dataset).__name__}.")
    if dataset == "sst":
        return load_sst(split or "dev", data_dir)
    path = _DEMO if dataset == "demo" else Path(dataset).expanduser()
    if not path.exists() or path.is_dir():
        raise AdvsupError(
            f"There is no data set or file {str(dataset)!r}. "
            "Give --dataset sst, demo, or the path of a CSV or JSON Lines file."
        )
    if split:
        raise AdvsupError(f"{dataset} has no splits. Leave out --split.")
    table = read_table(path)
    texts = table.column("text", "sentence", "review")
    labels = map(clean_label, table.column("label", "sentiment", "class"))
    examples = [Example(at, *row) for at, row in enumerate(zip(texts, labels, strict=True))]
    if not any(example.label for example in examples):
        raise AdvsupError(f"{path} has no labelled rows. Give each text a label.")
    return Split("demo" if dataset == "demo" else path.name, "all", "file", examples)


def label_name(label: object) -> str:
    """Labels are matched by name, whatever their case and spacing; 1.0 is 1."""
    return re.sub(r"^(-?\d+)\.0*$", r"\1", " ".join(str(label).lower().split()))


def clean_label(label: object) -> str | None:
    """A row's label. Data sets mark an unlabelled row with an empty cell, NaN or -1."""
    name = label_name(label)
    return None if name in _NO_LABEL else name
