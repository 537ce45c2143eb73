"""Which trainer a user's model gets, and in which labels it learns."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from advsup.access import Access
from advsup.attacks.questions import settle
from advsup.data.examples import Example, Split
from advsup.errors import AdvsupError
from advsup.files import Output
from advsup.retraining.settings import AugmentSettings
from advsup.text.sentences import why_unusable
from advsup.user_code.files import PICKLE_SUFFIXES
from advsup.victims.huggingface import TransformersClassifier
from advsup.victims.protocol import Classifier
from advsup.victims.querying import Victim
from advsup.victims.scikit import ScikitClassifier

if TYPE_CHECKING:
    from advsup.retraining.trainers import Trainer


@dataclass(frozen=True)
class Learner:
    """A retrained model keeps its own labels: `own_labels` gives one for each of the data's."""

    trainer: "Trainer"
    own_labels: Mapping[str, str]
    warnings: Sequence[str] = ()

    @classmethod
    def create(
        cls,
        original: Classifier | None,
        training: Split,
        settings: AugmentSettings,
        sized_for: Sequence[Example] | None,
    ) -> "Learner":
        """No `original` is a new BiLSTM, whose default settings are `sized_for` those examples."""
        from advsup.retraining import trainers
        from advsup.training.bilstm import choose_settings

        trainer: Trainer
        recipe = settings.recipe
        if isinstance(original, ScikitClassifier):
            trainer = trainers.ScikitTrainer(original, recipe)
        elif isinstance(original, TransformersClassifier):
            trainer = trainers.TransformersTrainer(original, recipe)
        else:
            trainer = trainers.BiLstmTrainer("bilstm", choose_settings(recipe, sized_for))
        if original and trainer.labels:
            victim = Victim.for_split(original, training, settings.label_pairs)
            settle(victim, training.examples, training, lambda one: why_unusable(one.text))
            return cls(trainer, victim.own_labels(), victim.warnings((), {}))
        return cls(trainer, {label: label for label in training.labels})

    def relabelled(self, example: Example) -> Example:
        return replace(example, label=self.own_labels[str(example.label)])

    def victim(self, classifier: Classifier) -> Victim:
        return Victim(classifier, self.own_labels, self.own_labels)


def can_train(classifier: Classifier) -> bool:
    from advsup.victims.bilstm import BiLstmClassifier

    if isinstance(classifier, ScikitClassifier):
        return classifier.can_refit
    return isinstance(classifier, BiLstmClassifier | TransformersClassifier)


def export_output(original: Classifier | None, path: str | Path) -> Output:
    """The file for `--save-model`. Refuses now what could only fail after the training."""
    if not isinstance(original, ScikitClassifier) or not original.can_refit:
        raise AdvsupError(
            "--save-model is for a scikit-learn pipeline that is retrained. Leave it out: "
            "any other retrained model is saved in the run folder."
        )
    if Path(path).suffix not in PICKLE_SUFFIXES:
        raise AdvsupError(f"Give --save-model a file name ending in {', '.join(PICKLE_SUFFIXES)}.")
    try:
        pickle.dumps(original.estimator)
    except Exception as error:  # pickle raises whatever the object does
        raise AdvsupError(
            f"The model cannot be pickled ({error}). Leave out --save-model, and take run.model "
            "from advsup.augment in Python, or fit your pipeline on the augmented file."
        ) from error
    return Output(Path(path), "--save-model")


def export(estimator: Any, output: Output, access: Access) -> Path:
    """Save a plain pickle, which joblib reads too. Its vocabulary is as private as the data."""

    def dump(path: Path) -> None:
        with path.open("wb") as file:
            pickle.dump(estimator, file)

    return output.write(dump, access)
