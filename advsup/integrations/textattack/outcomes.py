"""A TextAttack attack's results, as the outcomes of an advsup run."""

from collections.abc import Sequence

from textattack import Attack
from textattack.shared.utils import set_seed

from advsup.attacks.protocol import Checking, check_flips, classify, conclude, record_answers
from advsup.attacks.questions import Questions
from advsup.data.examples import Example
from advsup.paraphrase.bleu import Paraphrase, sentence_bleu
from advsup.runs.records import Outcome
from advsup.victims.querying import Victim


def attack_with(
    attack: Attack,
    name: str,
    examples: Sequence[Example],
    victim: Victim,
    check: Checking,
    seed: int,
) -> list[Outcome]:
    """Each example keeps the text on which the attack ended. `attack` must be aimed at `victim`."""
    outcomes = classify(examples, victim)
    model = attack.goal_function.model
    correct = [outcome for outcome in outcomes if outcome.is_correct]
    for outcome in correct:
        set_seed(seed)
        attack.clear_cache()
        result = attack.attack(outcome.text, int(model([outcome.text])[0].argmax()))
        outcome.queries = attack.goal_function.num_queries - 1
        if (text := result.perturbed_text()) != outcome.text:
            final = Paraphrase(text, None, name, sentence_bleu(outcome.text, text))
            record_answers(outcome, [final], victim.answers([text]))
    check_flips(correct, check)
    conclude(correct, Questions(victim, examples))
    return outcomes
