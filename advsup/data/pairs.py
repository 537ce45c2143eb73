"""Sentences with a reference paraphrase, for `advsup evaluate`."""

from pathlib import Path

from advsup.data.location import data_root
from advsup.files import read_lines

FILE_STEMS = {"paranmt": "paranmt", "quora": "qqp_pos"}
SPLITS = ("dev", "test")


def held_out_sentences(data_dir: str | Path | None) -> list[str]:
    """Both sides of every named set in the data folder. No training corpus may hold them."""
    root = data_root(data_dir)
    names = [f"{stem}.{split}.tsv*" for stem in FILE_STEMS.values() for split in SPLITS]
    paths = [path for name in names for path in root.glob(f"paraphrase/{name}")] if root else []
    return [
        side for path in paths for line in list(read_lines(path))[1:] for side in line.split("\t")
    ]
