"""A user's function as the check."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

from advsup.user_code.functions import UserFunction
from advsup.validity.protocol import Verdict

_LEAST_SCORE = 0.5
_WANTED = "True, False or a score from 0 to 1 for each (source, candidate)"


class FunctionCheck:
    """Wraps a function from a list of (source, candidate) to booleans, scores or verdicts."""

    def __init__(self, function: UserFunction) -> None:
        self._function, self.name = function, function.name

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        return list(map(self._verdict, self._function(pairs, _WANTED)))

    def _verdict(self, answer: Any) -> Verdict:
        if getattr(answer, "ndim", None) == 0:  # one element of an array or a tensor
            answer = answer.item()
        reason = f"the check {self.name.partition('@')[0]} did not accept it"
        if isinstance(answer, Verdict):
            accepted, reason = bool(answer.accepted), answer.reason or reason
            score = self._score(accepted if answer.score is None else answer.score)
            return Verdict(accepted, answer.reason if accepted else reason, score)
        if (score := self._score(answer)) >= _LEAST_SCORE:
            return Verdict(True, None, score)
        return Verdict(False, reason if answer is False else f"{reason} (score {score:.3g})", score)

    def _score(self, answer: Any) -> float:
        if not isinstance(answer, Real):
            kind = "None" if answer is None else f"a {type(answer).__name__}"
            raise self._function.refusal(f"{kind} for one pair", _WANTED)
        if not 0 <= float(answer) <= 1:
            raise self._function.refusal(f"{answer} for one pair", _WANTED)
        return float(answer)
