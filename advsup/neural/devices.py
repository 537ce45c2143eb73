"""Where the models that advsup loads run. Importing this loads no torch."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING

from advsup.errors import AdvsupError

if TYPE_CHECKING:
    import torch

DEVICES = ("auto", "cpu", "cuda", "mps")

# The open `using` blocks, oldest first. They are the process's, so that new threads see them.
_choices: dict[object, str] = {}


@contextmanager
def using(device: str) -> Iterator[None]:
    """Run advsup's models on `device`: one of DEVICES, or `cuda:N`.

    Inside another such block, `auto` keeps that block's choice.
    """
    if device == "auto":
        yield
        return
    if device != "cpu":
        _resolve(device)
    block = object()
    _choices[block] = device
    try:
        yield
    finally:
        del _choices[block]


def current() -> torch.device:
    """Give the device of the innermost `using` block, or outside any, that of `auto`."""
    return _resolve(["auto", *_choices.values()][-1])


def of(module: torch.nn.Module) -> torch.device:
    return next(module.parameters()).device


def creating_on(device: torch.device) -> AbstractContextManager[object]:
    """Make a block's new tensors on `device`. That slows every call, so the default is spared."""
    import torch

    return nullcontext() if torch.get_default_device() == device else device


def _resolve(name: str) -> torch.device:
    """Find the named device. `auto` is the process's own CUDA GPU if any, or else the CPU."""
    if name not in DEVICES and not re.fullmatch(r"cuda:[0-9]+", str(name)):
        raise AdvsupError(f"Unknown --device {name!r}. Choose auto, cpu, cuda, cuda:N or mps.")
    import torch

    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if name == "mps":
        if not torch.backends.mps.is_available():
            raise AdvsupError(
                "--device mps needs a Mac whose GPU torch can use, and torch sees none. "
                "Use --device cpu."
            )
        return torch.device("mps", 0)
    index = int(name.partition(":")[2] or os.environ.get("LOCAL_RANK", "0"))
    if index >= torch.cuda.device_count():
        raise AdvsupError(
            f"--device {name} needs GPU {index}, but torch sees {torch.cuda.device_count()}. "
            "Install a CUDA build of torch on a machine with a GPU, or use --device cpu."
        )
    return torch.device("cuda", index)
