"""The sentences that `advsup train sup` learns from, parsed into a cache."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from more_itertools import unique_everseen

from advsup.data.corpus import HeldOut, read_sentences, sampled_lines
from advsup.data.location import data_file, data_root
from advsup.data.references import held_out_sentences, quora_training_pairs
from advsup.data.sst import load_sst
from advsup.errors import AdvsupError
from advsup.files import read_lines
from advsup.progress import progress
from advsup.syntax.parsers import Parser, load_parser
from advsup.syntax.punctuation import tidy_punctuation
from advsup.syntax.tree_shards import SHARD_SIZE, parse_into_shards, store_in_shards
from advsup.syntax.treebank import join_hyphens, read_trees
from advsup.text.detokenise import detokenise
from advsup.text.sentences import LONGEST_SENTENCE
from advsup.text.tokens import letters_key

_OPENS_A_TREE = re.compile(r"\([^\s()]*\s*(\(|$)")


@dataclass(frozen=True)
class CorpusReader:
    cache: Path
    parser_name: str | Path
    data_dir: str | Path | None
    seed: int

    def named(self, sizes: dict[str, int]) -> list[Path]:
        """Give the shards of a sample from each of the data folder's files."""
        paths = {
            data_file(self.data_dir, f"{'treebanks' if '.mrg' in name else 'corpus'}/{name}"): size
            for name, size in sizes.items()
        }
        return [shard for path, size in paths.items() for shard in self.of_file(path, size)]

    def domain(self, name: str) -> list[Path]:
        """Give the shards of SST's training sentences, or of Quora's questions."""
        if name == "sst":
            texts = [example.text for example in load_sst("train", self.data_dir).examples]
        else:
            lines = read_lines(data_file(self.data_dir, "corpus/quora_questions.txt"))
            questions = chain(*quora_training_pairs(self.data_dir), lines)
            texts = list(unique_everseen(questions, letters_key))
            # A question must not share its batch with its paraphrase.
            random.Random(0).shuffle(texts)
        return _collect(self._parsed(texts), f"Parsing {name}", len(texts))

    def of_file(self, path: Path, size: int | None = None) -> list[Path]:
        """Give the shards of a file that holds lines of raw text, or bracketed trees."""
        if not path.is_file():
            raise AdvsupError(f"There is no file {path}. Give --corpus a file of text or of trees.")
        count = sum(1 for _ in read_lines(path))
        lines = sampled_lines(path, size, self.seed)
        has_trees = _OPENS_A_TREE.match(next(read_lines(path), ""))
        shards = self._stored(lines, path) if has_trees else self._parsed(lines)
        return _collect(shards, f"Reading {path.name}", min(count, size or count))

    def _parsed(self, lines: Iterable[str]) -> Iterator[Path]:
        return parse_into_shards(self._parser, read_sentences(lines, self._held_out), self.cache)

    def _stored(self, lines: Iterable[str], path: Path) -> Iterator[Path]:
        trees = (
            tidy_punctuation(join_hyphens(tree).numbered())
            for tree in read_trees(lines, path)
            if len(tree.leaves()) <= LONGEST_SENTENCE
        )
        kept = (tree for tree in trees if detokenise(" ".join(tree.words())) not in self._held_out)
        return store_in_shards(kept, self.cache)

    @cached_property
    def _parser(self) -> Parser:
        return load_parser(self.parser_name)

    @cached_property
    def _held_out(self) -> HeldOut:
        """Read whatever the data folder has of the sets that SUP is measured on."""
        texts, root = (
            list(map(detokenise, held_out_sentences(self.data_dir))),
            data_root(self.data_dir),
        )
        if root and (root / "sst").is_dir():
            splits = (load_sst(name, self.data_dir) for name in ("reserved", "dev", "test"))
            texts += (example.text for split in splits for example in split.examples)
        return HeldOut(texts)


def _collect(shards: Iterable[Path], title: str, lines: int) -> list[Path]:
    """Gather the shards under a progress bar, which counts each line as one sentence."""
    found: list[Path] = []
    with progress(title, lines) as advance:
        for shard in shards:
            advance(max(0, min(SHARD_SIZE, lines - SHARD_SIZE * len(found))))
            found.append(shard)
    return found
