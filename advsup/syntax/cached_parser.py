"""A parser whose trees are kept in the cache."""

import os
from collections.abc import Sequence
from typing import Any

from advsup.cache import cached, code_hash
from advsup.neural import devices
from advsup.syntax.parsers import Parser
from advsup.syntax.tree import Tree


class CachedParser:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser

    @property
    def name(self) -> str:
        return self._parser.name

    @property
    def settings(self) -> tuple[object, ...]:
        """A tree depends only on these and its words, so what is made from trees has them too."""
        import torch

        device = devices.current().type
        arithmetic = torch.__version__, device, torch.backends.cpu.get_cpu_capability()
        return self.name, os.environ.get("STANZA_RESOURCES_DIR"), code_hash(), arithmetic

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        keys = [list(words) for words in sentences]
        return cached(("trees", self.settings), keys, self._parser.parse, _to_json, _from_json)


def _to_json(tree: Tree) -> list[Any]:
    """The bracketed spelling would not do, since "-LRB-" would come back as a bracket."""
    if tree.is_leaf:
        return [tree.label, tree.word, tree.index]
    return [tree.label, list(map(_to_json, tree.children))]


def _from_json(record: list[Any]) -> Tree:
    if len(record) == 3:
        return Tree(record[0], (), record[1], record[2])
    return Tree(record[0], tuple(map(_from_json, record[1])))
