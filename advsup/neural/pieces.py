"""MiniLM's word pieces and their vectors, which every built-in model reads and none trains."""

from collections.abc import Sequence
from functools import cache, lru_cache

import torch
from tokenizers import Tokenizer
from torch import Tensor

from advsup.neural.pretrained import Weights, read_tokenizer

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384
PAD, UNKNOWN, START, END, MASK = 0, 100, 101, 102, 103
_MOST_PIECES_IN_A_WORD = 6


@cache
def tokenizer() -> Tokenizer:
    return read_tokenizer(MINILM)


@cache
def vectors(device: torch.device) -> Tensor:
    """Give the piece vectors as MiniLM has them: (pieces, WIDTH)."""
    # Training must be able to use a table that was first asked for in inference mode.
    with torch.inference_mode(False):
        return Weights(MINILM, device)["embeddings.word_embeddings.weight"]


@cache
def standard_vectors(device: torch.device) -> Tensor:
    """Give the piece vectors with mean 0 and variance 1 in each dimension: (pieces, WIDTH)."""
    with torch.inference_mode(False):
        raw = vectors(torch.device("cpu"))
        return (raw - raw.mean(0)).div_(raw.std(0)).to(device)


@lru_cache(maxsize=200_000)
def word_pieces(word: str) -> tuple[int, ...]:
    """Split a word into at least one piece id. A very long one, like a URL, keeps its two ends."""
    ids = tokenizer().encode(word, add_special_tokens=False).ids or [UNKNOWN]
    if len(ids) > _MOST_PIECES_IN_A_WORD:
        ids = ids[: _MOST_PIECES_IN_A_WORD - 2] + ids[-2:]
    return tuple(ids)


def pad(
    rows: Sequence[Sequence[int]], value: int = PAD, device: torch.device | None = None
) -> Tensor:
    """Pad rows of unequal length into one tensor: (rows, longest)."""
    longest = max(map(len, rows))
    padded = [[*row, *[value] * (longest - len(row))] for row in rows]
    return torch.tensor(padded, dtype=torch.long, device=device)


def reverse_padded(states: Tensor, padding: Tensor) -> Tensor:
    """Reverse each row of (batch, positions, width), leaving its padding on the right."""
    positions = torch.arange(states.size(1), device=states.device)
    mirrored = (~padding).sum(1, keepdim=True) - 1 - positions
    order = torch.where(padding, positions, mirrored)
    return states.gather(1, order[..., None].expand_as(states))
