"""Files from the Hugging Face hub."""

from pathlib import Path

from advsup.errors import AdvsupError


def hub_file(repository: str, filename: str) -> Path:
    """A model's file from the local cache, downloaded only if it is not there yet."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, filename)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, filename))
    except (OSError, ValueError) as error:
        raise AdvsupError(
            f"The model {repository} is not in the Hugging Face cache and could not be downloaded. "
            f"Connect to the internet once, or run `hf download {repository}` on another machine "
            "and point HF_HOME at a copy of its cache."
        ) from error
