"""Choosing the trainer for a user's model, and the labels that it is trained in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from advsup.attacks.questions import settle
from advsup.data.examples import Example, Split
from advsup.data.labels import label_name, labels_in, set_name
from advsup.retraining.methods import Choice
from advsup.retraining.settings import AugmentSettings
from advsup.retraining.varying import Variations
from advsup.text.sentences import why_unusable
from advsup.training.augmentation import Augmentation
from advsup.victims.huggingface import TransformersClassifier
from advsup.victims.loading import load_classifier
from advsup.victims.protocol import Classifier
from advsup.victims.querying import Victim
from advsup.victims.scikit import ScikitClassifier
from advsup.victims.set_victim import SetVictim

if TYPE_CHECKING:
    from advsup.retraining.trainers import Trainer

# The paraphrases of each row, the best first.
Paraphrased = Mapping[Example, Sequence[str]]


@dataclass(frozen=True)
class ChosenTrainer:
    """A model keeps its labels in retraining: `own_labels` gives one for each of the data's."""

    trainer: "Trainer"
    own_labels: Mapping[str, str]
    warnings: Sequence[str] = ()
    has_sets: bool = False
    variations: Variations | None = None

    @classmethod
    def create(
        cls,
        original: Classifier | None,
        training: Split,
        settings: AugmentSettings,
        sized_for: Sequence[Example] | None,
    ) -> "ChosenTrainer":
        """Without an `original`, it trains a BiLSTM with defaults `sized_for` those examples."""
        from advsup.retraining import trainers
        from advsup.training.bilstm import choose_settings

        trainer: Trainer
        recipe = settings.recipe
        if isinstance(original, ScikitClassifier):
            trainer = trainers.ScikitTrainer(original, recipe)
        elif isinstance(original, TransformersClassifier):
            trainer = trainers.TransformersTrainer(original, recipe)
        else:
            trainer = trainers.BiLstmTrainer(choose_settings(recipe, sized_for))
        if original and settings.multi_label:
            if not original.labels:  # not fitted yet, so its columns are ours to number
                numbers = {label: str(at) for at, label in enumerate(training.class_names)}
                return cls(trainer, numbers, has_sets=True)
            sets = SetVictim(original, training.class_names, settings.label_pairs)
            settle(sets, training.examples, training, lambda one: why_unusable(one.text))
            return cls(trainer, sets.own_labels(), has_sets=True)
        if isinstance(original, ScikitClassifier | TransformersClassifier) and original.labels:
            victim = Victim.for_split(original, training, settings.label_pairs)
            settle(victim, training.examples, training, lambda one: why_unusable(one.text))
            return cls(trainer, victim.own_labels(), victim.warnings((), {}))
        return cls(trainer, {label: label for label in training.labels})

    @property
    def choices(self) -> list[Choice]:
        """Give what can be tried with these paraphrasers, besides adding nothing."""
        possible = (
            one if self.variations else replace(one, is_varied=False)
            for one in self.trainer.choices
        )
        return list(dict.fromkeys(possible))

    def train(
        self, choice: Choice, rows: Sequence[Example], added: Paraphrased, seed: int, folder: Path
    ) -> Classifier:
        """Train as `choice` says. The models of all the choices share `folder`."""
        from advsup.training.further import Further

        examples, folder = list(map(self.relabelled, rows)), folder / choice.key
        if not choice.amount:
            return self.trainer.train(examples, Augmentation(), seed, folder)
        pairs = [
            (self.relabelled(row), row.text if choice.repeats_only else text)
            for row, texts in added.items()
            for text in texts[: choice.amount]
        ]
        extra = Augmentation(pairs, shares=choice.amount + 1)
        further = Further(extra, choice.is_tied, self.variations if choice.is_varied else None)
        return self.trainer.retrain(examples, further, seed, folder)

    def relabelled(self, example: Example) -> Example:
        if self.has_sets:
            own = map(self.own_labels.__getitem__, labels_in(str(example.label)))
            return replace(example, label=set_name(own))
        return replace(example, label=self.own_labels[str(example.label)])

    def victim(self, classifier: Classifier) -> Victim:
        if self.has_sets:
            own = {ours: label_name(theirs) for ours, theirs in self.own_labels.items()}
            return SetVictim(load_classifier(classifier, multi_label=True), list(own), own)
        return Victim(classifier, self.own_labels, self.own_labels)


def can_train(classifier: Classifier) -> bool:
    from advsup.victims.bilstm import BiLstmClassifier

    if isinstance(classifier, ScikitClassifier):
        return classifier.can_refit
    return isinstance(classifier, BiLstmClassifier | TransformersClassifier)
