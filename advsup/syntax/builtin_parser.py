"""The built-in constituency parser."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch

from advsup.neural import devices, int8, saving
from advsup.neural.batching import map_by_length
from advsup.syntax.chart import best_splits, build_tree
from advsup.syntax.int8_encoder import Int8Encoder
from advsup.syntax.punctuation import tidy_punctuation
from advsup.syntax.span_model import SpanModel, WordBatch
from advsup.syntax.tree import Tree
from advsup.text.spans import stand_in
from advsup.text.tokens import split_words

_WORDS_PER_BATCH = 600
# The tree is the one with the most probability above this in its phrases. Set on masc.dev.
_LEAST_PROBABILITY = 0.35


class BuiltinParser:
    def __init__(
        self, model: SpanModel, tags: Sequence[str], labels: Sequence[str], name: str = "builtin"
    ) -> None:
        self.model, self.tags, self.labels, self.name = model, tags, labels, name
        self.device = devices.of(model)
        self._encoder: Int8Encoder | None = None

    @classmethod
    def load(cls, folder: Path = saving.SHIPPED / "parser") -> Self:
        """Load the parser on the current device, in int8 where that is faster."""
        config = saving.read_config(folder, "parser")
        model = SpanModel(len(config["tags"]), len(config["labels"]), config["layers"])
        saving.load_weights(model, folder)
        name = f"builtin@{saving.fingerprint(folder)}"
        parser = cls(model.to(devices.current()), config["tags"], config["labels"], name)
        if int8.is_used_on(parser.device):
            parser._quantise()
        return parser

    def _quantise(self) -> None:
        self._encoder, self.name = Int8Encoder(self.model.layers), f"{self.name}/int8"
        del self.model.layers
        self._parse_batch([split_words(text) for text in int8.SAMPLE])

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        lengths = [len(words) for words in sentences]
        return map_by_length(self._parse_batch, sentences, lengths, _WORDS_PER_BATCH)

    @torch.inference_mode()
    def _parse_batch(self, sentences: list[Sequence[str]]) -> list[Tree]:
        batch = WordBatch.of([list(map(stand_in, words)) for words in sentences], self.device)
        tag_logits, span_logits = self.model(batch, self._encoder)
        probabilities = span_logits.softmax(-1)
        sentence, start, end = batch.spans()
        gain = 1 - probabilities[:, 0] - _LEAST_PROBABILITY
        whole = (start == 0) & (end == batch.lengths[sentence])
        label = (probabilities[:, 1:].argmax(-1) + 1) * ((gain > 0) | whole)

        shape = (len(sentences), batch.first.size(1) - 1, batch.first.size(1) - 1)
        gains = gain.new_zeros(shape).index_put_((sentence, start, end), gain.clamp(min=0)).cpu()
        chosen = label.new_zeros(shape).index_put_((sentence, start, end), label).cpu()
        splits, tags = best_splits(gains.numpy()), tag_logits.argmax(-1).tolist()
        trees = []
        for row, words in enumerate(sentences):
            leaves = [
                Tree(self.tags[tags[row][index]], word=word, index=index)
                for index, word in enumerate(words)
            ]
            tree = build_tree(leaves, splits[row], chosen[row].numpy(), self.labels)
            trees.append(tidy_punctuation(tree))
        return trees
