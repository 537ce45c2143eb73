"""The model behind the built-in check: an entailment model, adapted to answer two questions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from advsup.neural import deberta, int8
from advsup.neural.batching import map_by_length
from advsup.neural.low_rank import LowRank
from advsup.neural.pretrained import Weights, read_tokenizer
from advsup.text.detokenise import detokenise
from advsup.validity.protocol import BASE_MODEL

KEPT, MOVED, CHANGED = range(3)
_MARKS = 3
_UNKNOWN_PIECE = 3
# The later blocks of an entailment model keep little of the single words.
_DEPTH_OF_FAULTS = 9
_PIECES_PER_BATCH = 600


@cache
def tokenizer() -> Tokenizer:
    return read_tokenizer(BASE_MODEL)


def spelt_plainly(text: str) -> str:
    """Remove what people vary freely: capitals, curly quotes and the spaces around marks."""
    return detokenise(text.translate({0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"'})).lower()


@dataclass(frozen=True)
class Row:
    """A pair as the model reads it. Each piece's mark tells its side and what became of it."""

    texts: tuple[str, str]
    ids: list[int]
    marks: list[int]
    offsets: list[tuple[int, int]]

    @property
    def shows_every_change(self) -> bool:
        """Whether the characters that the model has no piece for are the same on both sides."""
        unknown: tuple[list[str], list[str]] = [], []
        for piece, mark, (start, end) in zip(self.ids, self.marks, self.offsets, strict=True):
            if piece == _UNKNOWN_PIECE:
                unknown[mark // _MARKS].append(self.texts[mark // _MARKS][start:end].strip())
        return unknown[0] == unknown[1]

    def place(self, piece: int) -> tuple[int, int, bool]:
        """Give a piece's side, the offset of its last character there, and whether it moved."""
        side, fate = divmod(self.marks[piece], _MARKS)
        return side, self.offsets[piece][1] - 1, fate == MOVED


def encode(pairs: Sequence[tuple[str, str]]) -> list[Row]:
    plain = [(spelt_plainly(source), spelt_plainly(candidate)) for source, candidate in pairs]
    rows = []
    for texts, pieces in zip(plain, tokenizer().encode_batch(plain), strict=True):
        ids, middle = pieces.ids, pieces.special_tokens_mask.index(1, 1)
        old, new = _fates(ids[1:middle], ids[middle + 1 : -1])
        marks = [KEPT, *old, KEPT, *(_MARKS + fate for fate in (*new, KEPT))]
        rows.append(Row(texts, ids, marks, pieces.offsets))
    return rows


def _fates(old: list[int], new: list[int]) -> tuple[list[int], list[int]]:
    """Say of each piece whether it stayed in place, stands elsewhere, or is on one side only."""
    kept: tuple[set[int], set[int]] = set(), set()
    for at, to, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        kept[0].update(range(at, at + size))
        kept[1].update(range(to, to + size))

    def fates(side: int) -> list[int]:
        own, other = (old, new) if side == 0 else (new, old)
        loose = {piece for at, piece in enumerate(other) if at not in kept[1 - side]}
        return [
            KEPT if at in kept[side] else MOVED if piece in loose else CHANGED
            for at, piece in enumerate(own)
        ]

    return fates(0), fates(1)


class Adapter(nn.Module):
    """What is trained. Both heads answer: is the meaning the same, and is it as well written?"""

    def __init__(self, rank: int) -> None:
        super().__init__()
        layers = range(deberta.LAYERS)
        shapes = {f"{at}_{name}": it for at in layers for name, it in deberta.SHAPES.items()}
        self.changes = LowRank(shapes, rank)
        self.marks = nn.Parameter(torch.zeros(2 * _MARKS, deberta.WIDTH))
        self.whole = nn.Linear(deberta.WIDTH, 2)
        self.faults = nn.Sequential(nn.Linear(deberta.WIDTH, 128), nn.GELU(), nn.Linear(128, 2))


class Network:
    def __init__(self, adapter: Adapter, trainable: bool = False) -> None:
        self._adapter = adapter
        make = adapter.changes.trainable if trainable else adapter.changes.merged
        self._encoder = deberta.Deberta(Weights(BASE_MODEL, adapter.marks.device), make)
        if int8.is_used_on(adapter.marks.device):
            with torch.no_grad():
                self(encode(list(zip(int8.SAMPLE, int8.SAMPLE[1:], strict=False))))

    def __call__(self, rows: Sequence[Row]) -> tuple[Tensor, list[Tensor]]:
        """Give the log-odds of both answers, (rows, 2), and each row's faults, (pieces, 2).

        The worst of the pieces that did not stay in place lowers the answer for the whole pair.
        """
        adapter = self._adapter
        marks = torch.tensor([it for row in rows for it in row.marks], device=adapter.marks.device)
        added = functional.embedding(marks, adapter.marks)
        pooled, pieces = self._encoder([row.ids for row in rows], added, _DEPTH_OF_FAULTS)
        faults = adapter.faults(pieces).masked_fill((marks % _MARKS == KEPT)[:, None], -30.0)
        by_row = list(faults.split([len(row.ids) for row in rows]))
        worst = functional.softplus(torch.stack([one.logsumexp(0) for one in by_row]))
        return adapter.whole(pooled) - worst, by_row

    @torch.inference_mode()
    def read(self, rows: Sequence[Row]) -> list[tuple["Answer", "Answer"]]:
        """Give each row's answers on its meaning and on its writing."""
        return map_by_length(self._read, rows, [len(row.ids) for row in rows], _PIECES_PER_BATCH)

    def _read(self, rows: list[Row]) -> list[tuple["Answer", "Answer"]]:
        odds, faults = self(rows)
        worst = torch.stack([one.argmax(0) for one in faults]).tolist()
        return [
            (Answer(meaning, pieces[0]), Answer(writing, pieces[1]))
            for (meaning, writing), pieces in zip(odds.tolist(), worst, strict=True)
        ]


class Answer(NamedTuple):
    log_odds: float
    worst_piece: int


def joint_log_odds(meaning: Answer, writing: Answer) -> float:
    """Give the log-odds that both answers are yes."""
    first, second = meaning.log_odds, writing.log_odds
    return -math.log(math.exp(-first) + math.exp(-second) + math.exp(-first - second))
