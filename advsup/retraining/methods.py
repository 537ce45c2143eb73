"""The ways to retrain a model on paraphrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from advsup.data.examples import Example
from advsup.errors import AdvsupError
from advsup.training.augmentation import Augmentation
from advsup.victims.huggingface import TransformersClassifier
from advsup.victims.protocol import Classifier

if TYPE_CHECKING:
    from advsup.retraining.trainers import Trainer

Pair = tuple[Example, str]
_HARDEST_SHARE = 0.2
# In points.
MOST_ACCURACY_LOST = 0.5


@dataclass(frozen=True)
class Method:
    verified_only: bool = False
    original_weight: float = 1.0
    consistency: float = 0.0
    rounds: int = 1
    # Every text counts the same, and how much is added is chosen on held-out rows.
    is_tuned: bool = False


@dataclass(frozen=True)
class Choice:
    """How much to add: up to `amount` paraphrases of a row, or as many repeats of it."""

    amount: int = 0
    # The phrase table rewords every row again whenever it is drawn.
    is_varied: bool = False
    # A paraphrase is taught the baseline's scores for its source, and not the label.
    is_tied: bool = False
    repeats_only: bool = False

    @property
    def paraphrases(self) -> int:
        return 0 if self.repeats_only else self.amount

    @property
    def name(self) -> str:
        if not self.amount:
            return "nothing"
        noun = ("repeat" if self.repeats_only else "paraphrase") + "s" * (self.amount > 1)
        rows = f"{self.amount} {noun} a row"
        return rows + ", varied" * self.is_varied + ", tied" * self.is_tied

    @property
    def key(self) -> str:
        """Names the folder of a model that was trained with it."""
        return "-".join(self.name.replace(",", "").split()) if self.amount else "baseline"


# `plain` is the paper's protocol. docs/retraining.md compares them.
METHODS = {
    "plain": Method(),
    "verified": Method(True),
    "weighted": Method(True, original_weight=2.0),
    "consistent": Method(True, original_weight=2.0, consistency=1.0),
    "rounds": Method(True, original_weight=2.0, consistency=1.0, rounds=2),
    "tuned": Method(True, is_tuned=True),
}
# The others change the loss, which a data file and scikit-learn's `fit` cannot do.
DATA_METHODS = ("plain", "verified", "tuned")


def choose_method(name: str | None, adds_only_rows: bool, is_fixed: bool = False) -> str:
    """The default `is_fixed` in the paper's experiment, and where no model picks the rows."""
    if name is None:
        return ("verified" if adds_only_rows else "consistent") if is_fixed else "tuned"
    if name not in METHODS:
        raise AdvsupError(f"Unknown --method {name!r}. Choose one of: {', '.join(METHODS)}.")
    if adds_only_rows and name not in DATA_METHODS:
        raise AdvsupError(
            f"--method {name} changes the loss, so it needs the BiLSTM or a transformers model. "
            f"Choose one of: {', '.join(DATA_METHODS)}."
        )
    return name


def retrain(
    trainer: "Trainer",
    examples: Sequence[Example],
    pairs: Sequence[Pair],
    method: Method,
    seed: int,
    folder: Path,
) -> Classifier:
    """Train on the examples and their paraphrases.

    Each further round attacks the last model with all the pairs, repeats those that moved it
    most, and trains again from the start.
    """
    repeated: list[Pair] = []
    for number in range(1, method.rounds + 1):
        augmentation = Augmentation([*pairs, *repeated], method.original_weight, method.consistency)
        model = trainer.train(examples, augmentation, seed, folder / f"round-{number}")
        if number < method.rounds:
            repeated += hardest_pairs(model, pairs)
    return model


def hardest_pairs(model: Classifier, pairs: Sequence[Pair]) -> list[Pair]:
    """Give the fifth of the pairs in which the right label loses the most probability."""
    if isinstance(model, TransformersClassifier):
        pairs = [pair for pair in pairs if model.can_read(pair[0].text) and model.can_read(pair[1])]
    before = model.predict([source.text for source, _ in pairs])
    after = model.predict([text for _, text in pairs])
    losses = [
        (old.scores or {})[source.label or ""] - (new.scores or {})[source.label or ""]
        for (source, _), old, new in zip(pairs, before, after, strict=True)
    ]
    ranked = sorted(range(len(pairs)), key=losses.__getitem__, reverse=True)
    return [pairs[at] for at in ranked[: round(_HARDEST_SHARE * len(pairs))]]
