"""A saved model: a folder with `config.json` and `model.safetensors`, and no pickle."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from advsup.errors import AdvsupError, check_format, stored
from advsup.files import file_hash, replacing, write_text

# A config or a fingerprint is read without loading torch.
if TYPE_CHECKING:
    from torch import nn

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "weights"
CONFIG_FILE = "config.json"
WEIGHTS_FILE = "model.safetensors"
RESTORE = "Restore it, or train the model again."


def save_model(model: "nn.Module", folder: Path, kind: str, config: dict[str, Any]) -> None:
    """Write the weights in half precision, and then the config, which marks a whole model."""
    from safetensors.torch import save_file

    folder.mkdir(parents=True, exist_ok=True)
    tensors = {name: value.half().cpu().contiguous() for name, value in model.state_dict().items()}
    with replacing(folder / WEIGHTS_FILE) as scratch:
        save_file(tensors, scratch)
    header = {"format": FORMAT, "kind": kind}
    write_text(folder / CONFIG_FILE, json.dumps(header | config, indent=1) + "\n")


def read_config(folder: Path, kind: str) -> dict[str, Any]:
    remedy = f"Give a folder that `advsup train {kind}` wrote."
    try:
        config = json.loads((folder / CONFIG_FILE).read_text(encoding="utf-8"))
        found_format, found_kind = int(config["format"]), config["kind"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise AdvsupError(f"{folder} holds no saved {kind} model. {remedy}") from error
    check_format(folder, found_format, FORMAT)
    if found_kind != kind:
        raise AdvsupError(f"{folder} holds a {found_kind} model, not a {kind} model. {remedy}")
    return config


def load_weights(model: "nn.Module", folder: Path) -> None:
    """Fill `model` from the folder and put it in evaluation mode."""
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    with stored(folder / WEIGHTS_FILE, RESTORE, SafetensorError, RuntimeError):
        model.load_state_dict(load_file(folder / WEIGHTS_FILE))
    model.eval()


def fingerprint(folder: Path) -> str:
    """Give a short hash of a saved model's weights, for a run's settings."""
    return file_hash(folder / WEIGHTS_FILE)
