"""The pairs that the check learns from, with a target for each of its two answers."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise

from advsup.text.tokens import is_word, split_words
from advsup.training.check.labels import DataDir, Label, Part, part_of, read_table
from advsup.training.check.sets import NATURAL, SPLIT_SETS, may_learn_from

_COLA = "pairs/cola.train.tsv"
_LEAST_SHARED_IN_COLA = 0.75
# The share of good pairs that are also shown spoilt, and the shares shown in another form.
_SPOILT, _TURNED_ROUND, _UNPUNCTUATED, _MISSPELT = 0.16, 0.2, 0.08, 0.04


@dataclass(frozen=True)
class Lesson:
    """A target is the chance that a reader says yes, or None where that is not known."""

    source: str
    candidate: str
    meaning: float | None
    writing: float | None

    @property
    def is_good(self) -> bool:
        return self.meaning == 1 == self.writing

    @property
    def acceptance(self) -> float:
        return min(one for one in (self.meaning, self.writing) if one is not None)


def from_labels(labels: Iterable[Label], part: Part) -> list[Lesson]:
    def target(grade: int | None) -> float | None:
        return None if grade is None else grade / 2

    return [
        Lesson(one.source, one.candidate, target(one.meaning), target(one.writing))
        for one in labels
        if part_of(one.source) == part and (one.meaning, one.writing) != (None, None)
    ]


def from_public_sets(part: Part, data_dir: DataDir) -> list[Lesson]:
    lessons = [_rated(row) for name in SPLIT_SETS for row in read_table(name, data_dir)]
    lessons += [
        Lesson(it["source"], it["paraphrase"], 1, 1) for it in read_table(NATURAL, data_dir)
    ]
    lessons += _minimal_pairs(read_table(_COLA, data_dir))
    return [
        it for it in lessons if part_of(it.source) == part and may_learn_from(it.source, data_dir)
    ]


def scarce_faults(data_dir: DataDir) -> list[Lesson]:
    """Give the training pairs that people rejected, except PAWS's, of which there are plenty."""
    rows = (row for name in SPLIT_SETS if "paws" not in name for row in read_table(name, data_dir))
    return [
        _rated(row)
        for row in rows
        if row["same"] == "0"
        and part_of(row["source"]) == "train"
        and may_learn_from(row["source"], data_dir)
    ]


def _rated(row: dict[str, str]) -> Lesson:
    same = float(row["same"])
    writing = same or None
    if row.get("fluency"):
        # STRAP's is a share of votes. ParaBank's is a mean where 1 is ungrammatical and 2 is not.
        writing = float(row["fluency"]) if "domain" in row else max(float(row["fluency"]) - 1, 0)
    return Lesson(row["source"], row["candidate"], same, writing)


def _minimal_pairs(rows: list[dict[str, str]]) -> Iterator[Lesson]:
    """CoLA keeps its books' order, so a faulty sentence often stands beside its sound twin."""
    for neighbours in pairwise(rows):
        bad, good = sorted(neighbours, key=lambda row: row["acceptable"])
        shared = SequenceMatcher(None, good["text"].split(), bad["text"].split()).ratio()
        if bad["acceptable"] != good["acceptable"] and shared >= _LEAST_SHARED_IN_COLA:
            yield Lesson(good["text"], bad["text"], None, 0)


def varied(lessons: Iterable[Lesson], rng: random.Random) -> Iterator[Lesson]:
    """Show the lessons as people type, and add slips that make a good candidate a bad one."""
    for one in lessons:
        if one.is_good and rng.random() < _SPOILT:
            spoilt = rng.choice([_misspelt, _garbled, _garbled])(one.candidate, rng)
            if spoilt != one.candidate:
                yield Lesson(one.source, spoilt, None, 0)
        if (one.is_good or (one.meaning == 0 and one.writing)) and rng.random() < _TURNED_ROUND:
            one = Lesson(one.candidate, one.source, one.meaning, 1 if one.is_good else None)
        chance = rng.random()
        if chance < _UNPUNCTUATED:
            candidate = rng.choice([_unpunctuated(one.candidate), one.candidate])
            one = replace(one, source=_unpunctuated(one.source), candidate=candidate)
        elif chance < _UNPUNCTUATED + _MISSPELT:
            one = replace(one, source=_misspelt(one.source, rng))
        yield one


def _unpunctuated(text: str) -> str:
    return " ".join(filter(is_word, split_words(text))) or text


def _misspelt(text: str, rng: random.Random) -> str:
    places = [at for at in range(2, len(text) - 2) if text[at - 2 : at + 3].isalpha()]
    if not places:
        return text
    at = rng.choice(places)
    slip = rng.choice(
        [text[at + 1], text[at + 1] + text[at], rng.choice("aeiourst") + text[at + 1]]
    )
    return text[:at] + slip + text[at + 2 :]


def _garbled(text: str, rng: random.Random) -> str:
    """Move a few words to where they do not belong, or repeat them there."""
    words = text.split()
    if len(words) < 5:
        return text
    at, size = rng.randrange(1, len(words) - 2), rng.choice([1, 1, 2])
    moved = words[at : at + size]
    if rng.random() < 0.7:
        del words[at : at + size]
    to = rng.choice([one for one in range(len(words)) if one != at])
    return " ".join([*words[:to], *moved, *words[to:]])
