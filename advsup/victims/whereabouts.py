"""Finding a run's model again, without running code that the user has not named.

A run folder may come from anyone, and a pickle or a Python file runs code. So a run stores a stamp
of its model's file, which only this machine's file system can give. Any copy or edit changes it.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from advsup.errors import AdvsupError
from advsup.victims.loading import Model


def whereabouts(model: Model) -> dict[str, str] | None:
    """Give None for an object, and for a service, whose address may serve any model by now."""
    if not isinstance(model, str | Path):
        return None
    file, colon, attribute = str(model).rpartition(":")
    if not file.endswith(".py"):
        file, colon, attribute = str(model), "", ""
    if model == "bilstm" or file.startswith("hf:"):
        return {"model": str(model)}
    if "://" in file or not (path := Path(file).expanduser().resolve()).exists():
        return None
    status = path.stat()
    stamp = hashlib.sha256(f"{status.st_ino} {status.st_ctime_ns}".encode()).hexdigest()[:16]
    return {"model": f"{path}{colon}{attribute}", "stamp": stamp}


def find_again(stored: Mapping[str, str] | None) -> str:
    """Give the name by which to load the model, or raise with the reason that there is none."""
    if not stored:
        raise AdvsupError("the run does not say where its model is")
    if whereabouts(stored["model"]) != stored:
        raise AdvsupError("its file has been changed, moved or copied since that run")
    return stored["model"]
