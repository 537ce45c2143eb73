"""An attack that is aimed at many models, and so paraphrases and checks each text only once.

That also gives every model the same candidates, even from a paraphraser that samples.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from advsup.attacks.protocol import Attack
from advsup.memory import remembered
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.protocol import Paraphraser
from advsup.syntax.template import Template
from advsup.validity.protocol import Check, Verdict

Made = list[list[Candidate]]


def repeatable(attack: Attack) -> Attack:
    paraphrasers = list(map(_RememberingParaphraser, attack.paraphrasers))
    return replace(attack, paraphrasers=paraphrasers, check=_RememberingCheck(attack.check))


class _RememberingParaphraser(Paraphraser):
    def __init__(self, inner: Paraphraser) -> None:
        self._inner, self.name, self.is_english = inner, inner.name, inner.is_english
        self.follows_templates, self.keeps_damaged = inner.follows_templates, inner.keeps_damaged
        self._memories: dict[Any, dict[str, list[Candidate]]] = defaultdict(dict)

    def paraphrase(self, texts: Sequence[str], templates: Sequence[Template]) -> Made:
        return self._recall(self._inner.paraphrase, texts, templates)

    def every_paraphrase(self, texts: Sequence[str], templates: Sequence[Template]) -> Made:
        return self._recall(self._inner.every_paraphrase, texts, templates)

    def _recall(
        self, make: Callable[..., Made], texts: Sequence[str], templates: Sequence[Template]
    ) -> Made:
        return remembered(self._memories[make, *templates], texts, lambda new: make(new, templates))


class _RememberingCheck:
    def __init__(self, inner: Check) -> None:
        self._inner, self.name = inner, inner.name
        self._memory: dict[tuple[str, str], Verdict] = {}

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        return remembered(self._memory, pairs, self._inner.check)
