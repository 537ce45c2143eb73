"""Asking the model about noisy spellings. Their flips are kept apart from the paraphrases'."""

from collections.abc import Sequence
from dataclasses import replace

from advsup.attacks.questions import Questions
from advsup.attacks.settings import AttackSettings
from advsup.attacks.trial import Trial
from advsup.paraphrase.noise import noisy
from advsup.victims.querying import Fault


def try_noise(trials: Sequence[Trial], questions: Questions, settings: AttackSettings) -> None:
    """A flip must hold when it is asked again alone. A text with an error is left out."""
    made = [
        (trial, one)
        for trial in trials
        for one in noisy(trial.outcome.text, settings.noises, settings.seed)
        if settings.kept_terms.are_kept(trial.outcome.text, one.text)
    ]
    answers = questions.ask([(trial.outcome.id, one.text) for trial, one in made])
    for (trial, candidate), answer in zip(made, answers, strict=True):
        if not isinstance(answer, Fault) and trial.goal.is_flip(answer):
            answer = questions.ask_again((trial.outcome.id, candidate.text))
        if not isinstance(answer, Fault):
            found = replace(candidate, prediction=answer.label, flipped=trial.goal.is_flip(answer))
            trial.outcome.noise = [*(trial.outcome.noise or ()), found]
