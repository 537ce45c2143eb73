"""Training on a chosen device, in one process or in the several that `torchrun` starts."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

import torch
from torch import distributed, nn

Item = TypeVar("Item")
# The others wait while the first process parses the corpus.
_LONGEST_WAIT = timedelta(days=7)


@contextmanager
def process_group(device: torch.device) -> Iterator[None]:
    """Join the other processes, if torchrun started several and the caller has not yet."""
    if device.type == "cuda":
        torch.cuda.set_device(device)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or distributed.is_initialized():
        yield
        return
    backend = "nccl" if device.type == "cuda" else "gloo"
    distributed.init_process_group(backend, timeout=_LONGEST_WAIT)
    try:
        yield
    finally:
        distributed.destroy_process_group()


def _is_shared() -> bool:
    return distributed.is_available() and distributed.is_initialized()


def rank() -> int:
    return distributed.get_rank() if _is_shared() else 0


def wait_for_all() -> None:
    if _is_shared():
        distributed.barrier()


@contextmanager
def first_process_first() -> Iterator[None]:
    """Hold the other processes back until the first has left the block and filled any cache."""
    if rank():
        wait_for_all()
    yield
    if not rank():
        wait_for_all()


def own_share(batch: Sequence[Item]) -> Sequence[Item]:
    """Give this process's part of a batch, which is never empty."""
    if not _is_shared():
        return batch
    return batch[rank() :: distributed.get_world_size()] or batch[:1]


def average_gradients(parameters: Iterable[nn.Parameter]) -> None:
    if not _is_shared():
        return
    trained = list(parameters)
    gradients = [torch.zeros_like(one) if one.grad is None else one.grad for one in trained]
    flat = torch.cat([gradient.flatten() for gradient in gradients])
    distributed.all_reduce(flat)
    parts = (flat / distributed.get_world_size()).split([one.numel() for one in trained])
    for parameter, part in zip(trained, parts, strict=True):
        parameter.grad = part.view_as(parameter)
