"""Picking the paraphrases of a training row that would teach a model most."""

from collections.abc import Sequence
from itertools import pairwise

from more_itertools import interleave_longest, map_reduce

from advsup.attacks.protocol import Attack
from advsup.attacks.questions import Questions
from advsup.attacks.settings import AttackSettings
from advsup.attacks.trial import Trial, classify, record_verdict
from advsup.data.examples import Example
from advsup.paraphrase.bleu import bleu_filter
from advsup.paraphrase.candidate import Candidate
from advsup.runs.records import Outcome
from advsup.text.tokens import plain_words
from advsup.victims.querying import Victim

MOST_A_ROW = 4
_MOST_QUERIES, _MOST_CHECKS = 100, 8


def pick_paraphrases(
    attack: Attack, rows: Sequence[Example], victim: Victim, is_checked: bool
) -> list[Outcome]:
    """Give each row that the model gets right its hardest few, the nearest to a flip first.

    A model seldom fails on rows that it has learnt, so a near miss counts as well as a flip.
    """
    questions, settings = Questions(victim, rows), attack.settings
    outcomes, trials = classify(rows, questions, attack.why_skipped, settings.marks)
    waiting = _by_margin(attack, trials, questions)
    for _ in range(_MOST_CHECKS):
        turn = [
            (trial.outcome, found)
            for trial, ranked in zip(trials, waiting, strict=True)
            if len(trial.outcome.paraphrases) < MOST_A_ROW
            and (found := _take_next(trial.outcome, ranked))
        ]
        add_the_sound(attack, turn, is_checked)
    for trial in trials:
        trial.outcome.conclude()
    return outcomes


def most_asked(settings: AttackSettings) -> int:
    return min(settings.budget or _MOST_QUERIES, _MOST_QUERIES)


def add_the_sound(
    attack: Attack, offers: Sequence[tuple[Outcome, Candidate]], is_checked: bool
) -> None:
    """Add each candidate to its outcome, unless the user's marks or the check reject it."""
    unmarked = []
    for outcome, one in offers:
        if mark := attack.settings.marks.verdict(outcome.text, one):
            record_verdict(one, mark)
        elif is_checked and one.verified is None:
            unmarked.append((outcome.text, one))
    verdicts = (
        attack.check.check([(source, one.text) for source, one in unmarked]) if unmarked else []
    )
    for (_, one), verdict in zip(unmarked, verdicts, strict=True):
        record_verdict(one, verdict)
    for outcome, one in offers:
        outcome.paraphrases += [one] * (one.verified is not False)


def _by_margin(
    attack: Attack, trials: Sequence[Trial], questions: Questions
) -> list[list[Candidate]]:
    settings, texts = attack.settings, [trial.outcome.text for trial in trials]
    offered = [
        _by_turns(bleu_filter(text, found, settings.least_bleu))[: most_asked(settings)]
        for text, found in zip(texts, attack.search_pipeline.every(texts), strict=True)
    ]
    asked = [
        (it.outcome.id, one.text) for it, own in zip(trials, offered, strict=True) for one in own
    ]
    answers, ranked = iter(questions.ask(asked)), []
    for trial, own in zip(trials, offered, strict=True):
        answered = [
            (trial.goal.margin(answer), found)  # type: ignore[arg-type]
            for one, answer in zip(own, answers, strict=False)
            if (found := trial.answered(one, answer))
        ]
        answered.sort(key=lambda pair: (not pair[1].flipped, pair[0]))
        ranked.append([one for _, one in answered])
    return ranked


def _by_turns(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Take each paraphraser's next in turn, so that a small budget sees them all."""
    return list(interleave_longest(*map_reduce(candidates, lambda one: one.paraphraser).values()))


def _take_next(outcome: Outcome, ranked: list[Candidate]) -> Candidate | None:
    """Take the first that has a new pair of neighbouring words: any other would teach nothing."""
    known = _word_pairs(outcome.text).union(*(_word_pairs(it.text) for it in outcome.paraphrases))
    while ranked:
        if not known.issuperset(_word_pairs((first := ranked.pop(0)).text)):
            return first
    return None


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(["", *plain_words(text)]))
