"""A classifier that peft saved: an adapter, such as LoRA, on top of a base model."""

import json
import re
import warnings
from pathlib import Path
from typing import Any

from advsup import hub
from advsup.errors import AdvsupError

ADAPTER_CONFIG = "adapter_config.json"
_WEIGHT_FILES = ("adapter_model.safetensors", "adapter_model.bin")
_PREFIX = "base_model.model."
_HEAD = re.compile(rf"{_PREFIX}(classifier|score|classification_head)(\.out_proj)?\.weight")


class PeftAdapter:
    """`folder` holds the adapter's config: it is `source`, or its copy in the hub's cache."""

    def __init__(self, source: str, folder: Path) -> None:
        with warnings.catch_warnings():
            # It advises transformers 5, which TextAttack cannot use.
            warnings.filterwarnings("ignore", "Support for Transformers", FutureWarning)
            from peft import load_peft_weights

        self._source, self._folder = source, folder
        settings = json.loads((folder / ADAPTER_CONFIG).read_bytes())
        if (task := settings.get("task_type")) not in ("SEQ_CLS", None):
            raise AdvsupError(
                f"{source} is an adapter for {task}, not for sequence classification. "
                "Wrap it in a function that turns its output into a label: file.py:function."
            )
        base, self._revision = settings["base_model_name_or_path"], settings.get("revision")
        self.base = str(folder / base) if (folder / base).is_dir() else base
        if Path(self.base).is_absolute() and not Path(self.base).is_dir():
            raise AdvsupError(
                f"The adapter {source} needs its base model, but {base} is no folder. "
                f"Correct base_model_name_or_path in {folder / ADAPTER_CONFIG}."
            )
        if not Path(source).is_dir():
            hub.hub_file(source, *_WEIGHT_FILES)
        self._weights = load_peft_weights(str(folder), device="cpu")

    def label_settings(self) -> dict[str, Any]:
        """Give the config's entries about labels. The base may have had another head, or none."""
        own = self._folder / "config.json"
        if not own.exists():
            own = hub.hub_file(self.base, "config.json", revision=self._revision)
        config = json.loads(own.read_bytes())
        names = config.get("id2label") or {}
        heads = (len(weight) for name, weight in self._weights.items() if _HEAD.fullmatch(name))
        if (count := next(heads, len(names) or 2)) != len(names):
            names = {at: f"LABEL_{at}" for at in range(count)}
        names = {int(at): name for at, name in names.items()}
        return {"id2label": names, "problem_type": config.get("problem_type")}

    def tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        try:
            return hub.load_pretrained(AutoTokenizer, self._source)
        except AdvsupError:
            if (self._folder / "tokenizer_config.json").exists():
                raise
        return hub.load_pretrained(AutoTokenizer, self.base, revision=self._revision)

    def load(self, vocabulary_size: int) -> tuple[Any, list[str]]:
        """Give the model, and the names of the weights that neither base nor adapter holds."""
        from peft import PeftModel, get_peft_model_state_dict
        from transformers import AutoModelForSequenceClassification

        base, found = hub.load_pretrained(
            AutoModelForSequenceClassification,
            self.base,
            revision=self._revision,
            id2label=self.label_settings()["id2label"],
            ignore_mismatched_sizes=True,
            output_loading_info=True,
        )
        if vocabulary_size > base.get_input_embeddings().num_embeddings:
            base.resize_token_embeddings(vocabulary_size)
        try:
            model = PeftModel.from_pretrained(base, str(self._folder))
        except (KeyError, ValueError, RuntimeError) as error:
            raise AdvsupError(
                f"The adapter {self._source} does not fit {self.base} ({error!r:.300}). "
                "Save it again with save_pretrained."
            ) from error
        needed = [*found["missing_keys"], *found["mismatched_keys"]]
        needed += get_peft_model_state_dict(model, save_embedding_layers=False)
        saved = {name.removeprefix(_PREFIX) for name in self._weights}
        return model, sorted({name.removeprefix(_PREFIX) for name in needed} - saved)
