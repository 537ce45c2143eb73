"""The parts of an attack that work on texts. They know no data set and no victim."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from advsup.attacks.protocol import attack_examples, why_skipped
from advsup.attacks.replay import Replay
from advsup.attacks.search.attack import Search
from advsup.attacks.search.moves import Mover
from advsup.data.examples import Example
from advsup.isolation import isolating
from advsup.paraphrase.bleu import Paraphrase
from advsup.paraphrase.pipeline import Pipeline
from advsup.paraphrase.protocol import Paraphraser
from advsup.runs.records import Outcome
from advsup.syntax.template import Template
from advsup.validity.check import ValidityCheck, Verdict
from advsup.victims.querying import Victim


@dataclass(frozen=True)
class Tactics:
    """All that another process needs to build the same attacker."""

    paraphraser: str | Path
    parser: str | Path
    ranked_templates: Sequence[Template]
    top_k: int
    threshold: float
    budget: int | None
    seed: int
    is_labelled: bool


@dataclass(frozen=True)
class Attacker:
    tactics: Tactics
    paraphrasers: Sequence[Paraphraser]

    @cached_property
    def pipeline(self) -> Pipeline:
        templates = self.tactics.ranked_templates[: self.tactics.top_k]
        return Pipeline(self.paraphrasers, templates, self.tactics.threshold)

    @cached_property
    def check(self) -> ValidityCheck:
        return ValidityCheck()

    @cached_property
    def search(self) -> Search | None:
        tactics = self.tactics
        if tactics.budget is None:
            return None
        mover = Mover(self.paraphrasers, tactics.ranked_templates)
        return Search(mover, tactics.budget, tactics.threshold, tactics.seed)

    @cached_property
    def _replay(self) -> Replay:
        return Replay.among(self.paraphrasers)

    def attack(self, examples: Sequence[Example], victim: Victim) -> list[Outcome]:
        """A fault of ours on one text is that example's error."""

        def work(some: Sequence[Example]) -> list[Outcome]:
            if self.search:
                return self.search.attack(some, victim, self.verify, self.why_skipped)
            return attack_examples(some, victim, self.paraphrase, self.verify, self.why_skipped)

        def error(example: Example, cause: str) -> Outcome:
            return Outcome(example.id, example.text, example.label, None, "error", reason=cause)

        return isolating(work, examples, error)

    def why_skipped(self, example: Example) -> str | None:
        if self._replay.saved_for(example.text):
            return None
        return why_skipped(example, self.tactics.is_labelled, self.pipeline.why_unusable)

    def paraphrase(self, texts: Sequence[str]) -> list[list[Paraphrase]]:
        return self._replay.paraphrase(self.pipeline, texts)

    def verify(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        return self._replay.check(self.check, pairs)
