"""Asking again, so that a model that wavers, or that has changed, is not taken at its word."""

from collections.abc import Iterable, Sequence

from advsup.attacks.questions import Questions, rows_at_once
from advsup.attacks.trial import Trial
from advsup.data.examples import Example, sample_positions
from advsup.errors import AdvsupError
from advsup.runs.lines import LineFile
from advsup.runs.records import Outcome
from advsup.victims.querying import Answer, Fault, Victim

FURTHER_TRIES_ONCE_IT_WAVERS = 5
_ROWS_ASKED_ON_RESUMING = 64
# How the reason ends when it was the model, and not the check, that left a flip unverified.
ASKED_AGAIN = "when it was asked again"


class ModelChanged(AdvsupError):
    """The model no longer gives the answers that a run saved."""


def confirm_flips(trials: Sequence[Trial], questions: Questions) -> None:
    """A flip stays verified only if it holds when it and its source are each asked alone."""
    for _ in range(1 + FURTHER_TRIES_ONCE_IT_WAVERS):
        for trial in trials:
            _confirm(trial, questions)
        if not any(trial.outcome.unsteady for trial in trials):
            return


def _confirm(trial: Trial, questions: Questions) -> None:
    outcome = trial.outcome
    if not outcome.verified_flips:
        return
    of_source = questions.ask_again((outcome.id, outcome.text))
    for flip in outcome.verified_flips:
        of_flip = questions.ask_again((outcome.id, flip.text))
        if isinstance(of_source, Fault) or isinstance(of_flip, Fault):
            cause = next(one.cause for one in (of_source, of_flip) if isinstance(one, Fault))
            flip.verified, flip.reason = False, f"the model gave an error {ASKED_AGAIN}"
            outcome.reason = f"{cause}, when a flip was asked again"
        elif trial.goal.is_flip(of_source) or not trial.goal.is_flip(of_flip):
            flip.verified, flip.reason = False, f"the model gave another answer {ASKED_AGAIN}"
            outcome.unsteady = True


def require_same_model(
    outcomes: LineFile[Outcome], examples: Iterable[Example], victim: Victim, done: int
) -> None:
    """Refuse to resume if the model now answers a sample of the `done` rows in another way.

    A model's name does not show what its function loads, or what its service runs. The first
    verified flips are asked too, since they lie nearest to the model's boundary.
    """
    room = rows_at_once(victim, _ROWS_ASKED_ON_RESUMING)
    drawn = set(sample_positions(done, room, seed=0))
    asked: list[Example] = []
    saved: dict[tuple[int, str], str | None] = {}
    for at, (outcome, example) in enumerate(zip(outcomes, examples, strict=False)):
        flips = outcome.verified_flips[:1] if room else []
        if outcome.is_scored and not outcome.unsteady and (at in drawn or flips):
            asked.append(example)
            saved[outcome.id, outcome.text] = outcome.prediction
            saved |= {(outcome.id, flip.text): flip.prediction for flip in flips}
            room -= len(flips)
    questions = Questions(victim, asked)
    for (question, before), now in zip(saved.items(), questions.ask(list(saved)), strict=True):
        # A close call may go the other way in another batch.
        if _differs(now, before) and _differs(questions.ask_again(question), before):
            raise ModelChanged(
                f"Cannot resume: the model's answers to the saved rows of {outcomes.path} have "
                f"changed, as at id {question[0]}. Restore the model, or choose another --out."
            )


def _differs(answer: Answer | Fault, label: str | None) -> bool:
    return isinstance(answer, Answer) and answer.label != label
