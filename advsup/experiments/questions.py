"""Asking a victim about examples, and about the texts that stand in for them."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, zip_longest
from typing import Any

from advsup.data.examples import Example, Split
from advsup.data.grid import listed
from advsup.data.spool import mapped
from advsup.errors import AdvsupError
from advsup.victims.protocol import Row
from advsup.victims.querying import Answer, Fault, Victim

# An example's id, and its own text or a paraphrase of it.
Question = tuple[int, str]
# It gives the reason to leave an example out, if there is one.
Skipping = Callable[[Example], str | None]
_SETTLING_SAMPLE = 256


@dataclass(frozen=True)
class Prepared(Example):
    """An example with the rest of its row, if the model reads that, and any answer it has given."""

    row: Row | None = field(default=None, hash=False)
    answer: Answer | Fault | None = field(default=None, hash=False)


class Questions:
    """Each distinct question is sent once. Answers are kept for one chunk only, since a score's
    last digits depend on the batch that it came in."""

    def __init__(self, victim: Victim, examples: Sequence[Example]) -> None:
        self._victim = victim
        prepared = [one for one in examples if isinstance(one, Prepared)]
        self._rows = {one.id: one.row for one in prepared if one.row is not None}
        self._known = {self._key((one.id, one.text)): one.answer for one in prepared if one.answer}

    def ask(self, questions: Sequence[Question]) -> list[Answer | Fault]:
        new = {key: one for one in questions if (key := self._key(one)) not in self._known}
        self._known.update(zip(new, self._send(list(new.values())), strict=True))
        return [self._known[self._key(one)] for one in questions]

    def ask_again(self, question: Question) -> Answer | Fault:
        """Ask afresh, in a batch of its own."""
        return self._send([question])[0]

    def _key(self, question: Question) -> Question | str:
        return question if self._rows else question[1]

    def _send(self, questions: Sequence[Question]) -> list[Answer | Fault]:
        rows = [self._rows[at] for at, _ in questions] if self._rows else None
        return self._victim.answers([text for _, text in questions], rows)


def settle(
    victim: Victim, examples: Sequence[Example], split: Split, skip: Skipping
) -> Sequence[Prepared]:
    """Have the victim fix its labels from a sample of every class, whatever the rows' order.

    The examples come back with those answers, so that none is paid for twice.
    """
    prepared = with_rows(victim, examples, split)
    drawn = _of_every_label(prepared, skip)
    rows = [one.row for one in drawn if one.row is not None]
    answers = victim.settle([it.text for it in drawn], rows or None, [it.label for it in drawn])
    known = {one.id if rows else one.text: it for one, it in zip(drawn, answers, strict=True)}
    return mapped(lambda it: replace(it, answer=known.get(it.id if rows else it.text)), prepared)


def with_rows(victim: Victim, examples: Sequence[Example], split: Split) -> Sequence[Prepared]:
    classifier: Any = victim.classifier
    if hasattr(classifier, "text_column"):
        classifier.text_column = split.text_column
    if not (columns := getattr(classifier, "columns", None)):
        return mapped(lambda one: Prepared(one.id, one.text, one.label), examples)
    rows = split.rows or [{}]
    missing = [name for name in columns if name not in rows[0]]
    if missing or examples[-1].id >= len(rows):
        raise AdvsupError(
            f"The model also reads the columns {listed(missing or columns)}, which are missing "
            "from the examples. Give a --dataset that has them, for every text."
        )
    return mapped(lambda one: Prepared(one.id, one.text, one.label, rows[one.id]), examples)


def _of_every_label(examples: Sequence[Prepared], skip: Skipping) -> list[Prepared]:
    """The labels take turns. Each has a reservoir, so that memory does not grow with the rows."""
    rng, seen = random.Random(0), Counter[str]()
    by_label: dict[str, list[Prepared]] = defaultdict(list)
    for example in examples:
        seen[label := example.label or ""] += 1
        kept = by_label[label]
        kept.insert(rng.randrange(seen[label]), example)
        del kept[_SETTLING_SAMPLE:]
    turns = zip_longest(*(by_label[label] for label in sorted(by_label)))
    usable = (one for one in chain.from_iterable(turns) if one and not skip(one))
    return sorted(islice(usable, _SETTLING_SAMPLE), key=lambda one: one.id)
