"""A transformers sequence classifier with its tokenizer: on the hub, in a folder or in memory."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from advsup import hub
from advsup.errors import AdvsupError, stored
from advsup.files import file_hash
from advsup.neural import devices
from advsup.neural.batching import map_by_length
from advsup.victims.eval_mode import evaluating
from advsup.victims.grouping import map_by_key
from advsup.victims.peft_adapter import ADAPTER_CONFIG, PeftAdapter

if TYPE_CHECKING:
    from torch import Tensor

# A CPU is at full speed on small batches, which need less padding.
_TOKENS_PER_CPU_BATCH, _TOKENS_PER_GPU_BATCH = 500, 2000
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_WEIGHT_FILES = ("model*.safetensors", "pytorch_model*.bin", "adapter_model.*")
# These hide padding on the right from their answer. Others count positions from the left, read the
# last token, or mix in their neighbours, so they get only texts of one length together.
_BLIND_TO_PADDING = {
    *("albert", "bart", "bert", "camembert", "deberta", "deberta-v2", "distilbert", "electra"),
    *("modernbert", "mpnet", "roberta", "xlm-roberta"),
}


class Checkpoint:
    """A model on the hub or in a folder. Only its config is read until it is given a text."""

    # Set only where the user's own pipeline cuts long texts to this many tokens.
    cut_at: int | None = None
    # Set where each output stands for a label of its own.
    why_sets: str | None = None
    _adapter: PeftAdapter | None = None

    def __init__(self, source: str) -> None:
        folder = Path(source).expanduser()
        if source and folder.is_dir():
            self.source, self.name = str(folder), f"{folder.resolve().name}@{_fingerprint(folder)}"
        elif _HUB_NAME.fullmatch(source):
            self.source = self.name = source
        else:
            raise AdvsupError(
                f"{source!r} is neither a folder nor a name on the Hugging Face hub. "
                "Give a folder that save_pretrained wrote, or a name such as owner/model."
            )
        config_file = hub.hub_file(self.source, "config.json", ADAPTER_CONFIG)
        with stored(config_file, "Save the model again with save_pretrained."):
            if config_file.with_name(ADAPTER_CONFIG).exists():
                self._adapter = PeftAdapter(self.source, config_file.parent)
                config = self._adapter.label_settings()
                if (base := Path(self._adapter.base)).is_dir():
                    self.name += _fingerprint(base)[:6]
            else:
                config = json.loads(config_file.read_text(encoding="utf-8"))
            self._configure(config, config.get("architectures") or [])

    @property
    def entailment(self) -> int | None:
        """Give the position of the label for entailment, if this is an NLI model."""
        found = (at for at, label in enumerate(self.labels) if label.lower().startswith("entail"))
        return next(found, None)

    @cached_property
    def longest(self) -> int:
        """Give the most tokens that the model reads. With no limit, the number is huge."""
        positions = getattr(self.model.config, "max_position_embeddings", None) or 0
        for name, table in self.model.named_modules():
            # RoBERTa and its kin number the positions from after the id of padding.
            if name.endswith(".position_embeddings") and getattr(table, "padding_idx", None):
                positions -= table.padding_idx + 1
                break
        limit = self.tokenizer.model_max_length
        return min(limit, positions) if positions > 0 else limit

    def encode(self, texts: Sequence[str], hypotheses: Sequence[str] | None = None) -> list[Any]:
        if not texts:
            return []
        pairs = hypotheses and list(hypotheses)
        columns = self.tokenizer(
            list(texts), pairs, truncation=bool(self.cut_at), max_length=self.cut_at, verbose=False
        )
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def logits(self, rows: Sequence[Any]) -> Tensor:
        """Give the logits, (rows, labels), of encoded rows. Too long a row is refused, not cut."""
        import torch

        lengths = [len(row["input_ids"]) for row in rows]
        if max(lengths) > self.longest:
            raise ValueError(
                f"the text has {max(lengths)} tokens, and {self.name} reads at most {self.longest}"
            )
        budget = _TOKENS_PER_CPU_BATCH if self.model.device.type == "cpu" else _TOKENS_PER_GPU_BATCH
        with torch.no_grad(), evaluating([self.model]):
            found = map_by_length(lambda batch: list(self.forward(batch)), rows, lengths, budget)
        return torch.stack(found)

    def forward(self, rows: Sequence[Any]) -> Tensor:
        """Give the logits, (rows, labels), of one batch of encoded rows."""
        import torch

        # A model that reads the last token refuses a batch unless it has an id for padding.
        most = 1 if self.model.config.pad_token_id is None else len(rows)
        if self._can_pad and most > 1:
            return self._run(rows)
        lengths = [len(row["input_ids"]) for row in rows]
        return torch.stack(map_by_key(self._run, rows, lengths, most))

    def _run(self, rows: Sequence[Any]) -> Tensor:
        # Texts are measured before they are batched, so the advice to pad in one go does not apply.
        self.tokenizer.deprecation_warnings["Asking-to-pad-a-fast-tokenizer"] = True
        inputs = self.tokenizer.pad(rows, padding=self._can_pad, return_tensors="pt", verbose=False)
        return self.model(**inputs.to(self.model.device)).logits.float().cpu()

    @property
    def _can_pad(self) -> bool:
        return (
            type(self.model).__module__.startswith("transformers.")
            and self.model.config.model_type in _BLIND_TO_PADDING
            and self.tokenizer.padding_side == "right"
            and self.tokenizer.pad_token_id is not None
            and "attention_mask" in self.tokenizer.model_input_names
        )

    def _configure(self, config: dict[str, Any], kinds: Sequence[str]) -> None:
        # transformers leaves the default labels out of the file.
        given = config.get("id2label") or {at: at for at in range(config.get("num_labels", 2))}
        names = {int(at): str(name) for at, name in given.items()}
        labels = [re.sub(r"^LABEL_(?=\d+$)", "", names[at]) for at in range(len(names))]
        # Any other model would load too, under a new head of random weights.
        if kinds and not any(kind.endswith("ForSequenceClassification") for kind in kinds):
            raise AdvsupError(
                f"{self.source} is a {kinds[0]}, not a sequence classifier. "
                "Choose a model that was fine-tuned to classify texts."
            )
        if config.get("problem_type") == "multi_label_classification":
            self.why_sets = "its problem_type is multi_label_classification"
        elif len(labels) == 1:
            self.why_sets = "it has a single output"
        if not labels or config.get("problem_type") == "regression":
            raise AdvsupError(
                f"{self.source} does not choose one label among several. "
                "Wrap it in a function that turns its scores into a label: file.py:function."
            )
        self.labels = labels

    @cached_property
    def tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        if self._adapter:
            return self._adapter.tokenizer()
        return hub.load_pretrained(AutoTokenizer, self.source)

    @cached_property
    def model(self) -> Any:
        from transformers import AutoModelForSequenceClassification

        if self._adapter:
            model, missing = self._adapter.load(len(self.tokenizer))
        else:
            model, found = hub.load_pretrained(
                AutoModelForSequenceClassification, self.source, output_loading_info=True
            )
            missing = sorted(found["missing_keys"])
        if missing:
            more = f" and {len(missing) - 6} more" * (len(missing) > 6)
            raise AdvsupError(
                f"{self.source} lacks the weights {', '.join(missing[:6])}{more}, which would be "
                "drawn at random. Save the whole trained classifier with save_pretrained."
            )
        return model.to(devices.current()).eval()


class LoadedCheckpoint(Checkpoint):
    """A model that is already in memory, on whichever device."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        from advsup.victims.torch_module import weights_hash

        self.model, self.tokenizer, kind = model, tokenizer, type(model)
        self.source = Path(model.config.name_or_path).name or kind.__name__
        self.name = f"{self.source}@{weights_hash(model)}"
        # The config names the class that it was saved from, and a user's class has any name.
        is_stock = kind.__module__.startswith("transformers.")
        self._configure(model.config.to_dict(), [kind.__name__] if is_stock else [])


def _fingerprint(folder: Path) -> str:
    """Hash the weights, so that a retrained model never passes for the old one."""
    files = sorted(file for pattern in _WEIGHT_FILES for file in folder.glob(pattern))
    if not files:
        raise AdvsupError(
            f"{folder} holds no weights of a transformers model. "
            "Give a folder where save_pretrained wrote the model and its tokenizer."
        )
    return hashlib.sha256("".join(map(file_hash, files)).encode()).hexdigest()[:12]
