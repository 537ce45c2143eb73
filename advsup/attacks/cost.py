"""The most that an attack can ask of a model whose answers are paid for."""

from advsup.attacks.confirming import FURTHER_TRIES_ONCE_IT_WAVERS
from advsup.attacks.data import AttackData
from advsup.attacks.protocol import Attack
from advsup.paraphrase.chat import ChatParaphraser
from advsup.paraphrase.lexical import LexicalParaphraser
from advsup.paraphrase.protocol import BEST_FEW
from advsup.paraphrase.swaps import SwapParaphraser

_MOST_NOISY_TEXTS = 12
_BOUNDED = (ChatParaphraser, LexicalParaphraser, SwapParaphraser)


def most_queries(attack: Attack, data: AttackData, for_causes: tuple[int, int]) -> str:
    """`for_causes` are the further queries for each failure, and those for each text."""
    settings, texts = attack.settings, len(data.examples)
    offers = [
        settings.templates_tried if one.follows_templates else BEST_FEW * isinstance(one, _BOUNDED)
        for one in attack.paraphrasers
    ]
    tried = settings.budget or sum(offers)
    failures = 1 if settings.budget else tried
    again = (1 + FURTHER_TRIES_ONCE_IT_WAVERS) * (1 + failures) + failures * for_causes[0]
    each = 1 + tried + again + for_causes[1] + _MOST_NOISY_TEXTS * bool(settings.noises)
    test = None if settings.limit else data.read_if_sound("test")
    on_test = len(test.examples) if test and test is not data.split else 0
    sentence = (
        f"At most {texts * each + on_test:,} queries: each of {texts:,} texts, up to {tried} "
        f"paraphrases of it, and up to {each - 1 - tried} more to confirm and explain failures"
        + f", and {on_test:,} for the accuracy on the test split"
        * bool(on_test)
    )
    is_open = not settings.budget and not all(offers)
    return sentence + ". Each paraphrase from a file or function comes on top" * is_open + "."
