"""Sentences with a reference paraphrase, by name or from a table."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from advsup.data.grid import ReadOptions
from advsup.data.location import data_file, data_root
from advsup.data.tables import read_table
from advsup.errors import AdvsupError
from advsup.files import read_lines
from advsup.text.detokenise import detokenise
from advsup.text.sentences import LONGEST_SENTENCE, why_unusable
from advsup.text.tokens import split_words

FILE_STEMS = {"paranmt": "paranmt", "quora": "qqp_pos"}
SPLITS = ("dev", "test")
_SIDES = ("source", "reference")


@dataclass(frozen=True)
class Pair:
    """In ordinary spelling. `id` is the row's position in its split, from 0."""

    id: int
    source: str
    reference: str

    @property
    def text(self) -> str:
        return self.source


@dataclass(frozen=True)
class PairSet:
    """A table has the one split `all`."""

    dataset: str
    split: str
    pairs: Sequence[Pair]


def load_pairs(
    dataset: str | Path, split: str | None = None, data_dir: str | Path | None = None
) -> PairSet:
    if not isinstance(dataset, str | Path):
        raise AdvsupError(f"The dataset must be a name or a path, not a {type(dataset).__name__}.")
    if isinstance(dataset, str) and dataset in FILE_STEMS:
        split = split or "test"
        if split not in SPLITS:
            raise AdvsupError(f"{dataset} has no split {split!r}. Choose dev or test.")
        path = data_file(data_dir, f"paraphrase/{FILE_STEMS[dataset]}.{split}.tsv")
        return PairSet(dataset, split, _pairs(path, _published_rows(path)))
    path = Path(dataset).expanduser()
    if not path.exists() or path.is_dir():
        raise AdvsupError(
            f"There is no data set or file {str(dataset)!r}. Give --dataset paranmt, quora, or "
            "the path of a table with the columns source and reference."
        )
    if split:
        raise AdvsupError(f"{dataset} has no splits. Leave out --split.")
    table = read_table(path, ReadOptions(_SIDES))
    rows = zip(*map(table.column, _SIDES), strict=True)
    return PairSet(path.name, "all", _pairs(path, list(rows)))


def quora_training_pairs(data_dir: str | Path | None) -> list[list[str]]:
    """Give each source and reference as published: in lower case, and tokenised."""
    return _published_rows(data_file(data_dir, "paraphrase/qqp_pos.train.tsv.gz"))


def fingerprint(pairs: Sequence[Pair]) -> str:
    """A short hash of the rows, so that runs on different data never look alike."""
    rows = json.dumps([(pair.source, pair.reference) for pair in pairs])
    return hashlib.sha256(rows.encode()).hexdigest()[:12]


def why_unparsable(text: str) -> str | None:
    """The reason that `text` cannot be parsed as one unit, if there is one."""
    if (length := len(split_words(text))) > LONGEST_SENTENCE:
        return f"its {length:,} tokens are over the limit of {LONGEST_SENTENCE}"
    return why_unusable(text)


def _published_rows(path: Path) -> list[list[str]]:
    """These files are not quoted, and may be gzipped."""
    rows = [line.split("\t") for line in read_lines(path)]
    if rows[:1] != [list(_SIDES)] or any(len(row) != 2 for row in rows):
        raise AdvsupError(
            f"{path} is not two columns, source and reference, with a tab between them. "
            "Lay it out as docs/evaluate.md describes."
        )
    return rows[1:]


def _pairs(path: Path, rows: Sequence[Sequence[str]]) -> list[Pair]:
    if not rows:
        raise AdvsupError(f"{path} has no rows. Give it a source and a reference on each line.")
    for number, row in enumerate(rows, 1):
        for side, text in zip(_SIDES, row, strict=True):
            if reason := why_unparsable(text) or why_unusable(detokenise(text)):
                raise AdvsupError(
                    f"{path}, row {number}: the {side} cannot be scored, as {reason}. "
                    "Correct the row, or delete it."
                )
    return [Pair(at, *map(detokenise, row)) for at, row in enumerate(rows)]


def held_out_sentences(data_dir: str | Path | None) -> list[str]:
    """Both sides of every named set in the data folder. No training corpus may hold them."""
    root = data_root(data_dir)
    names = [f"{stem}.{split}.tsv*" for stem in FILE_STEMS.values() for split in SPLITS]
    paths = [path for name in names for path in root.glob(f"paraphrase/{name}")] if root else []
    return [
        side for path in paths for line in list(read_lines(path))[1:] for side in line.split("\t")
    ]
