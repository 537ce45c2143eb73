"""The paraphrases that are added to the training rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from advsup.attacks.protocol import Attack
from advsup.attacks.running import ChunkWork
from advsup.data.examples import Example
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


def paraphrase_rows(
    attack: Attack,
    guide: Victim | None,
    rows: Sequence[Example],
    verified_only: bool,
    run_folder: Path,
    executor: Executor | None,
) -> LineFile[Outcome]:
    """Give an outcome for each row, whose `paraphrases` are to be added. A `guide` is searched."""
    if guide:
        budget = min(attack.settings.budget or _MOST_QUERIES, _MOST_QUERIES)
        attack = replace(attack, settings=replace(attack.settings, budget=budget))
    else:
        attack = replace(attack, needs_labels=False)
    outcomes = outcome_file(run_folder / WORK_FOLDER / "added.jsonl")
    work = ChunkWork(partial(_paraphrase, verified_only=verified_only), attack, guide)
    work_through(rows, work, outcomes, "Paraphrasing", attack.rows_at_once, executor)
    return outcomes


def _paraphrase(
    attack: Attack, rows: Sequence[Example], guide: Victim | None, verified_only: bool
) -> list[Outcome]:
    outcomes = _searched(attack, rows, guide) if guide else _unguided(attack, rows)
    if verified_only:
        waiting = [(it.text, one) for it in outcomes for one in it.paraphrases if not one.verified]
        verdicts = attack.check.check([(source, one.text) for source, one in waiting])
        rejected = {
            id(it[1]) for it, one in zip(waiting, verdicts, strict=True) if not one.accepted
        }
        for outcome in outcomes:
            outcome.paraphrases = [one for one in outcome.paraphrases if id(one) not in rejected]
    return outcomes


def _unguided(attack: Attack, rows: Sequence[Example]) -> list[Outcome]:
    outcomes = [Outcome.of(row, "skipped", attack.why_skipped(row)) for row in rows]
    usable = [outcome for outcome in outcomes if not outcome.reason]
    for outcome, made in zip(usable, attack.pipeline([it.text for it in usable]), strict=True):
        outcome.status, outcome.paraphrases = "survived" if made else "no_paraphrase", made
    return outcomes


def _searched(attack: Attack, rows: Sequence[Example], guide: Victim) -> list[Outcome]:
    """Keep a row's verified flips, then its nearest misses: a model seldom fails its own rows."""
    outcomes = attack.run(rows, guide)
    for outcome in outcomes:
        misses = [one for one in outcome.paraphrases if not one.flipped]
        outcome.paraphrases = [*outcome.verified_flips, *misses][:_SEARCHED_PER_ROW]
    return outcomes


def unlike(outcomes: Iterable[Outcome], unseen: frozenset[str]) -> Iterator[Outcome]:
    """Leave out what repeats a text that the model is measured on, which would flatter it.

    `unseen` holds those texts' word bags. Only rows that still have a paraphrase are given.
    """
    for outcome in outcomes:
        if unseen:
            bags = ((one, word_bag(one.text)) for one in outcome.paraphrases)
            kept = [one for one, bag in bags if bag not in unseen]
            outcome.paraphrases = [] if word_bag(outcome.text) in unseen else kept
        if outcome.paraphrases:
            yield outcome


def added_warnings(made: Tally, repeats: int) -> list[str]:
    headings = {
        "skipped": "Kept without paraphrases",
        "error": "Rows that could not be paraphrased",
    }
    warnings = [
        f"{headings[status]}: {made.statuses[status]}. "
        f"The first is id {first.id}: {str(first.reason).rstrip('.')}."
        for status, first in made.first.items()
        if status in headings
    ]
    if repeats:
        warnings.append(
            f"Paraphrases left out, as they repeat a dev, test or held-out row: {repeats}."
        )
    return warnings


def count_paraphrases(outcomes: Iterable[Outcome]) -> int:
    return sum(len(outcome.paraphrases) for outcome in outcomes)
