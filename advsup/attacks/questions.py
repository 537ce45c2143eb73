"""Asking a victim about examples, and about the texts that stand in for them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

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
    is_listed = victim.labels or victim.classifier.labels
    size = _SETTLING_SAMPLE if is_listed else _SAMPLE_WITHOUT_LABELS
    drawn = _of_every_label(prepared, skip, size)
    rows = [one.row for one in drawn if one.row is not None]
    answers = victim.settle([it.text for it in drawn], rows or None, [it.label for it in drawn])
    known = {one.id if rows else one.text: it for one, it in zip(drawn, answers, strict=True)}
    return mapped(lambda it: replace(it, answer=known.get(it.id if rows else it.text)), prepared)


def with_rows(victim: Victim, examples: Sequence[Example], split: Split) -> Sequence[Prepared]:
    name_text_column(victim, split.text_column)
    if not (columns := getattr(victim.classifier, "columns", None)):
        return mapped(lambda one: Prepared(one.id, one.text, one.label), examples)
    rows = split.rows or [{}]
    missing = [name for name in columns if name not in rows[0]]
    if missing or examples[-1].id >= len(rows):
        raise AdvsupError(
            f"The model also reads the columns {listed(missing or columns)}, which are missing "
            "from the examples. Give a --dataset that has them, for every text."
        )
    return mapped(lambda one: Prepared(one.id, one.text, one.label, rows[one.id]), examples)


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
