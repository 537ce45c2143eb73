"""Parsing a corpus once."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from advsup.files import read_lines, write_text
from advsup.progress import progress
from advsup.syntax.parsers import Parser
from advsup.syntax.tree import Tree, read_tree

_CHUNK = 4000


def parse_with_cache(
    parser: Parser, sentences: Sequence[Sequence[str]], folder: Path, title: str
) -> list[Tree]:
    """Parse in chunks that are kept in `folder`, each under a hash of its words and the parser."""
    folder.mkdir(parents=True, exist_ok=True)
    trees: list[Tree] = []
    with progress(title, len(sentences)) as advance:
        for start in range(0, len(sentences), _CHUNK):
            chunk = sentences[start : start + _CHUNK]
            key = hashlib.sha256(repr((parser.name, chunk)).encode()).hexdigest()[:20]
            path = folder / f"{key}.mrg"
            if not path.exists():
                write_text(path, "".join(f"{tree}\n" for tree in parser.parse(chunk)))
            trees += map(read_tree, read_lines(path))
            advance(len(chunk))
    return trees
