"""A loaded paraphrasing model: the shipped adapter on its base, or a user's own."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import torch
from more_itertools import chunked
from torch import Tensor

from advsup.neural import int8, saving
from advsup.neural.batching import width_batches
from advsup.neural.int8 import Layer
from advsup.neural.low_rank import LowRank
from advsup.neural.seq2seq import Seq2Seq
from advsup.paraphrase.natural.branching import likely_swaps
from advsup.paraphrase.natural.prompts import FREELY, WORD_BY_WORD
from advsup.paraphrase.swaps import Swap

# Set on reserved sentences, where readers rejected more of the less likely edits.
_LEAST_CHANCE = 0.1
_PADDED_TO, _MOST_PIECES = 16, 160
# The pieces in a batch. Every branch and beam holds its own copy of what the decoder has read.
_PIECES_AT_ONCE = 384
_REWORDINGS = 2


class Generator:
    def __init__(self, base: str, adapter: Path | None, device: torch.device) -> None:
        self.network, changes = Seq2Seq(base, device), None
        config = self.network.model.config
        own = getattr(config, "prefix", None) or "paraphrase: " * ("t5" in config.model_type)
        self._prompts = (WORD_BY_WORD, FREELY) if adapter else (own, own)
        if adapter:
            rank = saving.read_config(adapter, "natural")["settings"]["rank"]
            with torch.random.fork_rng([]):
                changes = new_adapter(self.network, rank)
            saving.load_weights(changes, adapter)
            changes.to(device)

        def make(name: str, weight: Tensor, bias: Tensor) -> Layer:
            if changes and name in changes.up:
                return changes.merged(name, weight, bias)
            return int8.linear(weight, bias, int8.is_used_on(device))

        self.network.swap_layers(make)

    def swaps(self, sentences: Sequence[str]) -> list[list[Swap]]:
        found: dict[str, list[Swap]] = {}
        opening = self._prompts[0]
        for prompts, width in self._batches([opening + one for one in sentences]):
            batch = [one.removeprefix(opening) for one in prompts]
            swaps = likely_swaps(self.network, prompts, batch, _LEAST_CHANCE, width)
            found.update(zip(batch, swaps, strict=True))
        return [found.get(one, []) for one in sentences]

    def rewordings(self, sentences: Sequence[str]) -> list[list[str]]:
        """Give the likeliest whole paraphrases of each sentence, or none if it is too long."""
        prompts = [self._prompts[1] + one for one in sentences]
        tokenizer = self.network.tokenizer
        found: dict[str, list[str]] = {}
        for batch, width in self._batches(prompts):
            inputs = tokenizer(batch, padding="max_length", max_length=width, return_tensors="pt")
            written = self.network.model.generate(
                input_ids=inputs.input_ids.to(self.network.device),
                attention_mask=inputs.attention_mask.to(self.network.device),
                do_sample=False,
                num_beams=_REWORDINGS,
                num_return_sequences=_REWORDINGS,
                max_new_tokens=2 * width,
                early_stopping=True,
            )
            texts = tokenizer.batch_decode(written, skip_special_tokens=True)
            found |= dict(zip(batch, chunked(texts, _REWORDINGS), strict=True))
        return [found.get(one, []) for one in prompts]

    def _batches(self, prompts: Sequence[str]) -> Iterator[tuple[list[str], int]]:
        """Give prompts that pad to one width, with that width."""
        measured = sorted((len(self.network.tokenizer(it).input_ids), it) for it in prompts)
        return width_batches(measured, _PADDED_TO, _MOST_PIECES, _PIECES_AT_ONCE)


def new_adapter(network: Seq2Seq, rank: int) -> LowRank:
    """The first half of the encoder stays as it is, which spares training a tenth of its work."""
    frozen = (
        "lm_head",
        *(f"encoder_block_{at}_" for at in range(network.model.config.num_layers // 2)),
    )
    return LowRank(
        {name: it for name, it in network.shapes.items() if not name.startswith(frozen)}, rank
    )


@lru_cache(maxsize=1)
def load_generator(
    base: str, adapter: Path | None, version: str, device: torch.device
) -> Generator:
    """The `version` keeps a folder that was trained again from being served from memory."""
    return Generator(base, adapter, device)
