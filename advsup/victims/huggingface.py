"""A transformers sequence classifier as the model, with its own labels or zero-shot."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from advsup import hub
from advsup.errors import AdvsupError
from advsup.files import file_hash
from advsup.neural.batching import map_by_length
from advsup.victims.protocol import Prediction

if TYPE_CHECKING:
    from torch import Tensor

HYPOTHESIS = "This example is {}."
_TOKENS_PER_BATCH = 2000
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_WEIGHT_FILES = ("model*.safetensors", "pytorch_model*.bin")


class Checkpoint:
    """A model on the hub or in a folder. Only its config is read until it is given a text."""

    def __init__(self, source: str) -> None:
        folder = Path(source).expanduser()
        if source and folder.is_dir():
            self.source, self.name = str(folder), f"{folder.resolve().name}@{_fingerprint(folder)}"
            config_file = folder / "config.json"
        elif _HUB_NAME.fullmatch(source):
            self.source = self.name = source
            config_file = hub.hub_file(source, "config.json")
        else:
            raise AdvsupError(
                f"{source!r} is neither a folder nor a name on the Hugging Face hub. "
                "Give a folder that save_pretrained wrote, or a name such as owner/model."
            )
        self.labels = self._read_labels(config_file)

    @property
    def entailment(self) -> int | None:
        """The position of the label for entailment, if this is an NLI model."""
        found = (at for at, label in enumerate(self.labels) if label.lower().startswith("entail"))
        return next(found, None)

    @property
    def longest(self) -> int:
        """The most tokens that the model reads. A tokenizer with no limit gives a huge one."""
        limit = self._tokenizer.model_max_length
        positions = self._positions if self._positions and self._positions > 0 else limit
        return min(limit, positions)

    def encode(self, texts: Sequence[str], hypotheses: Sequence[str] | None = None) -> list[Any]:
        if not texts:
            return []
        pairs = hypotheses and list(hypotheses)
        columns = self._tokenizer(list(texts), pairs, truncation=False, verbose=False)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def logits(self, rows: Sequence[Any]) -> Tensor:
        """Encoded rows to logits, (rows, labels). A row that is too long is refused, not cut."""
        import torch

        lengths = [len(row["input_ids"]) for row in rows]
        if max(lengths) > self.longest:
            raise ValueError(
                f"the text has {max(lengths)} tokens, and {self.name} reads at most {self.longest}"
            )
        model, tokenizer = self._model, self._tokenizer
        can_pad = None not in (tokenizer.pad_token_id, model.config.pad_token_id)

        def run(batch: list[Any]) -> list[Tensor]:
            inputs = tokenizer.pad(batch, padding=can_pad, return_tensors="pt", verbose=False)
            return list(model(**inputs).logits.float())

        with torch.inference_mode():
            budget = _TOKENS_PER_BATCH if can_pad else 0
            return torch.stack(map_by_length(run, rows, lengths, budget))

    def _read_labels(self, config_file: Path) -> list[str]:
        try:
            config = json.loads(config_file.read_text(encoding="utf-8"))
            # transformers leaves the default labels out of the file.
            names = config.get("id2label") or {
                str(at): str(at) for at in range(config.get("num_labels", 2))
            }
            labels = [re.sub(r"^LABEL_(?=\d+$)", "", names[str(at)]) for at in range(len(names))]
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise AdvsupError(
                f"{config_file} is missing or damaged. Save the model again with save_pretrained."
            ) from error
        # Any other model would load too, under a new head of random weights.
        kinds = config.get("architectures") or []
        if kinds and not any(kind.endswith("ForSequenceClassification") for kind in kinds):
            raise AdvsupError(
                f"{self.source} is a {kinds[0]}, not a sequence classifier. "
                "Choose a model that was fine-tuned to classify texts."
            )
        if len(labels) < 2 or config.get("problem_type") == "multi_label_classification":
            raise AdvsupError(
                f"{self.source} does not choose one label among several. "
                "Wrap it in a function that turns its scores into a label: file.py:function."
            )
        self._positions: int | None = config.get("max_position_embeddings")
        return labels

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        tokenizer = hub.load_pretrained(AutoTokenizer, self.source)
        # Texts are measured before they are batched, so the advice to pad in one go does not apply.
        tokenizer.deprecation_warnings["Asking-to-pad-a-fast-tokenizer"] = True
        return tokenizer

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModelForSequenceClassification

        return hub.load_pretrained(AutoModelForSequenceClassification, self.source).eval()


class TransformersClassifier:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.name, self.labels = f"hf:{checkpoint.name}", checkpoint.labels

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        if not texts:
            return []
        logits = self._label_logits(self.checkpoint.logits(self._encode(texts)))
        if logits.isnan().any():
            raise ValueError("it returned a score that is NaN")
        scored = (dict(zip(self.labels, row, strict=True)) for row in logits.softmax(-1).tolist())
        return [Prediction(max(scores, key=scores.__getitem__), scores) for scores in scored]

    def can_read(self, text: str) -> bool:
        """Whether the whole text fits in the model."""
        return all(len(row["input_ids"]) <= self.checkpoint.longest for row in self._encode([text]))

    def _encode(self, texts: Sequence[str]) -> list[Any]:
        return self.checkpoint.encode(texts)

    def _label_logits(self, logits: Tensor) -> Tensor:
        return logits


class ZeroShotClassifier(TransformersClassifier):
    """An NLI model that gives a text the label whose hypothesis the text most entails."""

    def __init__(self, checkpoint: Checkpoint, labels: Sequence[str]) -> None:
        if checkpoint.entailment is None:
            raise AdvsupError(
                f"{checkpoint.source} has no label for entailment, so it cannot classify "
                f"zero-shot. Give an NLI model, or write hf:{checkpoint.source} for its own labels."
            )
        self.checkpoint = checkpoint
        self.name, self.labels = f"zero-shot:{checkpoint.name}", list(labels)

    def _encode(self, texts: Sequence[str]) -> list[Any]:
        hypotheses = [HYPOTHESIS.format(label.replace("_", " ")) for label in self.labels]
        premises = [text for text in texts for _ in hypotheses]
        return self.checkpoint.encode(premises, hypotheses * len(texts))

    def _label_logits(self, logits: Tensor) -> Tensor:
        """(texts * labels, NLI classes) to (texts, labels)."""
        return logits[:, self.checkpoint.entailment].view(-1, len(self.labels))


def _fingerprint(folder: Path) -> str:
    """A short hash of the weights, so that a retrained model never passes for the old one."""
    files = sorted(file for pattern in _WEIGHT_FILES for file in folder.glob(pattern))
    if not files:
        raise AdvsupError(
            f"{folder} holds no weights of a transformers model. "
            "Give a folder where save_pretrained wrote the model and its tokenizer."
        )
    return hashlib.sha256("".join(map(file_hash, files)).encode()).hexdigest()[:12]
