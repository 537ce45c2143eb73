"""The built-in parser's network: MiniLM, a tagger and a classifier over spans."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from advsup.hub import hub_file
from advsup.neural import pieces
from advsup.neural.dropout import ByteDropout

MOST_PIECES = 512
_SPAN_WIDTH = 256
_SPELLINGS = {"``": '"', "''": '"', "“": '"', "”": '"', "`": "'", "‘": "'", "—": "--", "…": "..."}
_ATTENTION_ROLES = ("query", "key", "value")
_MINILM_LAYER_NAMES = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


@dataclass(frozen=True)
class WordBatch:
    """Sentences are held as pieces. `first` and `last` count the two end markers as words."""

    ids: Tensor  # (batch, pieces)
    shapes: Tensor  # (batch, pieces): letter case, and whether the piece opens a word
    first: Tensor  # (batch, words + 2): position of each word's first piece
    last: Tensor  # (batch, words + 2)
    lengths: Tensor  # (batch,) in words

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]], device: torch.device) -> Self:
        ids, shapes, first, last = (
            pieces.pad(rows, device=device) for rows in zip(*map(_encode, sentences), strict=True)
        )
        lengths = torch.tensor([len(words) for words in sentences], device=device)
        return cls(ids, shapes, first, last, lengths)

    def spans(self) -> tuple[Tensor, Tensor, Tensor]:
        """List the sentence, start and (exclusive) end of every span, as three of (spans,)."""
        posts = torch.arange(self.first.size(1) - 1, device=self.ids.device)
        inside = (posts[:, None] < posts) & (posts <= self.lengths[:, None, None])
        sentence, start, end = inside.nonzero(as_tuple=True)
        return sentence, start, end


def _encode(words: Sequence[str]) -> tuple[list[int], list[int], list[int], list[int]]:
    split = [pieces.word_pieces(_SPELLINGS.get(word, word).replace("’", "'")) for word in words]
    if sum(map(len, split)) > MOST_PIECES - 2:
        split = [word[:1] for word in split]
    ids, shapes, first, last = [pieces.START], [0], [0], [0]
    shouting = all(word == word.upper() for word in words)
    for word, word_ids in zip(words, split, strict=True):
        case = 0 if shouting or word == word.lower() else 1 + (word.isupper() and len(word) > 1)
        first.append(len(ids))
        ids += word_ids
        shapes += [1 + case] + [4 + case] * (len(word_ids) - 1)
        last.append(len(ids) - 1)
    return [*ids, pieces.END], [*shapes, 0], [*first, len(ids)], [*last, len(ids)]


class SpanModel(nn.Module):
    def __init__(self, tags: int, labels: int, layers: int = 6) -> None:
        super().__init__()
        width = pieces.WIDTH
        self.positions = nn.Embedding(MOST_PIECES, width)
        self.shapes = nn.Embedding(7, width)
        self.input_norm = nn.LayerNorm(width, eps=1e-12)
        self.layers = nn.ModuleList(_encoder_layer(width) for _ in range(layers))
        self.dropout = ByteDropout(0.1)
        self.tagger = nn.Linear(width, tags)
        self.boundary = nn.Linear(2 * width, 4 * _SPAN_WIDTH)
        self.span_norm = nn.LayerNorm(_SPAN_WIDTH)
        self.labeller = nn.Linear(_SPAN_WIDTH, labels)
        nn.init.constant_(self.labeller.bias[:1], 7.0)  # nearly every span is no phrase

    def start_from_minilm(self) -> None:
        source = load_file(hub_file(pieces.MINILM, "model.safetensors"))
        first_segment = source["embeddings.token_type_embeddings.weight"][0]
        state = {
            "positions.weight": source["embeddings.position_embeddings.weight"] + first_segment,
            "shapes.weight": torch.zeros_like(self.shapes.weight),
        }
        for part in ("weight", "bias"):
            state[f"input_norm.{part}"] = source[f"embeddings.LayerNorm.{part}"]
            for number in range(len(self.layers)):
                ours, theirs = f"layers.{number}", f"encoder.layer.{number}"
                state[f"{ours}.self_attn.in_proj_{part}"] = torch.cat(
                    [source[f"{theirs}.attention.self.{role}.{part}"] for role in _ATTENTION_ROLES]
                )
                for name, minilm_name in _MINILM_LAYER_NAMES.items():
                    state[f"{ours}.{name}.{part}"] = source[f"{theirs}.{minilm_name}.{part}"]
        self.load_state_dict(self.state_dict() | state)

    def encode(self, states: Tensor, padding: Tensor) -> Tensor:
        """`states` and the result are (batch, pieces, width); `padding` is (batch, pieces)."""
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=padding)
        return states

    def forward(
        self, batch: WordBatch, encode: Callable[[Tensor, Tensor], Tensor] | None = None
    ) -> tuple[Tensor, Tensor]:
        """Return logits of tags, (batch, words, tags), and of `batch.spans()`, (spans, labels).

        `encode` takes the place of the model's own.
        """
        states = self.shapes(batch.shapes) + pieces.vectors(batch.ids.device)[batch.ids]
        states = self.input_norm(states + self.positions.weight[: batch.ids.size(1)])
        states = (encode or self.encode)(states, batch.ids == pieces.PAD)
        rows = torch.arange(len(states), device=states.device)[:, None]
        words = self.dropout(states[rows, batch.first] + states[rows, batch.last])

        # A gap between two words can open a span or close one: (batch, words + 1, 4 * span width).
        gaps = self.boundary(torch.cat([words[:, :-1], words[:, 1:]], -1))
        opening, opening_gate, closing, closing_gate = gaps.flatten(0, 1).chunk(4, -1)
        sentence, start, end = batch.spans()
        start, end = sentence * gaps.size(1) + start, sentence * gaps.size(1) + end
        spans = torch.addcmul(
            opening.index_select(0, start) + closing.index_select(0, end),
            opening_gate.index_select(0, start),
            closing_gate.index_select(0, end),
        )
        spans = functional.relu(self.span_norm(spans))
        return self.tagger(words[:, 1:-1]), self.labeller(spans)


def _encoder_layer(width: int) -> nn.TransformerEncoderLayer:
    layer = nn.TransformerEncoderLayer(
        width, 12, 4 * width, 0.0, "gelu", layer_norm_eps=1e-12, batch_first=True
    )
    layer.dropout1 = layer.dropout2 = ByteDropout(0.1)
    return layer
