"""The paraphrases that are added to the training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from advsup.attacks.protocol import Attack
from advsup.attacks.running import ChunkWork
from advsup.attacks.trial import record_verdict
from advsup.data.examples import Example
from advsup.retraining.methods import Method
from advsup.runs.folder import outcome_file
from advsup.runs.lines import LineFile
from advsup.runs.loop import Executor, work_through
from advsup.runs.records import Outcome
from advsup.runs.tally import Tally
from advsup.training.partition import word_bag
from advsup.victims.querying import Victim

WORK_FOLDER = "work"
_MOST_QUERIES = 100
_SEARCHED_PER_ROW = 2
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
    run_folder: Path,
    executor: Executor | None,
) -> AddedRows:
    """Paraphrase the rows that the run has not saved yet. Given a `victim`, search against it."""
    if victim:
        budget = min(attack.settings.budget or _MOST_QUERIES, _MOST_QUERIES)
        attack = replace(attack, settings=replace(attack.settings, budget=budget))
    else:
        attack = replace(attack, needs_labels=False)
    outcomes = outcome_file(run_folder / WORK_FOLDER / "added.jsonl")
    work = ChunkWork(partial(_paraphrase, verified_only=method.verified_only), attack, victim)
    work_through(rows, work, outcomes, "Paraphrasing", attack.rows_at_once, executor)
    return AddedRows(outcomes, unseen)


def _paraphrase(
    attack: Attack, rows: Sequence[Example], victim: Victim | None, verified_only: bool
) -> list[Outcome]:
    outcomes = _searched(attack, rows, victim) if victim else _per_template(attack, rows)
    marks = attack.settings.marks
    for outcome in outcomes if marks.rows else ():
        for one in outcome.paraphrases:
            if mark := marks.verdict(outcome.text, one):
                record_verdict(one, mark)
        outcome.paraphrases = [one for one in outcome.paraphrases if one.verified is not False]
    if verified_only:
        waiting = [(it.text, one) for it in outcomes for one in it.paraphrases if not one.verified]
        verdicts = attack.check.check([(source, one.text) for source, one in waiting])
        for (_, candidate), verdict in zip(waiting, verdicts, strict=True):
            candidate.verified = verdict.accepted
        for outcome in outcomes:
            outcome.paraphrases = [one for one in outcome.paraphrases if one.verified]
    return outcomes


def _per_template(attack: Attack, rows: Sequence[Example]) -> list[Outcome]:
    outcomes = [Outcome.of(row, "skipped", attack.why_skipped(row)) for row in rows]
    usable = [outcome for outcome in outcomes if not outcome.reason]
    for outcome, made in zip(usable, attack.pipeline([it.text for it in usable]), strict=True):
        outcome.status, outcome.paraphrases = "survived" if made else "no_paraphrase", made
    return outcomes


def _searched(attack: Attack, rows: Sequence[Example], victim: Victim) -> list[Outcome]:
    """Keep a row's verified flips, then its nearest misses: a model seldom fails its own rows."""
    outcomes = attack.run(rows, victim)
    for outcome in outcomes:
        misses = [one for one in outcome.paraphrases if not one.flipped]
        outcome.paraphrases = [*outcome.verified_flips, *misses][:_SEARCHED_PER_ROW]
    return outcomes
