"""Stanza's constituency parser."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from pickle import UnpicklingError
from typing import TYPE_CHECKING

from advsup.errors import AdvsupError, import_extra
from advsup.neural import devices
from advsup.syntax.punctuation import tidy_punctuation
from advsup.syntax.tree import Tree
from advsup.syntax.treebank import normalise

if TYPE_CHECKING:
    from stanza import Document
    from stanza.models.constituency.parse_tree import Tree as StanzaTree

_PROCESSORS = "tokenize,pos,constituency"
_DOWNLOAD = f"import stanza; stanza.download('en', processors='{_PROCESSORS}')"
_UNKNOWN_TAG = "XX"


class StanzaParser:
    def __init__(self, pipeline: Callable[[list[list[str]]], Document], name: str) -> None:
        self.pipeline, self.name = pipeline, name

    @classmethod
    def load(cls, folder: Path | None = None) -> StanzaParser:
        """Load the English models in `folder`, by default stanza's own. Nothing is downloaded."""
        stanza = import_extra("stanza", "stanza")
        folder = folder or Path(stanza.resources.common.DEFAULT_MODEL_DIR)
        try:
            pipeline = stanza.Pipeline(
                "en",
                dir=str(folder),
                processors=_PROCESSORS,
                tokenize_pretokenized=True,
                download_method=None,
                device=str(devices.current()),
                logging_level="CRITICAL",
            )
        except (OSError, ValueError, EOFError, RuntimeError, UnpicklingError) as error:
            raise AdvsupError(
                f"Stanza's English models are missing or damaged in {folder}. "
                f'Run `python -c "{_DOWNLOAD}"`, or point STANZA_RESOURCES_DIR at a copy of them.'
            ) from error
        return cls(pipeline, f"stanza@{stanza.__version__}")

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        if not sentences:
            return []
        # Stanza sorts the sentences of a document by length and batches them itself.
        document = self.pipeline([list(words) for words in sentences])
        return [
            convert(parsed.constituency, words)
            for parsed, words in zip(document.sentences, sentences, strict=True)
        ]


def convert(parsed: StanzaTree, words: Sequence[str]) -> Tree:
    """Convert Stanza's tree to the built-in parser's conventions, over exactly `words`."""
    if len(parsed.leaf_labels()) == len(words):
        tagged = tidy_punctuation(_copy(parsed, iter(words)))
        # normalise rewrites words such as "&amp;", so it sees stand-ins.
        tree = normalise(_with_words(tagged, repeat("_")))
        if tree and len(tree.leaves()) == len(words):
            return _with_words(tree, iter(words))
    raise AdvsupError(
        f"Stanza's tree does not have the words of {' '.join(words)!r:.80}. "
        "Use its default English models, or --parser builtin."
    )


def _copy(node: StanzaTree, words: Iterator[str]) -> Tree:
    if node.is_preterminal():
        return Tree(node.label or _UNKNOWN_TAG, word=next(words))
    return Tree(node.label, tuple(_copy(child, words) for child in node.children))


def _with_words(node: Tree, words: Iterator[str]) -> Tree:
    return node.map_leaves(lambda leaf: replace(leaf, word=next(words)))
