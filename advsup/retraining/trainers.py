"""The kinds of model that can be retrained, behind one protocol."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Protocol

from safetensors.torch import load_model, save_model

from advsup.data.examples import Example
from advsup.errors import AdvsupError
from advsup.files import replacing
from advsup.neural.recipes import apply_recipe
from advsup.neural.saving import CONFIG_FILE, WEIGHTS_FILE
from advsup.progress import notify
from advsup.retraining.methods import Choice
from advsup.training import bilstm as training
from advsup.training import finetuning
from advsup.training.augmentation import Augmentation
from advsup.training.bilstm import ClassifierSettings
from advsup.training.further import Further, train_further
from advsup.victims.bilstm import BiLstmClassifier
from advsup.victims.checkpoint import Checkpoint
from advsup.victims.huggingface import TransformersClassifier
from advsup.victims.scikit import ScikitClassifier

_PROGRESS_FILE = "checkpoint.safetensors"
_NETWORKS_CHOICES = (Choice(4), Choice(4, is_varied=True), Choice(4, is_varied=True, is_tied=True))


class Trainer(Protocol):
    name: str
    # What is tried besides adding nothing, and whether it can be tried on several folds.
    choices: Sequence[Choice]
    is_cheap: bool

    def settings(self, seed: int) -> dict[str, Any]: ...

    def train(
        self, examples: Sequence[Example], extra: Augmentation, seed: int, folder: Path
    ) -> Any:
        """Give a newly trained classifier. `folder` keeps what a resumed run needs."""

    def retrain(
        self, examples: Sequence[Example], further: Further, seed: int, folder: Path
    ) -> Any:
        """Give the `tuned` method's model. A network goes on from the baseline beside `folder`."""

    def hand_back(self, classifier: Any, folder: Path, notes: dict[str, Any]) -> Any:
        """Save the model, if that takes no pickle, and give it as the user's kind of object."""


class BiLstmTrainer:
    name, is_cheap = "bilstm", False
    choices: Sequence[Choice] = _NETWORKS_CHOICES

    def __init__(self, settings: ClassifierSettings) -> None:
        self._settings = settings

    def settings(self, seed: int) -> dict[str, Any]:
        return asdict(replace(self._settings, seed=seed))

    def train(
        self, examples: Sequence[Example], extra: Augmentation, seed: int, folder: Path
    ) -> BiLstmClassifier:
        if not (folder / CONFIG_FILE).exists():
            settings, checkpoint = replace(self._settings, seed=seed), folder / _PROGRESS_FILE
            model = training.train_classifier(examples, settings, checkpoint, extra, _title(folder))
            model.save(folder, {"settings": asdict(settings)})
            checkpoint.unlink()
        return BiLstmClassifier.load(folder)

    def retrain(
        self, examples: Sequence[Example], further: Further, seed: int, folder: Path
    ) -> BiLstmClassifier:
        if not (folder / CONFIG_FILE).exists():
            settings, checkpoint = replace(self._settings, seed=seed), folder / _PROGRESS_FILE
            model = self.train(examples, Augmentation(), seed, folder.with_name(Choice().key))
            student = training.BiLstmStudent(model, settings)
            train_further(student, examples, further, checkpoint, _title(folder))
            model.save(folder, {"settings": asdict(settings)})
            checkpoint.unlink()
        return BiLstmClassifier.load(folder)

    def hand_back(self, classifier: BiLstmClassifier, folder: Path, notes: dict[str, Any]) -> Any:
        classifier.save(folder, notes)
        return classifier


