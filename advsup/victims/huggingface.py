"""A transformers sequence classifier as the model, with its own labels or zero-shot."""

from collections.abc import Sequence
from typing import Any

from advsup.errors import AdvsupError
from advsup.victims.checkpoint import Checkpoint
from advsup.victims.label_sets import from_scores
from advsup.victims.protocol import Prediction

HYPOTHESIS = "This example is {}."


class TransformersClassifier:
    # The model's outputs that count. A text's scores are these, over all its encoded rows.
    _classes: slice | int = slice(None)
    reads_sets = False

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.why_sets = checkpoint, checkpoint.why_sets
        self.name, self.labels = f"hf:{checkpoint.name}", checkpoint.labels

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        if not texts:
            return []
        logits = self.checkpoint.logits(self._encode(texts))[:, self._classes]
        if self.reads_sets:
            return [from_scores(self.labels, row) for row in logits.sigmoid().tolist()]
        rows = logits.reshape(len(texts), -1).softmax(-1).tolist()
        return [Prediction.best_of(self.labels, row) for row in rows]

    def can_read(self, text: str) -> bool:
        """Say whether the whole text fits in the model."""
        return all(len(row["input_ids"]) <= self.checkpoint.longest for row in self._encode([text]))

    def _encode(self, texts: Sequence[str]) -> list[Any]:
        return self.checkpoint.encode(texts)


class ZeroShotClassifier(TransformersClassifier):
    """An NLI model that gives a text the label whose hypothesis the text most entails."""

    def __init__(self, checkpoint: Checkpoint, labels: Sequence[str]) -> None:
        if checkpoint.entailment is None:
            raise AdvsupError(
                f"{checkpoint.source} has no label for entailment, so it cannot classify "
                f"zero-shot. Give an NLI model, or write hf:{checkpoint.source} for its own labels."
            )
        self.checkpoint, self._classes = checkpoint, checkpoint.entailment
        self.name, self.labels = f"zero-shot:{checkpoint.name}", list(labels)

    def _encode(self, texts: Sequence[str]) -> list[Any]:
        hypotheses = [HYPOTHESIS.format(label.replace("_", " ")) for label in self.labels]
        premises = [text for text in texts for _ in hypotheses]
        return self.checkpoint.encode(premises, hypotheses * len(texts))
