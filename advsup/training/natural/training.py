"""Training the adapter that makes an encoder-decoder reword."""

import hashlib
import random
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from more_itertools import map_reduce
from torch import Tensor

from advsup.errors import AdvsupError
from advsup.neural import devices, int8, processes, saving
from advsup.neural.batching import length_batches, training_batches
from advsup.neural.int8 import Layer
from advsup.neural.recipes import apply_recipe
from advsup.neural.seq2seq import Seq2Seq
from advsup.neural.training import Schedule, fit
from advsup.paraphrase.natural.generator import new_adapter
from advsup.paraphrase.natural.phrase_writer import PhraseWriter
from advsup.paraphrase.natural.prompts import BASE_MODEL, FREELY, MOST_WORDS_REWORDED, WORD_BY_WORD
from advsup.training.check.labels import DataDir, read_labels, read_table
from advsup.training.check.sets import NATURAL, may_learn_from
from advsup.training.natural.templates import template_lessons
from advsup.training.natural.wordings import read_wordings

Pair = tuple[str, str]
_PAIRS_HELD_OUT = 100


@dataclass(frozen=True)
class NaturalSettings:
    """`pairs` is how many are drawn from all that there are, or 0 for every one. The default is
    what two cores can train on in twenty minutes. With `templates` it learns to follow a
    template, and starts from the shipped adapter if its base and rank are that one's."""

    base: str = BASE_MODEL
    rank: int = 16
    templates: bool = False
    pairs: int = 5400
    epochs: int = 1
    batch_pieces: int = 1000
    learning_rate: float = 2e-3
    seed: int = 0


def train_natural(
    folder: Path,
    recipe: str | Path | None,
    seed: int | None,
    data_dir: DataDir,
    wordings: str | Path,
    labels: str | Path,
) -> dict[str, Any]:
    settings = apply_recipe(NaturalSettings(), recipe)
    if not (settings.rank and settings.epochs):
        raise AdvsupError(f"In {recipe}, rank and epochs must be above 0.")
    seed = settings.seed if seed is None else seed
    rng, device = random.Random(seed), devices.current()
    pairs: list[Any]
    if settings.templates:
        pairs = template_lessons(settings.pairs and settings.pairs + _PAIRS_HELD_OUT, data_dir, rng)
    else:
        pairs = list(_pairs(Path(wordings).expanduser(), Path(labels).expanduser(), data_dir, rng))
    rng.shuffle(pairs)
    held = min(_PAIRS_HELD_OUT, len(pairs) // 10)
    held_out, pairs = pairs[:held], pairs[held:][: settings.pairs or None]
    network = Seq2Seq(settings.base, device)
    torch.manual_seed(seed)
    adapter = new_adapter(network, settings.rank)
    if settings.templates and (settings.base, settings.rank) == (BASE_MODEL, NaturalSettings.rank):
        saving.load_weights(adapter, saving.SHIPPED / "natural")
    adapter.to(device)

    def make(name: str, weight: Tensor, bias: Tensor) -> Layer:
        if name in adapter.up:
            return adapter.trainable(name, weight, bias)
        # The last layer's gradient is nearly all zeros, which int8 cannot hold.
        return int8.linear(weight, bias, name != "lm_head" and int8.is_used_on(device))

    network.swap_layers(make)
    task: Any = PhraseWriter(network) if settings.templates else _Rewording(network)
    lengths = list(map(task.length, pairs))
    batches = training_batches(lengths, settings.batch_pieces, settings.epochs, seed)
    data = hashlib.sha256(repr(pairs).encode()).hexdigest()
    with processes.process_group(device):
        seconds = fit(
            adapter,
            lambda step: task.loss([pairs[at] for at in processes.own_share(batches[step])]),
            Schedule(len(batches), settings.learning_rate, seed, clip=1.0),
            title="Training the paraphraser",
            checkpoint=folder / "checkpoint.safetensors",
            settings=asdict(settings) | {"seed": seed, "data": data},
        )
        if processes.rank():
            return {}
    with torch.no_grad():
        groups = length_batches(list(map(task.length, held_out)), settings.batch_pieces)
        losses = [task.loss([held_out[at] for at in one]).item() * len(one) for one in groups]
    scores = {"training pairs": len(pairs), "held-out loss": round(sum(losses) / max(held, 1), 3)}
    scores["minutes"] = round(seconds / 60, 1)
    config = {"settings": asdict(settings) | {"seed": seed}, "scores": scores}
    saving.save_model(adapter, folder, "natural", config)
    return scores


def _pairs(wordings: Path, labels: Path, data_dir: DataDir, rng: random.Random) -> Iterator[Pair]:
    """Give each prompt with its paraphrase."""
    written = (one for one in read_wordings(wordings, data_dir) if one.grade == "written")
    for source, own in map_reduce(written, lambda one: one.text).items():
        text, done = source, len(source)
        for (start, end), options in sorted(map_reduce(own, lambda it: (it.start, it.end)).items())[
            ::-1
        ]:
            if end <= done:
                text, done = text[:start] + rng.choice(options).replacement + text[end:], start
        yield WORD_BY_WORD + source, text
    free = [
        (one.source, one.candidate)
        for one in read_labels(labels, data_dir)
        if one.origin == "everyday" and one.meaning == 2
    ]
    for row in read_table(NATURAL, data_dir):
        if row["kind"] != "words":
            free.append((row["source"], row["paraphrase"]))
        elif may_learn_from(row["source"], data_dir):
            yield WORD_BY_WORD + row["source"], row["paraphrase"]
    for source, text in free:
        if len(source.split()) <= MOST_WORDS_REWORDED and may_learn_from(source, data_dir):
            yield FREELY + source, text


@dataclass(frozen=True)
class _Rewording:
    network: Seq2Seq

    def length(self, pair: Pair) -> int:
        return sum(len(self.network.tokenizer(text).input_ids) for text in pair)

    def loss(self, pairs: list[Pair]) -> Tensor:
        prompts, targets = map(list, zip(*pairs, strict=True))
        tokenizer, device = self.network.tokenizer, self.network.device
        batch = tokenizer(prompts, text_target=targets, padding=True, return_tensors="pt")
        batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
        return self.network.model(**batch.to(device), use_cache=False).loss
