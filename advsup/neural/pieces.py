"""MiniLM's word pieces and their vectors, which every built-in model reads and none trains."""

from collections.abc import Sequence
from functools import cache, lru_cache

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor

from advsup.hub import hub_file

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384
PAD, UNKNOWN, START, END, MASK = 0, 100, 101, 102, 103
_MOST_PIECES_IN_A_WORD = 6


@cache
def tokenizer() -> Tokenizer:
    loaded = Tokenizer.from_file(str(hub_file(MINILM, "tokenizer.json")))
    loaded.no_padding()
    loaded.no_truncation()
    return loaded


@cache
def vectors() -> Tensor:
    """The piece vectors as MiniLM has them: (pieces, WIDTH)."""
    with safe_open(hub_file(MINILM, "model.safetensors"), "pt") as weights:
        return weights.get_tensor("embeddings.word_embeddings.weight")


@cache
def standard_vectors() -> Tensor:
    """The piece vectors with zero mean and unit variance in each dimension: (pieces, WIDTH)."""
    return (vectors() - vectors().mean(0)) / vectors().std(0)


@lru_cache(maxsize=200_000)
def word_pieces(word: str) -> tuple[int, ...]:
    """At least one piece id. A very long word, such as a URL, keeps its two ends."""
    ids = tokenizer().encode(word, add_special_tokens=False).ids or [UNKNOWN]
    if len(ids) > _MOST_PIECES_IN_A_WORD:
        ids = ids[: _MOST_PIECES_IN_A_WORD - 2] + ids[-2:]
    return tuple(ids)


def pad(rows: Sequence[Sequence[int]], value: int = PAD) -> Tensor:
    """Rows of unequal length as one tensor: (rows, longest)."""
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (longest - len(row))] for row in rows], dtype=torch.long)


def reverse_padded(states: Tensor, padding: Tensor) -> Tensor:
    """Reverse each row of (batch, positions, width), leaving its padding on the right."""
    positions = torch.arange(states.size(1))
    mirrored = (~padding).sum(1, keepdim=True) - 1 - positions
    order = torch.where(padding, positions, mirrored)
    return states.gather(1, order[..., None].expand_as(states))
