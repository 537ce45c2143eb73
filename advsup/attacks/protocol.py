"""The paper's attack on a batch of examples."""

from collections.abc import Callable, Sequence

from advsup.attacks.confirming import confirm_flips
from advsup.attacks.questions import Questions, Skipping
from advsup.data.examples import Example
from advsup.data.limits import LONGEST_TEXT
from advsup.paraphrase.bleu import Paraphrase
from advsup.paraphrase.kinds import kind_of
from advsup.runs.records import Attempt, Outcome
from advsup.text.sentences import why_unusable
from advsup.validity.check import Verdict
from advsup.victims.querying import Answer, Fault, Victim

Paraphrasing = Callable[[Sequence[str]], list[list[Paraphrase]]]
Checking = Callable[[Sequence[tuple[str, str]]], list[Verdict]]
_NO_LABEL = "the row has no label (it is empty, NA or -1)"


def attack_examples(
    examples: Sequence[Example],
    victim: Victim,
    paraphrase: Paraphrasing,
    check: Checking,
    skip: Skipping | None = None,
) -> list[Outcome]:
    """Ask about the sources, paraphrase those that it gets right, ask again, check the flips."""
    questions = Questions(victim, examples)
    outcomes = classify(examples, victim, skip, questions)
    correct = [outcome for outcome in outcomes if outcome.is_correct]
    made = list(zip(correct, paraphrase([outcome.text for outcome in correct]), strict=True))
    answers = iter(questions.ask([(it.id, one.text) for it, group in made for one in group]))
    for outcome, group in made:
        record_answers(outcome, group, [next(answers) for _ in group])
    check_flips(correct, check)
    conclude(correct, questions)
    return outcomes


def check_flips(outcomes: Sequence[Outcome], check: Checking) -> None:
    flips = [(outcome, flip) for outcome in outcomes for flip in outcome.flips]
    verdicts = check([(outcome.text, flip.text) for outcome, flip in flips])
    for (_, flip), verdict in zip(flips, verdicts, strict=True):
        flip.verified, flip.reason = verdict.accepted, verdict.reason


def conclude(attacked: Sequence[Outcome], questions: Questions) -> None:
    """Confirm the flips and set each status. An error cannot undo a verified failure."""
    confirm_flips(attacked, questions)
    for outcome in attacked:
        if outcome.reason and not outcome.verified_flips:
            outcome.status, outcome.paraphrases = "error", []
        elif outcome.paraphrases:
            outcome.status = "failed" if outcome.flips else "survived"


def classify(
    examples: Sequence[Example],
    victim: Victim,
    skip: Skipping | None = None,
    questions: Questions | None = None,
) -> list[Outcome]:
    """Each example as it stands before any paraphrase is tried."""
    outcomes = [Outcome(one.id, one.text, one.label, None, "skipped") for one in examples]
    for example, outcome in zip(examples, outcomes, strict=True):
        outcome.reason = skip(example) if skip else why_skipped(example, bool(victim.labels))
    usable = [outcome for outcome in outcomes if not outcome.reason]
    answers = (questions or Questions(victim, examples)).ask([(it.id, it.text) for it in usable])
    for outcome, answer in zip(usable, answers, strict=True):
        if isinstance(answer, Fault):
            outcome.status, outcome.reason = "error", answer.cause
        else:
            outcome.prediction = answer.label
            is_right = answer.label == outcome.expected
            outcome.status = "no_paraphrase" if is_right else "misclassified"
    return outcomes


def why_skipped(
    example: Example, needs_label: bool, why_not: Callable[[str], str | None] = why_unusable
) -> str | None:
    """In data with no labels at all, the model's answer to the source stands for the label."""
    if needs_label and not example.label:
        return _NO_LABEL
    if len(example.text) > LONGEST_TEXT:
        return f"a text of {len(example.text):,} characters is over the limit of {LONGEST_TEXT:,}"
    return why_not(example.text)


def record_fault(outcome: Outcome, fault: Fault, paraphrase: str) -> None:
    outcome.reason = outcome.reason or f"{fault.cause}, on the paraphrase {paraphrase[:200]!r}"


def record_answers(
    outcome: Outcome, paraphrases: Sequence[Paraphrase], answers: Sequence[Answer | Fault]
) -> None:
    for paraphrase, answer in zip(paraphrases, answers, strict=True):
        if isinstance(answer, Fault):
            record_fault(outcome, answer, paraphrase.text)
            continue
        template = str(paraphrase.template) if paraphrase.template else None
        attempt = Attempt(paraphrase.text, template, paraphrase.bleu, answer.label)
        attempt.paraphraser = paraphrase.paraphraser
        attempt.kind = kind_of(outcome.text, paraphrase.text)
        outcome.paraphrases.append(attempt)
