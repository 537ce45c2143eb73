"""Files from the Hugging Face hub."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from advsup.errors import AdvsupError

_PROBE_SECONDS = 20
# Tokenizers report a missing vocabulary file as a TypeError or an AttributeError, or, where
# protobuf is not installed, as an ImportError.
_LOAD_ERRORS = (OSError, ValueError, TypeError, AttributeError, ImportError)


def hub_file(repository: str, filename: str) -> Path:
    """A model's file from the local cache, downloaded only if it is not there yet."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, filename)
    if isinstance(cached, str):
        return Path(cached)
    _require_on_hub(repository, filename)
    try:
        return Path(hf_hub_download(repository, filename))
    except (OSError, ValueError) as error:
        raise _unavailable(repository) from error


def load_pretrained(loader: Any, name: str) -> Any:
    """``loader.from_pretrained(name)``, from a folder or the cache before the network.

    ``loader`` is a transformers Auto class; ``name`` is a hub name or a folder.
    """
    with _quiet_transformers():
        try:
            return loader.from_pretrained(name, local_files_only=True)
        except _LOAD_ERRORS as error:
            if Path(name).exists():
                raise _unreadable(name, error) from error
        _require_on_hub(name, "config.json")
        try:
            return loader.from_pretrained(name)
        except _LOAD_ERRORS as error:
            raise _unreadable(name, error) from error


def _require_on_hub(repository: str, filename: str) -> None:
    """One short request, so that a dead network costs seconds instead of minutes of retries."""
    from huggingface_hub import get_session, hf_hub_url
    from huggingface_hub.utils import build_hf_headers, hf_raise_for_status

    try:
        url = hf_hub_url(repository, filename)
        response = get_session().head(url, headers=build_hf_headers(), timeout=_PROBE_SECONDS)
        hf_raise_for_status(response)
    except (OSError, ValueError) as error:
        raise _unavailable(repository) from error


def _unavailable(repository: str) -> AdvsupError:
    return AdvsupError(
        f"The model {repository} is not in the Hugging Face cache and could not be downloaded. "
        f"Check the name and connect to the internet once, or run `hf download {repository}` on "
        "another machine and point HF_HOME at a copy of its cache."
    )


def _unreadable(name: str, error: Exception) -> AdvsupError:
    cause = textwrap.shorten(str(error).split(". ")[0], 200) or type(error).__name__
    return AdvsupError(
        f"Cannot load the model {name} ({cause}). "
        "Give the hub name of a transformers model, or a folder written by save_pretrained."
    )


@contextmanager
def _quiet_transformers() -> Iterator[None]:
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
