"""The ways to retrain a model on paraphrases."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from advsup.data.examples import Example
from advsup.errors import AdvsupError
from advsup.victims.protocol import Classifier

if TYPE_CHECKING:
    from advsup.victims.bilstm import BiLstmClassifier
    from advsup.victims.training import Augmentation, ClassifierSettings

Pair = tuple[Example, str]
_HARDEST_SHARE = 0.2


@dataclass(frozen=True)
class Method:
    verified_only: bool = False
    original_weight: float = 1.0
    consistency: float = 0.0
    rounds: int = 1


# `plain` is the paper's protocol. docs/retraining.md compares them.
METHODS = {
    "plain": Method(),
    "verified": Method(True),
    "weighted": Method(True, original_weight=2.0),
    "consistent": Method(True, original_weight=2.0, consistency=1.0),
    "rounds": Method(True, original_weight=2.0, consistency=1.0, rounds=2),
}
DEFAULT_METHOD = "consistent"


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise AdvsupError(f"Unknown --method {name!r}. Choose one of: {', '.join(METHODS)}.")
    return METHODS[name]


def retrain(
    examples: Sequence[Example],
    pairs: Sequence[Pair],
    method: Method,
    settings: "ClassifierSettings",
    folder: Path,
) -> "BiLstmClassifier":
    """Train from nothing on the examples and their paraphrases.

    Each further round attacks the last model with all the pairs, repeats those that moved it
    most, and trains again.
    """
    from advsup.victims.training import Augmentation

    repeated: list[Pair] = []
    for number in range(1, method.rounds + 1):
        augmentation = Augmentation([*pairs, *repeated], method.original_weight, method.consistency)
        model = trained_model(examples, settings, folder / f"round-{number}", augmentation)
        if number < method.rounds:
            repeated += hardest_pairs(model, pairs)
    return model


def trained_model(
    examples: Sequence[Example],
    settings: "ClassifierSettings",
    folder: Path,
    augmentation: "Augmentation | None" = None,
) -> "BiLstmClassifier":
    """The model in `folder`, trained first if it is not there."""
    from advsup.neural.saving import CONFIG_FILE
    from advsup.victims.bilstm import BiLstmClassifier
    from advsup.victims.training import train_classifier

    if not (folder / CONFIG_FILE).exists():
        checkpoint = folder / "checkpoint.safetensors"
        title = f"Training {folder.parent.name}/{folder.name}"
        model = train_classifier(examples, settings, checkpoint, augmentation, title)
        model.save(folder, {"settings": asdict(settings)})
        checkpoint.unlink()
    return BiLstmClassifier.load(folder)


def hardest_pairs(model: Classifier, pairs: Sequence[Pair]) -> list[Pair]:
    """The fifth of the pairs in which the right label loses the most probability."""
    before = model.predict([source.text for source, _ in pairs])
    after = model.predict([text for _, text in pairs])
    losses = [
        (old.scores or {})[source.label or ""] - (new.scores or {})[source.label or ""]
        for (source, _), old, new in zip(pairs, before, after, strict=True)
    ]
    ranked = sorted(range(len(pairs)), key=losses.__getitem__, reverse=True)
    return [pairs[at] for at in ranked[: round(_HARDEST_SHARE * len(pairs))]]
