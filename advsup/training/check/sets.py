"""The public sets of pairs that the check is trained and scored on."""

from dataclasses import dataclass
from functools import cache

from advsup.data.sst import load_sst
from advsup.text.tokens import letters_key
from advsup.training.check.labels import DataDir, part_of, read_table

# These are split by `part_of`. The rest are never trained on, and are scored whole.
SPLIT_SETS = ("pairs/parabank.tsv", "pairs/paws.dev.tsv", "pairs/strap.tsv", "pairs/yelp_flips.tsv")
WHOLE_SETS = (
    "natural/pairs.tsv",
    "pairs/herel_yelp.tsv",
    "pairs/sts_hard.tsv",
    "reworded/atis.tsv",
)
NATURAL = "natural/train.tsv"


@dataclass(frozen=True)
class Judged:
    source: str
    candidate: str
    is_good: bool


def judged_pairs(name: str, part: str | None = None, data_dir: DataDir = None) -> list[Judged]:
    """Read a set, or one part of it. In a set with no `same` column, every pair is good."""
    return [
        Judged(row["source"], row.get("candidate") or row["paraphrase"], row.get("same") != "0")
        for row in read_table(name, data_dir)
        if part in (None, part_of(row["source"]))
    ]


def may_learn_from(source: str, data_dir: DataDir = None) -> bool:
    """Say whether a text is free of the sets that are scored whole, and of SST's held-out rows."""
    return letters_key(source) not in _held_out(data_dir)


@cache
def _held_out(data_dir: DataDir) -> frozenset[str]:
    texts = [row["source"] for name in WHOLE_SETS for row in read_table(name, data_dir)]
    for split in ("reserved", "dev", "test"):
        texts += [one.text for one in load_sst(split, data_dir).examples]
    return frozenset(map(letters_key, texts))
