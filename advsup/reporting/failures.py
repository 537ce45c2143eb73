"""A run's adversarial paraphrases, in the order worth reading."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import prod

from advsup.diagnosis.causes import Change
from advsup.diagnosis.patterns import set_changes
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.descriptions import plain_name
from advsup.runs.records import Outcome
from advsup.text.changes import Piece, mark_changes
from advsup.text.tokens import plain_words

_VERDICTS = {True: "verified", False: "rejected", None: "not checked"}


@dataclass(frozen=True)
class Failure:
    example: Outcome
    flip: Candidate

    def verdict(self, is_checked: bool) -> str:
        """A run without a check accepts every flip. A replayed one keeps its saved verdict."""
        return _VERDICTS[self.flip.verified if is_checked or self.flip.replayed else None]

    @property
    def change(self) -> str:
        """Name what changed. The names quote the data, so no shared report may hold them."""
        return self.flip.cause or Change.of(self.example, self.flip).own_name

    @property
    def steps(self) -> str:
        """Name the steps that made the paraphrase, unless `change` says the same."""
        names = "; ".join(plain_name(step.name) for step in self.flip.steps)
        return "" if plain_words(names) in (plain_words(self.change), ["reworded"]) else names

    @property
    def facts(self) -> str:
        sure = [] if self.flip.confidence is None else [f"{self.flip.confidence:.0%} confident"]
        return ", ".join([f"id {self.example.id}", *set_changes(self.flip), *sure])

    def marked(self) -> tuple[list[Piece], list[Piece]]:
        return mark_changes(self.example.text, self.flip.text)


def list_failures(outcomes: Iterable[Outcome]) -> list[Failure]:
    return sorted((Failure(one, flip) for one in outcomes for flip in one.flips), key=reading_order)


def pick_failures(outcomes: Iterable[Outcome], most: int) -> tuple[list[Failure], int]:
    """Give the first few failures, one to an example, and the number of all.

    The last place goes to a rejected one, if any. Only these few are held in memory.
    """
    chosen: list[Failure] = []
    # One that is not its example's best comes after those that are: it may show an example twice.
    rejected: list[tuple[bool, Failure]] = []
    total = 0
    for found in filter(None, (list_failures([outcome]) for outcome in outcomes)):
        total += len(found)
        chosen = sorted([*chosen, found[0]], key=reading_order)[:most]
        rejected += [(at > 0, one) for at, one in enumerate(found) if one.flip.verified is False]
        rejected = sorted(rejected, key=lambda pair: (pair[0], reading_order(pair[1])))[:1]
    if rejected and rejected[0][1] not in chosen:
        chosen[most - 1 :] = [rejected[0][1]]
    return chosen, total


def reading_order(failure: Failure) -> tuple[bool, bool, float, float]:
    """Put verified failures first, then those that the judge does not doubt, then those that read
    most naturally to the check and of which the model is surest, then the closest."""
    flip = failure.flip
    chances = flip.score, flip.confidence, *(step.confidence for step in flip.steps)
    strength = prod(1 if one is None else one for one in chances)
    is_doubted = flip.judge not in (None, failure.example.expected)
    return not flip.verified, is_doubted, -strength, -flip.bleu
