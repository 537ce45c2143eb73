"""Rewording training rows afresh at every step, with the phrase table's surest entries."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from advsup.attacks.protocol import Attack
from advsup.attacks.settings import AttackSettings
from advsup.english.edits import Edit, apply_edits, compatible
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.phrases import LEAST_CONFIDENCE, PhraseParaphraser
from advsup.paraphrase.steps import aligned_step
from advsup.runs.marks import NOT_REAL
from advsup.text.protected import damage
from advsup.training.partition import word_bag

# The share of the drawn rows that are reworded, and the chance of each edit after a row's first.
_ROWS_VARIED, _EDITS_MADE = 0.7, 0.6


@dataclass(frozen=True)
class Variations:
    """The check is too slow for so many, so these are used only if held-out rows gain by them.

    `unseen` holds the word bags of the texts that a model is measured on.
    """

    table: PhraseParaphraser
    settings: AttackSettings
    unseen: frozenset[str]

    @classmethod
    def of(cls, attack: Attack, unseen: frozenset[str]) -> "Variations | None":
        tables = (one for one in attack.paraphrasers if isinstance(one, PhraseParaphraser))
        return next((cls(one, attack.settings, unseen) for one in tables), None)

    def __call__(self, texts: Sequence[str], rng: random.Random) -> list[str]:
        chosen = [text for text in texts if rng.random() < _ROWS_VARIED]
        made = {
            text: apply_edits(text, _drawn(edits, rng))
            for text, edits in zip(chosen, self.table.edits(chosen), strict=True)
        }
        allowed = {old: new for old, new in made.items() if new != old and self._allows(old, new)}
        return [allowed.get(text, text) for text in texts]

    def _allows(self, source: str, text: str) -> bool:
        if damage(source, text) or not self.settings.kept_terms.are_kept(source, text):
            return False
        if (marks := self.settings.marks).rows:
            candidate = Candidate.of(text, [aligned_step(self.table.kind, source, text)])
            if marks.verdict(source, candidate) == NOT_REAL:
                return False
        return word_bag(text) not in self.unseen


def _drawn(edits: dict[Edit, float], rng: random.Random) -> list[Edit]:
    sure = [edit for edit, confidence in edits.items() if confidence >= LEAST_CONFIDENCE]
    apart: list[Edit] = []
    for edit in rng.sample(sure, len(sure)):
        if all(compatible(edit, other) for other in apart):
            apart.append(edit)
    return apart[:1] + [edit for edit in apart[1:] if rng.random() < _EDITS_MADE]
