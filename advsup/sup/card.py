"""What a report says of a saved model: its variant and its training."""

from pathlib import Path
from typing import Any

from advsup.neural import saving
from advsup.sup.model import SHIPPED
from advsup.sup.settings import Architecture

# The sentences that a model without a pointer must see before it can write its input again.
_NEEDED_IF_TIED, _NEEDED_OTHERWISE = 80_000, 2_000_000


def model_card(folder: Path) -> dict[str, Any]:
    config = saving.read_config(folder, "sup")
    settings, history = config.get("settings", {}), config.get("history", {})
    architecture = Architecture(**config.get("architecture", {}))
    seen = history.get("sentences_seen", 0)
    needed = _NEEDED_IF_TIED if architecture.tied_words else _NEEDED_OTHERWISE
    return {
        "variant": settings.get("name", "SUP-T"),
        "control": architecture.control,
        "shipped": saving.fingerprint(folder) == saving.fingerprint(SHIPPED),
        "kl_weight": settings.get("weights", {}).get("kl"),
        "stage_two": history.get("stage_two", []),
        "sentences": history.get("sentences", 0),
        "sentences_seen": seen,
        "minutes": history.get("minutes", 0.0),
        "under_trained": not architecture.pointer and seen < needed,
    }
