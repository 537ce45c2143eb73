"""Asking a victim about examples, and about the texts that stand in for them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import Self

from more_itertools import constrained_batches

from advsup.data.examples import Example, Split
from advsup.data.grid import listed
from advsup.data.spool import mapped
from advsup.errors import AdvsupError
from advsup.runs import loop
from advsup.victims.protocol import Row
from advsup.victims.querying import Answer, Fault, Victim

# An example's id, and its own text or a paraphrase of it.
Question = tuple[int, str]
# It gives the reason to leave an example out, if there is one.
Skipping = Callable[[Example], str | None]
_SETTLING_SAMPLE = 256
# Where neither the data nor the model lists the labels, a rare one shows only in many answers.
_SAMPLE_WITHOUT_LABELS = 10_000


@dataclass(frozen=True)
class Prepared(Example):
    """An example with the rest of its row, if the model reads that, and any answer it has given."""

    row: Row | None = field(default=None, hash=False)
    answer: Answer | Fault | None = field(default=None, hash=False)

    @classmethod
    def of(cls, it: Example, row: Row | None = None) -> Self:
        return cls(
            it.id, it.text, it.label, row, context=it.context, context_first=it.context_first
        )


class Questions:
    """Each distinct question is sent once. Answers are kept for one chunk only, since a score's
    last digits depend on the batch that it came in."""

    def __init__(self, victim: Victim, examples: Sequence[Example]) -> None:
        self._victim = victim
        prepared = [one for one in examples if isinstance(one, Prepared)]
        self._rows = {one.id: one.row for one in prepared if one.row is not None}
        self._paired = {one.id: one for one in examples if one.context is not None}
        self._known = {self._key((one.id, one.text)): one.answer for one in prepared if one.answer}

    def ask(self, questions: Sequence[Question]) -> list[Answer | Fault]:
        new = {key: one for one in questions if (key := self._key(one)) not in self._known}
        self._known.update(zip(new, self._send(list(new.values())), strict=True))
        return [self._known[self._key(one)] for one in questions]

    def ask_again(self, question: Question) -> Answer | Fault:
        """Ask afresh, in a batch of its own."""
        return self._send([question])[0]

    def _key(self, question: Question) -> Question | str:
        return question if self._rows or self._paired else question[1]

    def _send(self, questions: Sequence[Question]) -> list[Answer | Fault]:
        rows = [self._rows[at] for at, _ in questions] if self._rows else None
        # A model that reads whole rows finds the other text there.
        paired = {} if rows else self._paired
        texts = [paired[at].for_model(text) if paired else text for at, text in questions]
        return self._victim.answers(texts, rows)


def rows_at_once(victim: Victim | None, usual: int) -> int:
    """A model whose answers are paid for may ask for smaller chunks and samples."""
    return min(usual, getattr(victim and victim.classifier, "rows_at_once", usual))


def settle(
    victim: Victim, examples: Sequence[Example], split: Split, skip: Skipping
) -> Sequence[Prepared]:
    """Have the victim fix its labels from a sample of every class, whatever the rows' order.

    The examples come back with those answers, so that none is paid for twice.
    """
    prepared = with_rows(victim, examples, split)
    is_listed = victim.labels or victim.classifier.labels
    size = rows_at_once(victim, _SETTLING_SAMPLE)
    if not is_listed:
        size = _SAMPLE_WITHOUT_LABELS if size == _SETTLING_SAMPLE else _SETTLING_SAMPLE
    drawn = _of_every_label(prepared, skip, size)
    rows = [one.row for one in drawn if one.row is not None]
    texts = [it.text if rows else it.for_model(it.text) for it in drawn]
    answers = victim.settle(texts, rows or None, [it.label for it in drawn])

    def key(example: Example) -> object:
        return example.id if rows else (example.text, example.context)

    known = dict(zip(map(key, drawn), answers, strict=True))
    return mapped(lambda it: replace(it, answer=known.get(key(it))), prepared)


def with_rows(victim: Victim, examples: Sequence[Example], split: Split) -> Sequence[Prepared]:
    name_text_column(victim, split.text_column)
    if not (columns := getattr(victim.classifier, "columns", None)):
        return mapped(Prepared.of, examples)
    rows = split.rows or [{}]
    missing = [name for name in columns if name not in rows[0]]
    if missing or examples[-1].id >= len(rows):
        raise AdvsupError(
            f"The model also reads the columns {listed(missing or columns)}, which are missing "
            "from the examples. Give a --dataset that has them, for every text."
        )
    return mapped(lambda one: Prepared.of(one, rows[one.id]), examples)


def name_text_column(victim: Victim, name: str | None) -> None:
    """Tell a model that was fitted on whole rows which of its columns is paraphrased."""
    victim.text_column = name
    if hasattr(victim.classifier, "text_column"):
        victim.classifier.text_column = name


def _of_every_label(examples: Sequence[Prepared], skip: Skipping, size: int) -> list[Prepared]:
    """Give each label's first rows, by turns, and fewer of them where the texts are long."""
    by_label: dict[str, list[int]] = defaultdict(list)
    for at, example in enumerate(examples):
        if len(positions := by_label[example.label or ""]) < 2 * size:  # some may be skipped
            positions.append(at)
    turns = chain.from_iterable(zip_longest(*(by_label[label] for label in sorted(by_label))))
    usable = (one for at in turns if at is not None and not skip(one := examples[at]))
    characters = loop.MOST_CHARACTERS * size // _SETTLING_SAMPLE
    batches = constrained_batches(usable, characters, size, lambda one: len(one.text), strict=False)
    return sorted(next(batches, ()), key=lambda one: one.id)
