"""The paraphrases that are added to the training rows."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from advsup.attacks.protocol import Attack
from advsup.attacks.questions import rows_at_once
from advsup.attacks.running import ChunkWork
from advsup.attacks.settings import AttackSettings
from advsup.data.examples import Example
from advsup.paraphrase.noise import noisy
from advsup.retraining.methods import Method
from advsup.retraining.picking import MOST_A_ROW, add_the_sound, pick_paraphrases
from advsup.runs.folder import outcome_file
from advsup.runs.lines import LineFile
from advsup.runs.loop import Executor, work_through
from advsup.runs.records import Outcome
from advsup.runs.tally import Tally
from advsup.training.partition import word_bag
from advsup.victims.querying import Victim

WORK_FOLDER = "work"
_HEADINGS = {"skipped": "Kept without paraphrases", "error": "Rows that could not be paraphrased"}


@dataclass(frozen=True)
class AddedRows:
    """Gives the outcome of each row that has `paraphrases` to add. Each pass reads `made` again.

    `unseen` holds the word bags of the texts that a model is measured on. Training on one of them
    would flatter it, so those are left out.
    """

    made: LineFile[Outcome]
    unseen: frozenset[str]

    def __iter__(self) -> Iterator[Outcome]:
        for outcome in self.made:
            if self.unseen:
                kept = [one for one in outcome.paraphrases if word_bag(one.text) not in self.unseen]
                outcome.paraphrases = [] if word_bag(outcome.text) in self.unseen else kept
            if outcome.paraphrases:
                yield outcome

    @cached_property
    def count(self) -> int:
        return sum(len(outcome.paraphrases) for outcome in self)

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(self.made)

    def warnings(self) -> list[str]:
        warnings = [
            f"{_HEADINGS[status]}: {self.tally.statuses[status]}. "
            f"The first is id {first.id}: {str(first.reason).rstrip('.')}."
            for status, first in self.tally.first.items()
            if status in _HEADINGS
        ]
        if repeats := sum(len(outcome.paraphrases) for outcome in self.made) - self.count:
            warnings.append(
                f"Paraphrases left out, as they repeat a dev, test or held-out row: {repeats}."
            )
        return warnings


def paraphrase_rows(
    attack: Attack,
    victim: Victim | None,
    rows: Sequence[Example],
    method: Method,
    unseen: frozenset[str],
    file: Path,
    executor: Executor | None,
) -> AddedRows:
    """Paraphrase the rows that `file` does not hold yet. A `victim` picks the hardest few."""
    attack, outcomes = attack if victim else replace(attack, needs_labels=False), outcome_file(file)
    work = ChunkWork(partial(_paraphrase, is_checked=method.verified_only), attack, victim)
    work_through(
        rows, work, outcomes, "Paraphrasing", rows_at_once(victim, attack.rows_at_once), executor
    )
    return AddedRows(outcomes, unseen)


def _paraphrase(
    attack: Attack, rows: Sequence[Example], victim: Victim | None, is_checked: bool
) -> list[Outcome]:
    if victim:
        outcomes = pick_paraphrases(attack, rows, victim, is_checked)
    else:
        outcomes = _per_template(attack, rows)
        offers = [(it, one) for it in outcomes for one in it.paraphrases]
        for outcome in outcomes:
            outcome.paraphrases = []
        add_the_sound(attack, offers, is_checked)
    for outcome in outcomes if attack.settings.noises else ():
        _add_noise(outcome, attack.settings, is_limited=bool(victim))
    return outcomes


def _add_noise(outcome: Outcome, settings: AttackSettings, is_limited: bool) -> None:
    """Give a row one noisy spelling. It comes second, so that the cut to a few keeps it."""
    made = noisy(outcome.text, settings.noises, settings.seed) if outcome.is_correct else []
    if kept := [one for one in made if settings.kept_terms.are_kept(outcome.text, one.text)]:
        outcome.paraphrases.insert(1, random.Random(f"{settings.seed} {outcome.id}").choice(kept))
        outcome.paraphrases = outcome.paraphrases[: MOST_A_ROW if is_limited else None]


def _per_template(attack: Attack, rows: Sequence[Example]) -> list[Outcome]:
    outcomes = [Outcome.of(row, "skipped", attack.why_skipped(row)) for row in rows]
    usable = [outcome for outcome in outcomes if not outcome.reason]
    for outcome, made in zip(usable, attack.pipeline([it.text for it in usable]), strict=True):
        outcome.status, outcome.paraphrases = "survived" if made else "no_paraphrase", made
    return outcomes
