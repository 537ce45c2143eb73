"""The paper's attack on a batch of examples."""

from collections.abc import Callable, Sequence

from advsup.data.examples import Example
from advsup.data.limits import LONGEST_TEXT
from advsup.paraphrase.bleu import Paraphrase
from advsup.paraphrase.kinds import kind_of
from advsup.runs.records import Attempt, Outcome
from advsup.text.sentences import why_unusable
from advsup.validity.check import Verdict
from advsup.victims.querying import Fault, Victim

Paraphrasing = Callable[[Sequence[str]], list[list[Paraphrase]]]
Checking = Callable[[Sequence[tuple[str, str]]], list[Verdict]]
_NO_LABEL = "the row has no label (it is empty, NA or -1)"


def attack_examples(
    examples: Sequence[Example], victim: Victim, paraphrase: Paraphrasing, check: Checking
) -> list[Outcome]:
    """Ask about the sources, paraphrase those that it gets right, ask again, check the flips."""
    outcomes = classify(examples, victim)
    correct = [outcome for outcome in outcomes if outcome.is_correct]
    made = paraphrase([outcome.text for outcome in correct])
    answers = iter(victim.ask([one.text for group in made for one in group]))
    for outcome, group in zip(correct, made, strict=True):
        record_answers(outcome, group, [next(answers) for _ in group])
    check_flips(correct, check)
    return outcomes


def check_flips(outcomes: Sequence[Outcome], check: Checking) -> None:
    flips = [(outcome, flip) for outcome in outcomes for flip in outcome.flips]
    verdicts = check([(outcome.text, flip.text) for outcome, flip in flips])
    for (_, flip), verdict in zip(flips, verdicts, strict=True):
        flip.verified, flip.reason = verdict.accepted, verdict.reason


def classify(examples: Sequence[Example], victim: Victim) -> list[Outcome]:
    """Each example as it stands before any paraphrase is tried."""
    outcomes = [Outcome(one.id, one.text, one.label, None, "skipped") for one in examples]
    for outcome in outcomes:
        # In data with no labels at all, the model's answer to the source stands for the label.
        lacks_label = victim.labels and not outcome.label
        outcome.reason = _NO_LABEL if lacks_label else _why_skipped(outcome.text)
    usable = [outcome for outcome in outcomes if not outcome.reason]
    for outcome, answer in zip(usable, victim.ask([one.text for one in usable]), strict=True):
        if isinstance(answer, Fault):
            outcome.status, outcome.reason = "error", answer.cause
        else:
            outcome.prediction = answer
            outcome.status = "no_paraphrase" if answer == outcome.expected else "misclassified"
    return outcomes


def _why_skipped(text: str) -> str | None:
    if len(text) > LONGEST_TEXT:
        return f"a text of {len(text):,} characters is over the limit of {LONGEST_TEXT:,}"
    return why_unusable(text)


def record_fault(outcome: Outcome, fault: Fault, paraphrase: str) -> None:
    outcome.status, outcome.paraphrases = "error", []
    outcome.reason = f"{fault.cause}, on the paraphrase {paraphrase[:200]!r}"


def record_answers(
    outcome: Outcome, paraphrases: Sequence[Paraphrase], answers: Sequence[str | Fault]
) -> None:
    for paraphrase, answer in zip(paraphrases, answers, strict=True):
        if isinstance(answer, Fault):
            record_fault(outcome, answer, paraphrase.text)
            return
        template = str(paraphrase.template) if paraphrase.template else None
        attempt = Attempt(
            paraphrase.text, template, paraphrase.bleu, answer, paraphraser=paraphrase.paraphraser
        )
        attempt.kind = kind_of(outcome.text, paraphrase.text)
        outcome.paraphrases.append(attempt)
        outcome.status = "failed" if outcome.flips else "survived"
