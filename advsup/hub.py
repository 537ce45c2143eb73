"""Files from the Hugging Face hub."""

import hashlib
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from advsup.errors import AdvsupError
from advsup.files import file_hash

_PROBE_SECONDS = 20


def hub_file(repository: str, *filenames: str, revision: str | None = None) -> Path:
    """The first of these files that a model has, downloaded only if it is not in the cache."""
    if Path(repository).is_dir():
        paths = [Path(repository, name) for name in filenames]
        return next(filter(Path.exists, paths), paths[0])
    from huggingface_hub import errors, hf_hub_download

    for name in filenames:
        with suppress(errors.LocalEntryNotFoundError, errors.HFValidationError):
            return Path(hf_hub_download(repository, name, revision=revision, local_files_only=True))
    try:
        for name in filenames:
            if _is_on_hub(repository, name, revision):
                return Path(hf_hub_download(repository, name, revision=revision))
    except errors.GatedRepoError as error:
        raise AdvsupError(
            f"The model {repository} is gated. Ask for access on its page, and run `hf auth login`."
        ) from error
    except (OSError, ValueError) as error:
        raise _unavailable(repository) from error
    raise AdvsupError(f"The model {repository} has no {' or '.join(filenames)}. Check the name.")


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """``loader.from_pretrained(name, **options)``, from a folder or the cache before the network.

    ``loader`` is a transformers Auto class; ``name`` is a hub name or a folder.
    """
    with _quiet_transformers():
        try:
            return loader.from_pretrained(name, local_files_only=True, **options)
        except Exception as error:  # each format of a missing or damaged file has its own
            if Path(name).exists():
                raise _unreadable(name, error) from error
        try:
            _is_on_hub(name, "config.json", options.get("revision"))
        except (OSError, ValueError) as error:
            raise _unavailable(name) from error
        try:
            return loader.from_pretrained(name, **options)
        except Exception as error:
            raise _unreadable(name, error) from error


def model_version(source: str, configs: Sequence[str] = ("config.json",)) -> str:
    """Give a hub model's commit, or a hash of the files in a model's folder."""
    folder = hub_file(source, *configs).parent
    if not Path(source).is_dir():
        return folder.name[:12]
    files = sorted(filter(Path.is_file, folder.iterdir()))
    return hashlib.sha256(" ".join(map(file_hash, files)).encode()).hexdigest()[:12]


def _is_on_hub(repository: str, filename: str, revision: str | None) -> bool:
    """Ask once, and raise if the hub is out of reach.

    huggingface_hub's own `file_exists` and downloads try six times for each file, with pauses,
    and have no setting against it. With no network, a command must say quickly what is missing.
    """
    from huggingface_hub import errors, get_session, hf_hub_url
    from huggingface_hub.utils import build_hf_headers, hf_raise_for_status

    url = hf_hub_url(repository, filename, revision=revision)
    with suppress(errors.EntryNotFoundError):
        response = get_session().head(url, headers=build_hf_headers(), timeout=_PROBE_SECONDS)
        hf_raise_for_status(response)
        return True
    return False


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
