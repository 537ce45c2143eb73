"""Dividing a data set into rows to train on and rows to measure on."""

import random
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from more_itertools import map_reduce

from advsup.data.examples import Example, Split
from advsup.data.loading import Dataset, is_named
from advsup.errors import AdvsupError
from advsup.progress import notify

HELD_OUT = "held-out"
HELD_OUT_SHARE = 0.2
# In an augmented file: the position of a paraphrase's original.
SOURCE_COLUMN = "advsup_source"
_WORD = re.compile(r"[^\W_]+")
# Accents, apostrophes, and the space that a tokeniser puts before a contraction.
_SPELLING = re.compile(r"[\u0300-\u036f'’]| (?=n['’]t\b|['’](?:s|re|ve|ll|d|m)\b)")


@dataclass(frozen=True)
class Partition:
    """`training` are the usable rows of `source` that nothing in `measured` repeats.

    The first split in `measured` is the one to attack.
    """

    source: Split
    training: Sequence[Example]
    measured: dict[str, Split]
    # The ids of the rows of `source` that are kept from training.
    held_out: frozenset[int] = frozenset()
    # The word bags that no paraphrase may have. A dev or test split counts even without labels.
    unseen: frozenset[str] = frozenset()

    def without(self, bags: frozenset[str]) -> "Partition":
        """Keep further texts from training, by their word bags."""
        ids = {one.id for one in self.training if word_bag(one.text) in bags} if bags else set()
        training = [one for one in self.training if one.id not in ids]
        if len({one.label for one in training}) < 2:
            raise AdvsupError(
                "--measure-on holds the training texts, so too few are left to train on. "
                "Give texts that are not in the training rows."
            )
        if ids:
            notify(f"Left out of training, as --measure-on holds them: {len(ids)}.")
        return replace(
            self, training=training, held_out=self.held_out | ids, unseen=self.unseen | bags
        )


def partition(
    dataset: Dataset, first: Split, names: Sequence[str], read: Callable[[str], Split], seed: int
) -> Partition:
    """Measure on dev and test. Where there is neither, hold out a seeded fifth of the rows.

    `first` is the split that the user chose, or else the default one. `read` loads the others.
    """

    def load(name: str) -> Split:
        return first if first.name == name else read(name)

    if len(names) > 1 and "train" not in names:
        raise AdvsupError(
            f"The data set has no split named train, only {', '.join(names)}. "
            "Rename one, or give a single file."
        )
    source = load("train") if "train" in names else first
    others = [first, *(load(name) for name in ("dev", "test") if name in names)]
    measured = {one.name: one for one in others if one.labels and one.name != source.name}
    if is_named(dataset, "sst"):
        return Partition(source, source.examples, measured)

    usable = [one for one in source.examples if one.label and one.text.strip()]
    if measured:
        seen = word_bags(measured.values())
        held = [one for one in usable if _family(one, source) in seen]
        if held:
            notify(f"Left out of training, as they repeat a {'/'.join(measured)} row: {len(held)}.")
    else:
        held = _draw(usable, source, seed)
        measured = {HELD_OUT: replace(source, name=HELD_OUT, examples=held)}
    ids = frozenset(one.id for one in held)
    unseen = word_bags(one for one in (*others, *measured.values()) if one.name != source.name)
    training = [one for one in usable if one.id not in ids]
    if len({it.label for it in training}) < 2 or not all(one.examples for one in measured.values()):
        raise AdvsupError(
            f"Training needs two labels or more, each on several different texts, and "
            f"{source.dataset} has {len(usable)} labelled rows with {len(source.labels)} labels. "
            "Check --label-column, or write only the paraphrases: advsup augment --data-only."
        )
    return Partition(source, training, measured, ids, unseen)


def word_bag(text: str) -> str:
    """Give a key that texts with the same words share, in any order, case or spelling."""
    plain = _SPELLING.sub("", unicodedata.normalize("NFKD", text).casefold())
    return " ".join(sorted(_WORD.findall(plain))) or text


def word_bags(splits: Iterable[Split]) -> frozenset[str]:
    return frozenset(word_bag(one.text) for split in splits for one in split.examples)


def _family(example: Example, split: Split) -> str:
    """A paraphrase in an augmented file belongs with its original."""
    cell = str(split.rows[example.id].get(SOURCE_COLUMN)) if split.rows else ""
    position = cell.removesuffix(".0")
    is_paraphrase = position.isdecimal() and int(position) < len(split.examples)
    return word_bag((split.examples[int(position)] if is_paraphrase else example).text)


def _draw(examples: Sequence[Example], split: Split, seed: int) -> list[Example]:
    """Draw a share of each label's rows. Repeats of a text go to one side together."""
    families = map_reduce(examples, lambda example: _family(example, split))
    by_label = map_reduce(families.values(), lambda family: family[0].label)
    rng, held = random.Random(seed), []
    for groups in by_label.values():
        size = min(len(groups) - 1, max(1, round(HELD_OUT_SHARE * len(groups))))
        held += [example for family in rng.sample(groups, size) for example in family]
    return sorted(held, key=lambda example: example.id)
