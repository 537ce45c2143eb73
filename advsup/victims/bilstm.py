"""The paper's victim: a bidirectional LSTM, here over MiniLM's word-piece vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from advsup.neural import devices, pieces, saving
from advsup.neural.batching import map_by_length
from advsup.neural.dropout import ByteDropout
from advsup.victims.protocol import Prediction

SHIPPED = saving.SHIPPED / "bilstm"
_PIECES_PER_BATCH = 4000
# With fewer, the loop in `infer` costs more than it saves.
_ROWS_FOR_SHARING = 16


def encode(texts: Sequence[str]) -> list[list[int]]:
    encodings = pieces.tokenizer().encode_batch(list(texts), add_special_tokens=False)
    return [encoding.ids or [pieces.UNKNOWN] for encoding in encodings]


class BiLstm(nn.Module):
    def __init__(self, classes: int, hidden: int = 150, dropout: float = 0.4) -> None:
        super().__init__()
        self.dropout = ByteDropout(dropout)
        # Two plain LSTMs, because one over packed sequences misses the fast CPU kernel.
        self.rightward = nn.LSTM(pieces.WIDTH, hidden, batch_first=True)
        self.leftward = nn.LSTM(pieces.WIDTH, hidden, batch_first=True)
        self.output = nn.Linear(2 * hidden, classes)

    def forward(self, ids: Tensor) -> Tensor:
        """Turn piece ids, (batch, pieces), padded on the right, into logits, (batch, classes)."""
        padding = ids == pieces.PAD
        words = self.dropout(pieces.standard_vectors(ids.device)[ids])
        rightward, _ = self.rightward(words)
        leftward, _ = self.leftward(pieces.reverse_padded(words, padding))
        states = torch.cat([rightward, leftward], -1).masked_fill(padding[..., None], -1.0)
        return self.output(self.dropout(states.max(1).values))

    def infer(self, ids: Tensor) -> Tensor:
        """Do as `forward` with no dropout or gradient, twice as fast on a CPU for many rows.

        Most of the work is on a piece's vector alone, so it is done once for each distinct piece.
        """
        padding, sides = ids == pieces.PAD, (self.rightward, self.leftward)
        distinct, places = ids.unique(return_inverse=True)
        words = pieces.standard_vectors(ids.device)[distinct]
        orders = places, pieces.reverse_padded(places[..., None], padding)[..., 0]
        found = [_peaks(*side, words, padding) for side in zip(sides, orders, strict=True)]
        return self.output(torch.cat(found, 1))


def _peaks(lstm: Any, places: Tensor, words: Tensor, padding: Tensor) -> Tensor:
    """Give the largest states, (batch, hidden), of an LSTM that reads `words[places]`."""
    inputs = functional.linear(words, lstm.weight_ih_l0, lstm.bias_ih_l0 + lstm.bias_hh_l0)
    state = cell = words.new_zeros(len(places), lstm.hidden_size)
    peaks, recurrent = state - 1, lstm.weight_hh_l0.T.contiguous()
    for step, ended in zip(places.T, padding.T[..., None], strict=True):
        gates = inputs.index_select(0, step).addmm_(state, recurrent)
        entering, keeping, _, showing = gates.sigmoid().chunk(4, 1)
        cell = torch.addcmul(keeping * cell, entering, gates.chunk(4, 1)[2].tanh())
        state = showing * cell.tanh()
        peaks = torch.maximum(peaks, state.masked_fill(ended, -1.0))
    return peaks


class BiLstmClassifier:
    def __init__(self, model: BiLstm, labels: Sequence[str], name: str = "bilstm") -> None:
        self.model, self.labels, self.name = model, labels, name

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> Self:
        config = saving.read_config(folder, "classifier")
        model = BiLstm(len(config["labels"]), config["hidden"])
        saving.load_weights(model, folder)
        return cls(
            model.to(devices.current()), config["labels"], f"bilstm@{saving.fingerprint(folder)}"
        )

    def save(self, folder: Path, notes: dict[str, Any]) -> None:
        config = {"labels": self.labels, "hidden": self.model.rightward.hidden_size}
        saving.save_model(self.model, folder, "classifier", config | notes)

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        rows = encode(texts)
        return map_by_length(self._predict_batch, rows, list(map(len, rows)), _PIECES_PER_BATCH)

    @torch.inference_mode()
    def _predict_batch(self, rows: list[list[int]]) -> list[Prediction]:
        ids = pieces.pad(rows, device=devices.of(self.model))
        is_wide = ids.device.type == "cpu" and len(rows) >= _ROWS_FOR_SHARING
        logits = self.model.infer(ids) if is_wide else self.model(ids)
        return [Prediction.best_of(self.labels, row) for row in logits.softmax(-1).tolist()]
