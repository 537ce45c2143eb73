"""How near a model came to a wrong answer."""

import math

from advsup.victims.querying import Answer

_LEAST_PROBABILITY = 1e-30
_WIDEST_MARGIN = 1e6
# A model's last digits vary with the batch, and must not steer the search.
_DIGITS = 3


def margin(answer: Answer, right: str | None) -> float:
    """The right label's lead in logits, or 0 from a model that gives no scores.

    Scores may be probabilities or logits, of every label or only of the best.
    """
    scores = dict(answer.scores or {})
    if not scores:
        return 0.0
    are_probabilities = all(0 <= score <= 1 for score in scores.values())
    rest = 1 - sum(scores.values()) if are_probabilities else 0.0
    ours = scores.pop(str(right), rest)
    rival = max(scores.values(), default=rest)
    if are_probabilities:
        ours, rival = (math.log(max(one, _LEAST_PROBABILITY)) for one in (ours, rival))
    lead = 0.0 if math.isnan(ours - rival) else ours - rival
    return round(max(-_WIDEST_MARGIN, min(lead, _WIDEST_MARGIN)), _DIGITS)
