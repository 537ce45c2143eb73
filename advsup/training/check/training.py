"""Training the check's adapter, a round of labels at a time, and calibrating its score."""

import hashlib
import random
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from advsup.errors import AdvsupError
from advsup.neural import devices, processes, saving
from advsup.neural.batching import length_batches
from advsup.neural.recipes import apply_recipe
from advsup.neural.training import Schedule, fit
from advsup.training.check.labels import DataDir, read_labels
from advsup.training.check.lessons import (
    Lesson,
    from_labels,
    from_public_sets,
    scarce_faults,
    varied,
)
from advsup.validity.network import Adapter, Network, encode, joint_log_odds

_MOST_PIECES, _PAIRS_TO_CALIBRATE = 160, 3000


@dataclass(frozen=True)
class CheckSettings:
    """The first round makes `epochs` passes. Each later one goes on at a lower rate, with one
    pass of its own labels, `rehearsed` earlier pairs for each of them, and the scarce faults."""

    rank: int = 16
    epochs: int = 2
    batch_pieces: int = 1600
    learning_rate: float = 1.6e-3
    later_learning_rate: float = 6e-4
    rehearsed: float = 0.5
    threshold: float = 0.63
    seed: int = 0


def train_check(
    folder: Path, recipe: str | Path | None, seed: int | None, data_dir: DataDir, labels: str | Path
) -> dict[str, Any]:
    settings = apply_recipe(CheckSettings(), recipe)
    if not (settings.rank and settings.epochs and 0 < settings.threshold < 1):
        raise AdvsupError(f"In {recipe}, rank and epochs must be above 0, and threshold 0 to 1.")
    seed = settings.seed if seed is None else seed
    read = list(read_labels(Path(labels).expanduser(), data_dir))
    torch.manual_seed(seed)
    adapter = Adapter(settings.rank).to(devices.current())
    with processes.process_group(devices.current()):
        network, seen = Network(adapter, trainable=True), from_public_sets("train", data_dir)
        scarce = scarce_faults(data_dir)
        for number in sorted({1} | {one.round for one in read}):
            new = from_labels((one for one in read if one.round == number), "train")
            lessons = _round(number, new, seen, scarce, settings, random.Random(f"{seed}/{number}"))
            seen += new
            _learn(adapter, network, lessons, settings, seed, folder / f"round-{number}.checkpoint")
        if processes.rank():
            return {}
    dev = from_public_sets("dev", data_dir) + from_labels(read, "dev")
    dev = random.Random(seed).sample(dev, min(len(dev), _PAIRS_TO_CALIBRATE))
    calibration, scores = _calibrate(Network(adapter.half().float()), dev, settings.threshold)
    scores = {"training pairs": len(seen), **scores}
    config = {"settings": asdict(settings) | {"seed": seed}, "calibration": calibration}
    saving.save_model(adapter, folder, "check", config | {"scores": scores})
    return scores


def _round(
    number: int,
    new: list[Lesson],
    seen: list[Lesson],
    scarce: list[Lesson],
    settings: CheckSettings,
    rng: random.Random,
) -> list[list[Lesson]]:
    """Give the lessons of each of a round's epochs."""
    count, passes = len(seen), settings.epochs
    if number > 1:
        count, passes, new = min(count, round(settings.rehearsed * len(new))), 1, new + scarce
    return [list(varied(new + rng.sample(seen, count), rng)) for _ in range(passes)]


def _learn(
    adapter: Adapter,
    network: Network,
    epochs: list[list[Lesson]],
    settings: CheckSettings,
    seed: int,
    checkpoint: Path,
) -> None:
    rng, batches = random.Random(seed), []
    for lessons in epochs:
        rows = encode([(one.source, one.candidate) for one in lessons])
        pairs = [it for it in zip(rows, lessons, strict=True) if len(it[0].ids) <= _MOST_PIECES]
        grouped = length_batches([len(row.ids) for row, _ in pairs], settings.batch_pieces, rng)
        batches += [[pairs[at] for at in batch] for batch in grouped]
    if not batches:
        return
    usual = sum(map(len, batches)) / len(batches)

    def loss_at(step: int) -> Tensor:
        share = processes.own_share(batches[step])
        odds, _ = network([row for row, _ in share])
        return _losses(odds, [lesson for _, lesson in share]).mean() * len(batches[step]) / usual

    is_first = not any(one.any() for one in adapter.changes.up.values())
    rate = settings.learning_rate if is_first else settings.later_learning_rate
    data = hashlib.sha256(repr(epochs).encode()).hexdigest()
    fit(
        adapter,
        loss_at,
        Schedule(len(batches), rate, seed, clip=1.0),
        title=f"Training the check, {checkpoint.stem.replace('-', ' ')}",
        checkpoint=checkpoint,
        settings={"rate": rate, "rank": settings.rank, "seed": seed, "data": data},
    )


def _losses(odds: Tensor, lessons: list[Lesson]) -> Tensor:
    """Sum each lesson's cross-entropy over its known answers: (lessons, 2) to (lessons,)."""
    known = [[-1 if it is None else it for it in (one.meaning, one.writing)] for one in lessons]
    targets = odds.new_tensor(known)
    losses = functional.binary_cross_entropy_with_logits(odds, targets.clamp(0), reduction="none")
    return (losses * (targets >= 0)).sum(1)


def _calibrate(
    network: Network, lessons: list[Lesson], threshold: float
) -> tuple[dict[str, float], dict[str, Any]]:
    """Fit the line from the joint log-odds to the log-odds that a reader accepts (Platt 1999)."""
    rows = encode([(one.source, one.candidate) for one in lessons])
    pairs = [it for it in zip(rows, lessons, strict=True) if len(it[0].ids) <= _MOST_PIECES]
    odds = torch.tensor([joint_log_odds(*one) for one in network.read([row for row, _ in pairs])])
    targets = torch.tensor([float(lesson.acceptance) for _, lesson in pairs])
    line = torch.tensor([1.0, 0.0], requires_grad=True)
    optimizer = torch.optim.LBFGS([line], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        found = functional.binary_cross_entropy_with_logits(line[0] * odds + line[1], targets)
        found.backward()
        return found

    optimizer.step(loss)
    slope, shift = (round(one, 3) for one in line.tolist())
    accepted = ((slope * odds + shift).sigmoid() >= threshold).float()
    return {"slope": slope, "shift": shift}, {
        "dev pairs": len(pairs),
        "good accepted": round(100 * accepted[targets == 1].mean().item(), 1),
        "bad accepted": round(100 * accepted[targets == 0].mean().item(), 1),
    }
