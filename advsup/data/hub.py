"""Data sets through the `datasets` library."""

import os
import tempfile
import textwrap
from pathlib import Path
from typing import Any

from advsup.errors import AdvsupError

_SECONDS_TO_REACH_HUB = 10


def hub_splits(spelling: str) -> dict[str, Any]:
    """The splits of NAME or NAME:CONFIG, where NAME is on the hub or is a folder."""
    name, config = (spelling, "") if Path(spelling).exists() else spelling.partition(":")[::2]
    try:
        if not Path(name).exists():
            return dict(load_from_hub(name, name=config or None))
        # Its cache would keep a copy that others can read, and would miss a replaced file.
        # The rows stay mapped once their files are deleted, which only Windows forbids.
        with tempfile.TemporaryDirectory() as private:
            options = {"cache_dir": private, "keep_in_memory": os.name == "nt"}
            return dict(load_from_hub(name, name=config or None, **options))
    except Exception as error:  # each of its file readers has errors of its own
        cause = textwrap.shorten(str(error), 300) or type(error).__name__
        raise AdvsupError(
            f"Cannot load hf:{spelling} ({cause}). Check the name and the connection, write "
            "hf:NAME:CONFIG if it has several configurations, or download it and give the path."
        ) from error


def load_from_hub(path: str, **options: Any) -> Any:
    import datasets

    # `datasets` tries a dead connection for half a minute before it looks in its cache.
    config, was_offline = datasets.config, datasets.config.HF_HUB_OFFLINE
    config.HF_HUB_OFFLINE = was_offline or Path(path).is_dir() or not _answers(config.HF_ENDPOINT)
    try:
        return datasets.load_dataset(path, **options)
    finally:
        config.HF_HUB_OFFLINE = was_offline


def _answers(address: str) -> bool:
    from huggingface_hub import get_session

    try:
        get_session().head(address, timeout=_SECONDS_TO_REACH_HUB)
    except Exception:  # its type depends on the HTTP library that huggingface_hub uses
        return False
    return True