class ScikitTrainer:
    """Fits clones. Nothing is kept for a resumed run, since it would be a pickle."""

    choices: Sequence[Choice] = (Choice(1), Choice(4))
    is_cheap = True

    def __init__(self, original: ScikitClassifier, recipe: str | Path | None) -> None:
        if recipe:
            raise AdvsupError("A scikit-learn pipeline has its own settings. Leave out --recipe.")
        if original.columns:
            raise AdvsupError(
                f"{original.name} reads other columns besides the text, so it cannot be retrained "
                "here. Write the augmented file with --data-only, and fit it on that."
            )
        self.original, self.name = original, original.name

    def settings(self, seed: int) -> dict[str, Any]:
        return {"seed": seed}

    def train(
        self, examples: Sequence[Example], extra: Augmentation, seed: int, folder: Path
    ) -> ScikitClassifier:
        if not folder.parent.name.startswith("fold"):  # those are many, and quick
            notify(_title(folder))
        rows = [(one.text, one.label) for one in examples]
        rows += [(text, source.label) for source, text in extra.pairs]
        texts, labels = [text for text, _ in rows], [str(label) for _, label in rows]
        return self.original.refitted(texts, labels, seed, extra.counts(examples))

    def retrain(
        self, examples: Sequence[Example], further: Further, seed: int, folder: Path
    ) -> ScikitClassifier:
        return self.train(examples, further.extra, seed, folder)

    def hand_back(self, classifier: ScikitClassifier, folder: Path, notes: dict[str, Any]) -> Any:
        return classifier.estimator


class TransformersTrainer:
    choices: Sequence[Choice] = _NETWORKS_CHOICES
    is_cheap = False

    def __init__(self, original: TransformersClassifier, recipe: str | Path | None) -> None:
        self._start, self.name = original.checkpoint, original.name
        self._has_sets = original.reads_sets
        model = self._start.model
        if hasattr(model, "peft_config") and not hasattr(model, "merge_and_unload"):
            raise AdvsupError(
                f"{self.name} has an adapter that cannot be merged into its weights, so it cannot "
                "be retrained here. Write only the augmented file with --data-only."
            )
        self._settings = apply_recipe(finetuning.FineTuningSettings(), recipe)
        if not (self._settings.epochs and self._settings.batch_size):
            raise AdvsupError(f"In {recipe}, epochs and batch_size must be above 0.")

    def settings(self, seed: int) -> dict[str, Any]:
        return asdict(replace(self._settings, seed=seed))

    def train(
        self, examples: Sequence[Example], extra: Augmentation, seed: int, folder: Path
    ) -> TransformersClassifier:
        def fit(twin: Checkpoint, checkpoint: Path) -> None:
            settings = replace(self._settings, seed=seed)
            finetuning.fine_tune(
                twin, examples, settings, checkpoint, extra, _title(folder), self._has_sets
            )

        return _trained(self._start, fit, folder)

    def retrain(
        self, examples: Sequence[Example], further: Further, seed: int, folder: Path
    ) -> TransformersClassifier:
        def fit(twin: Checkpoint, checkpoint: Path) -> None:
            settings = replace(self._settings, seed=seed)
            student = finetuning.TransformersStudent(twin, settings, self._has_sets)
            train_further(student, examples, further, checkpoint, _title(folder))

        baseline = self.train(examples, Augmentation(), seed, folder.with_name(Choice().key))
        return _trained(baseline.checkpoint, fit, folder)

    def hand_back(
        self, classifier: TransformersClassifier, folder: Path, notes: dict[str, Any]
    ) -> Any:
        pair = classifier.checkpoint.model, classifier.checkpoint.tokenizer
        pair[0].save_pretrained(folder, safe_serialization=True)
        pair[1].save_pretrained(folder)
        return pair


def _trained(
    start: Checkpoint, fit: Callable[[Checkpoint, Path], None], folder: Path
) -> TransformersClassifier:
    """Fit a copy of `start`, unless `folder` has its weights."""
    twin, weights = finetuning.trainable_copy(start), folder / WEIGHTS_FILE
    if weights.exists():
        load_model(twin.model, weights)
    else:
        fit(twin, folder / _PROGRESS_FILE)
        with replacing(weights) as scratch:
            save_model(twin.model, str(scratch))
        (folder / _PROGRESS_FILE).unlink()
    return TransformersClassifier(twin)


def _title(folder: Path) -> str:
    return f"Training {folder.parent.name}/{folder.name}"
