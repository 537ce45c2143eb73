"""The two pretrained models behind the check: entailment and fluency."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch

from advsup.hub import load_pretrained
from advsup.neural.batching import map_by_length
from advsup.neural.training import has_bfloat16

ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
FLUENCY_MODEL = "distilbert/distilgpt2"
_PIECES_PER_BATCH = 800
_MOST_PIECES = 512


def entailment(pairs: Sequence[tuple[str, str]]) -> list[float | None]:
    """The probability that each first text entails the second; None if they are too long."""
    if not pairs:
        return []
    tokenizer, model = _load("AutoModelForSequenceClassification", ENTAILMENT_MODEL)

    @torch.inference_mode()
    def score(batch: list[list[int]]) -> Sequence[float | None]:
        if max(map(len, batch)) > _MOST_PIECES:
            return [None] * len(batch)
        logits = model(**_padded(batch, tokenizer.pad_token_id)).logits.float()
        return logits.softmax(-1)[:, model.config.label2id["entailment"]].tolist()

    premises, hypotheses = map(list, zip(*pairs, strict=True))
    rows = tokenizer(premises, hypotheses, verbose=False)["input_ids"]
    return map_by_length(score, rows, list(map(len, rows)), _PIECES_PER_BATCH)


@dataclass(frozen=True)
class Surprisal:
    """A text's negative log-probability in nats, piece by piece, and each piece's last offset."""

    nats: Sequence[float]
    offsets: Sequence[int]

    @property
    def total(self) -> float:
        return sum(self.nats)

    def within(self, characters: range) -> float:
        pieces = zip(self.nats, self.offsets, strict=True)
        return sum(nats for nats, offset in pieces if offset in characters)


def surprisal(texts: Sequence[str]) -> list[Surprisal | None]:
    """None for a text that is too long."""
    if not texts:
        return []
    tokenizer, model = _load("AutoModelForCausalLM", FLUENCY_MODEL)

    @torch.inference_mode()
    def score(batch: list[list[int]]) -> Sequence[list[float] | None]:
        if max(map(len, batch)) > _MOST_PIECES:
            return [None] * len(batch)
        inputs = _padded([row[:-1] for row in batch], tokenizer.eos_token_id)
        logits = model(**inputs, use_cache=False).logits
        return [
            torch.nn.functional.cross_entropy(
                scores[: len(row) - 1].float(), torch.tensor(row[1:]), reduction="none"
            ).tolist()
            for scores, row in zip(logits, batch, strict=True)
        ]

    distinct = list(dict.fromkeys(texts))
    pieces = tokenizer(distinct, verbose=False, return_offsets_mapping=True)
    rows = [[tokenizer.bos_token_id, *row] for row in pieces.input_ids]
    scores = map_by_length(score, rows, list(map(len, rows)), _PIECES_PER_BATCH)
    by_text = {
        text: Surprisal(nats, [end - 1 for _, end in spans]) if nats else None
        for text, nats, spans in zip(distinct, scores, pieces.offset_mapping, strict=True)
    }
    return [by_text[text] for text in texts]


@cache
def _load(kind: str, name: str) -> tuple[Any, Any]:
    import transformers

    tokenizer = load_pretrained(transformers.AutoTokenizer, name)
    model = load_pretrained(getattr(transformers, kind), name).eval()
    return tokenizer, model.bfloat16() if has_bfloat16() else model


def _padded(rows: Sequence[Sequence[int]], filler: int) -> dict[str, torch.Tensor]:
    width = max(map(len, rows))
    return {
        "input_ids": torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows]),
        "attention_mask": torch.tensor([[1] * len(row) + [0] * (width - len(row)) for row in rows]),
    }
