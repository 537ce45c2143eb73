"""The built-in constituency parser."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from pathlib import Path

import torch

from advsup.neural import saving
from advsup.neural.batching import map_by_length
from advsup.neural.training import has_bfloat16
from advsup.syntax.chart import best_splits, build_tree
from advsup.syntax.punctuation import tidy_punctuation
from advsup.syntax.span_model import SpanModel, WordBatch
from advsup.syntax.tree import Tree

_WORDS_PER_BATCH = 1000
# The tree is the one with the most probability above this in its phrases. Set on masc.dev.
_LEAST_PROBABILITY = 0.35


class BuiltinParser:
    def __init__(
        self, model: SpanModel, tags: Sequence[str], labels: Sequence[str], name: str = "builtin"
    ) -> None:
        self.model, self.tags, self.labels, self.name = model, tags, labels, name

    @classmethod
    def load(cls, folder: Path = saving.SHIPPED / "parser") -> BuiltinParser:
        config = saving.read_config(folder, "parser")
        model = SpanModel(len(config["tags"]), len(config["labels"]), config["layers"])
        saving.load_weights(model, folder)
        name = f"builtin@{saving.fingerprint(folder)}"
        return cls(model, config["tags"], config["labels"], name)

    def in_low_precision(self) -> BuiltinParser:
        """Where the processor has bfloat16: three times as fast, but a few trees will differ."""
        if not has_bfloat16():
            return self
        model = copy.deepcopy(self.model).bfloat16()
        return BuiltinParser(model, self.tags, self.labels, f"{self.name}/bfloat16")

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        lengths = [len(words) for words in sentences]
        return map_by_length(self._parse_batch, sentences, lengths, _WORDS_PER_BATCH)

    @torch.inference_mode()
    def _parse_batch(self, sentences: list[Sequence[str]]) -> list[Tree]:
        batch = WordBatch.of(sentences)
        tag_logits, span_logits = self.model(batch)
        probabilities = span_logits.float().softmax(-1)
        sentence, start, end = batch.spans()
        gain = 1 - probabilities[:, 0] - _LEAST_PROBABILITY
        whole = (start == 0) & (end == batch.lengths[sentence])
        label = (probabilities[:, 1:].argmax(-1) + 1) * ((gain > 0) | whole)

        shape = (len(sentences), batch.first.size(1) - 1, batch.first.size(1) - 1)
        gains = torch.zeros(shape).index_put((sentence, start, end), gain.clamp(min=0))
        chosen = torch.zeros(shape, dtype=torch.long).index_put((sentence, start, end), label)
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
