"""A corpus as small files of trees: parsed once, and read a few at a time."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from more_itertools import chunked

from advsup.files import read_lines, write_text
from advsup.syntax.parsers import Parser
from advsup.syntax.tree import Tree, read_tree

Item = TypeVar("Item")
SHARD_SIZE = 1000


def parse_into_shards(
    parser: Parser, sentences: Iterable[Sequence[str]], folder: Path
) -> Iterator[Path]:
    """Each shard is named by a hash of its words and the parser, so none is parsed twice."""
    return _shards(sentences, folder, parser.name, parser.parse)


def store_in_shards(trees: Iterable[Tree], folder: Path) -> Iterator[Path]:
    return _shards(trees, folder, "ready-parsed", lambda chunk: chunk)


def read_shard(path: Path) -> list[Tree]:
    return [read_tree(line) for line in read_lines(path)]


def _shards(
    items: Iterable[Item], folder: Path, maker: str, trees_of: Callable[[list[Item]], list[Tree]]
) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for chunk in chunked(items, SHARD_SIZE):
        key = hashlib.sha256(repr((maker, chunk)).encode()).hexdigest()[:20]
        path = folder / f"{key}.mrg"
        if not path.exists():
            write_text(path, "".join(f"{tree}\n" for tree in trees_of(chunk)))
        yield path
