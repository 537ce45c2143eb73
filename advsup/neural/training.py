"""The training loop, with a progress bar, checkpoints and exact resumption."""

import json
import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from advsup.errors import AdvsupError
from advsup.files import replacing
from advsup.neural import processes
from advsup.progress import notify, progress

_SECONDS_BETWEEN_CHECKPOINTS = 60


@dataclass(frozen=True)
class Schedule:
    """Sets up AdamW, with a linear warm-up and then a linear decay to zero."""

    steps: int
    learning_rate: float
    seed: int
    warmup_share: float = 0.04
    weight_decay: float = 0.01
    clip: float = 5.0
    betas: tuple[float, float] = (0.9, 0.98)
    constant: bool = False

    def as_plain_adam(self) -> "Schedule":
        return replace(self, weight_decay=0.0, betas=(0.9, 0.999), constant=True)

    def factor(self, step: int) -> float:
        if self.constant:
            return 1.0
        warmup = max(1.0, self.warmup_share * self.steps)
        return min((step + 1) / warmup, (self.steps - step) / max(1.0, self.steps - warmup))


def has_bfloat16() -> bool:
    """Say whether the processor has bfloat16 instructions. Without them, float32 is faster."""
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


def mixed_precision() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16())


def fit(
    model: nn.Module,
    loss_at: Callable[[int], Tensor],
    schedule: Schedule,
    *,
    title: str,
    checkpoint: Path,
    settings: dict[str, Any],
    groups: Iterable[dict[str, Any]] | None = None,
) -> float:
    """Minimise `loss_at(step)` over the schedule, going on from `checkpoint` if it exists.

    Each step seeds torch afresh, so a resumed run ends with the weights of an unbroken one.
    `settings` identify the run: a checkpoint that was made with others is refused.
    Under torchrun, the processes average their gradients. Returns the processor's seconds.
    """
    optimizer = torch.optim.AdamW(
        groups or model.parameters(),
        lr=schedule.learning_rate,
        betas=schedule.betas,
        weight_decay=schedule.weight_decay,
        fused=True,
    )
    peaks = [group["lr"] for group in optimizer.param_groups]
    identity = json.dumps(settings | {"steps": schedule.steps}, sort_keys=True, default=str)
    first_step, seconds = 0, 0.0
    if checkpoint.exists():
        first_step, seconds = _restore(checkpoint, model, optimizer, identity)
    processes.wait_for_all()
    rank, started = processes.rank(), time.process_time() - seconds
    bar = nullcontext(None) if rank else progress(title, schedule.steps, first_step)
    saved_at, average = time.monotonic(), None
    model.train()
    with bar as advance, torch.random.fork_rng([]):
        for step in range(first_step, schedule.steps):
            torch.manual_seed(schedule.seed * 1_000_003 + step + (rank << 48))
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * schedule.factor(step)
            loss = loss_at(step)
            optimizer.zero_grad()
            loss.backward()
            processes.average_gradients(model.parameters())
            nn.utils.clip_grad_norm_(model.parameters(), schedule.clip)
            optimizer.step()
            if not advance:
                continue
            average = loss.item() if average is None else 0.98 * average + 0.02 * loss.item()
            advance(note=f"loss {average:.3f}")
            last = step + 1 == schedule.steps
            if last or time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                seconds = time.process_time() - started
                header = {"settings": identity, "step": str(step + 1), "seconds": str(seconds)}
                _save(checkpoint, model, optimizer, header)
                saved_at = time.monotonic()
    model.eval()
    return seconds


def _save(
    path: Path, model: nn.Module, optimizer: torch.optim.Optimizer, header: dict[str, str]
) -> None:
    tensors = {f"model/{name}": value for name, value in model.state_dict().items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    tensors = {name: value.cpu().clone() for name, value in tensors.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        save_file(tensors, scratch, header)


def _restore(
    path: Path, model: nn.Module, optimizer: torch.optim.Optimizer, identity: str
) -> tuple[int, float]:
    with safe_open(path, "pt") as file:
        header = file.metadata()
    if header["settings"] != identity:
        raise AdvsupError(
            f"{path} is from a run with other settings or data. "
            "Repeat that run's command to resume it, or choose another --out."
        )
    owners: dict[str, dict[str, Tensor]] = {}
    for key, value in load_file(path).items():
        owner, name = key.split("/")
        owners.setdefault(owner, {})[name] = value
    model.load_state_dict(owners.pop("model"))
    state = {int(index): values for index, values in owners.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    notify(f"Resuming from step {header['step']} of {path}")
    return int(header["step"]), float(header.get("seconds", 0))
