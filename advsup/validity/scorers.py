"""The two pretrained models behind the check: entailment and fluency."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import torch
from cachetools import LRUCache
from more_itertools import constrained_batches

from advsup.memory import remembered
from advsup.neural import devices, int8
from advsup.neural.batching import map_by_length
from advsup.neural.deberta import Deberta
from advsup.neural.gpt2 import Gpt2
from advsup.neural.pretrained import Weights, read_tokenizer

ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
FLUENCY_MODEL = "distilbert/distilgpt2"
_ENTAILMENT_CLASS = 1
_START_OF_TEXT = 50256
_PIECES_PER_BATCH = 600
_MOST_PIECES = 512
# A search brings the same source back with each new candidate.
_TEXTS_REMEMBERED = 5000


def entailment(pairs: Sequence[tuple[str, str]]) -> list[float | None]:
    """Give the probability that each first text entails the second, or None for a long pair."""
    return _entailment(devices.current())(pairs) if pairs else []


@dataclass(frozen=True)
class Surprisal:
    """Holds the negative log-probability of each piece of a text, and the piece's last offset."""

    nats: Sequence[float]
    offsets: Sequence[int]

    @property
    def total(self) -> float:
        return sum(self.nats)

    def within(self, characters: range) -> float:
        pieces = zip(self.nats, self.offsets, strict=True)
        return sum(nats for nats, offset in pieces if offset in characters)


def surprisal(texts: Sequence[str]) -> list[Surprisal | None]:
    """Score how unlikely each text is, giving None for one that is empty or too long."""
    return _fluency(devices.current())(texts) if texts else []


class EntailmentScorer:
    def __init__(self, device: torch.device) -> None:
        self._tokenizer = read_tokenizer(ENTAILMENT_MODEL)
        self._model = Deberta(Weights(ENTAILMENT_MODEL, device))

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
        rows = [pieces.ids for pieces in self._tokenizer.encode_batch(list(pairs))]
        return map_by_length(self._score, rows, list(map(len, rows)), _PIECES_PER_BATCH)

    def _score(self, rows: list[list[int]]) -> Sequence[float | None]:
        # A row this long is alone in its batch.
        if len(rows[0]) > _MOST_PIECES:
            return [None]
        return self._model(rows).softmax(-1)[:, _ENTAILMENT_CLASS].tolist()


class FluencyScorer:
    def __init__(self, device: torch.device, in_int8: bool) -> None:
        self._tokenizer = read_tokenizer(FLUENCY_MODEL)
        self._model = Gpt2(Weights(FLUENCY_MODEL, device), in_int8)
        self._recent: LRUCache[str, Surprisal | None] = LRUCache(_TEXTS_REMEMBERED)
        if in_int8:
            self._score(int8.SAMPLE)

    def __call__(self, texts: Sequence[str]) -> list[Surprisal | None]:
        return remembered(self._recent, texts, self._score)

    def _score(self, texts: Sequence[str]) -> list[Surprisal | None]:
        # In alphabetical order, texts that begin alike fall in one batch.
        ordered = sorted(texts)
        pieces = dict(zip(ordered, self._tokenizer.encode_batch(ordered), strict=True))
        lengths = {text: len(one) for text, one in pieces.items() if 0 < len(one) < _MOST_PIECES}
        scores = {}
        for batch in constrained_batches(lengths, _PIECES_PER_BATCH, get_len=lengths.__getitem__):
            rows = [[_START_OF_TEXT, *pieces[text].ids] for text in batch]
            for text, nats in zip(batch, self._model(rows), strict=True):
                scores[text] = Surprisal(nats, [end - 1 for _, end in pieces[text].offsets])
        return [scores.get(text) for text in texts]


@cache
def _entailment(device: torch.device) -> EntailmentScorer:
    return EntailmentScorer(device)


@cache
def _fluency(device: torch.device) -> FluencyScorer:
    return FluencyScorer(device, int8.is_used_on(device))
