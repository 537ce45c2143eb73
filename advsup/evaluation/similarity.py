"""S-BERT: the sentence embeddings that the paper compares outputs and references with."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from advsup.hub import load_pretrained
from advsup.neural import devices
from advsup.neural.batching import map_by_length

if TYPE_CHECKING:
    import torch
    from torch import Tensor

S_BERT_MODEL = "sentence-transformers/paraphrase-distilroberta-base-v1"
_PIECES_PER_BATCH = 800
# The model's own limit in sentence-transformers.
_MOST_PIECES = 128


def embed(texts: Sequence[str]) -> list["Tensor"]:
    """Give a unit vector, (768,), for each text: the mean over its pieces."""
    import torch

    tokenizer, model = _load(devices.current())

    @torch.inference_mode()
    def encode(batch: list[list[int]]) -> list["Tensor"]:
        rows = [torch.tensor(row) for row in batch]
        filler = tokenizer.pad_token_id
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=filler)
        ids = ids.to(model.device)
        mask = ids != filler  # (batch, pieces)
        states = model(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        vectors = torch.nn.functional.normalize((states * mask.unsqueeze(-1)).sum(1), dim=-1)
        # A view would keep its whole batch alive in a cache.
        return [vector.clone() for vector in vectors.cpu()]

    rows = tokenizer(list(texts), truncation=True, max_length=_MOST_PIECES).input_ids
    return map_by_length(encode, rows, list(map(len, rows)), _PIECES_PER_BATCH)


@cache
def _load(device: "torch.device") -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    tokenizer = load_pretrained(AutoTokenizer, S_BERT_MODEL)
    return tokenizer, load_pretrained(AutoModel, S_BERT_MODEL).to(device).eval()
