"""What every attack does with a chunk of examples. An attack only chooses the candidates."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from advsup.attacks.confirming import confirm_flips
from advsup.attacks.noise import try_noise
from advsup.attacks.questions import Questions
from advsup.attacks.settings import AttackSettings
from advsup.attacks.trial import Trial, classify
from advsup.data.examples import Example
from advsup.data.limits import LONGEST_TEXT
from advsup.paraphrase.pipeline import Pipeline
from advsup.paraphrase.protocol import Paraphraser
from advsup.paraphrase.saved_failures import SavedFailures
from advsup.runs.records import Outcome
from advsup.syntax.template import Template
from advsup.validity.protocol import Check
from advsup.victims.querying import Victim


@dataclass(frozen=True)
class Attack(ABC):
    """It knows no data set and no victim, so one can be aimed at many."""

    settings: AttackSettings
    paraphrasers: Sequence[Paraphraser]
    check: Check
    # The data's templates, the most frequent first.
    templates: Sequence[Template]
    # Whether the data has labels, so that a row without one is skipped.
    needs_labels: bool

    rows_at_once: ClassVar[int] = 256

    def run(self, examples: Sequence[Example], victim: Victim) -> list[Outcome]:
        """An example's outcome does not depend on the others in its chunk."""
        questions = Questions(victim, examples)
        outcomes, trials = classify(examples, questions, self.why_skipped, self.settings.marks)
        self.try_candidates(trials, questions)
        confirm_flips(trials, questions)
        if self.settings.noises:
            try_noise(trials, questions, self.settings)
        for trial in trials:
            trial.outcome.conclude()
        return outcomes

    @abstractmethod
    def try_candidates(self, trials: Sequence[Trial], questions: Questions) -> None:
        """Ask about paraphrases, check the flips, and put the candidates in each outcome."""

    @property
    def pipeline(self) -> Pipeline:
        """The paraphrasers with the top-k templates and the BLEU filter."""
        templates = self.templates[: self.settings.templates_tried]
        return Pipeline(
            self.paraphrasers, templates, self.settings.least_bleu, self.settings.kept_terms
        )

    @property
    def search_pipeline(self) -> Pipeline:
        """The paraphrasers with every template."""
        return replace(self.pipeline, templates=self.templates)

    @property
    def template_names(self) -> list[str]:
        """The top-k templates, as a report lists them, if any paraphraser follows them."""
        follows = any(one.follows_templates for one in self.paraphrasers)
        return list(map(str, self.pipeline.templates)) if follows else []

    def why_skipped(self, example: Example) -> str | None:
        replays = (one for one in self.paraphrasers if isinstance(one, SavedFailures))
        if any(one.saved_for(example.text) for one in replays):
            return None  # every saved failure is tried
        if self.needs_labels and not example.label:
            return "the row has no label (it is empty, NA or -1)"
        if (length := len(example.text)) > LONGEST_TEXT:
            return f"a text of {length:,} characters is over the limit of {LONGEST_TEXT:,}"
        return self.pipeline.why_unusable(example.text)
