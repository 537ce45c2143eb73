"""Words as vectors: MiniLM's frozen pieces, or a trained table that can start from GloVe."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor, nn

from advsup.errors import AdvsupError
from advsup.files import read_lines
from advsup.neural import pieces
from advsup.sup.vocabulary import UNKNOWN_ID, Vocabulary

# About the spread of GloVe's numbers.
_SPREAD = 0.4


class WordVectors(nn.Module):
    """Called with words in lower case, it gives (words, width)."""

    width: int

    def padded(self, sentences: Sequence[Sequence[str]]) -> tuple[Tensor, Tensor]:
        """Return (sentences, words, width), and (sentences, words) that is true past the end."""
        lengths = [len(words) for words in sentences]
        flat = self([word for words in sentences for word in words])
        padding = torch.arange(max(lengths)) >= torch.tensor(lengths)[:, None]
        return flat.new_zeros(*padding.shape, self.width).index_put((~padding,), flat), padding


class PieceVectors(WordVectors):
    """A word's vector is the mean of its pieces'. Any word has one, and nothing is trained."""

    width = pieces.WIDTH

    def forward(self, words: Sequence[str]) -> Tensor:
        split = [pieces.word_pieces(word) for word in words]
        ids = torch.tensor([piece for word in split for piece in word])
        starts = torch.tensor(list(accumulate(map(len, split[:-1]), initial=0)))
        return nn.functional.embedding_bag(ids, pieces.standard_vectors(ids.device), starts)


class WordTable(WordVectors):
    def __init__(self, vocabulary: Vocabulary, width: int) -> None:
        super().__init__()
        self.ids, self.width = vocabulary.known_ids, width
        self.table = nn.Embedding(len(self.ids), width)
        nn.init.normal_(self.table.weight, std=_SPREAD)

    def forward(self, words: Sequence[str]) -> Tensor:
        return self.table(torch.tensor([self.ids.get(word, UNKNOWN_ID) for word in words]))

    @torch.no_grad()
    def start_from_pieces(self) -> None:
        """Stand in for GloVe with the principal components of the words' piece vectors.

        With equal spreads and equal lengths, each word is nearest to itself by a wide margin.
        """
        vectors = PieceVectors()(list(self.ids))
        found = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False).U[:, : self.width]
        width = found.size(1)
        self.table.weight[:, :width] = nn.functional.normalize(found) * _SPREAD * width**0.5

    @torch.no_grad()
    def start_from_file(self, path: Path) -> int:
        """Take each known word's first vector in the file. Returns how many were found."""
        missing = dict(self.ids)
        for number, word, fields in _vector_lines(path, self.width):
            if (row := missing.pop(word.lower(), None)) is not None:
                self.table.weight[row] = _numbers(fields, path, number)
        if len(missing) == len(self.ids):
            raise AdvsupError(f"{path} holds no word of the corpus. Give vectors for its language.")
        return len(self.ids) - len(missing)


def vector_width(path: Path) -> int:
    """Read the width from the first vector of a GloVe file, or of word2vec's after its header."""
    for fields in map(str.split, read_lines(path)):
        if not _is_header(fields):
            return len(_numbers(fields[1:], path, 1))
    raise AdvsupError(f"{path} holds no vectors. Give a GloVe text file.")


def _is_header(fields: Sequence[str]) -> bool:
    return len(fields) == 2 and all(map(str.isdigit, fields))


def _vector_lines(path: Path, width: int) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in enumerate(read_lines(path), 1):
        fields = line.split()
        if len(fields) > width:  # some of GloVe's words hold spaces
            yield number, " ".join(fields[:-width]), fields[-width:]
        elif not _is_header(fields) and len(_numbers(fields, path, number)) < width:
            raise _malformed(path, number)  # a whole vector with no word is that of a space


def _numbers(fields: Sequence[str], path: Path, number: int) -> Tensor:
    try:
        vector = torch.tensor([float(field) for field in fields])
    except ValueError as error:
        raise _malformed(path, number) from error
    if not len(vector) or not vector.isfinite().all():
        raise _malformed(path, number)
    return vector


def _malformed(path: Path, number: int) -> AdvsupError:
    return AdvsupError(
        f"{path}, line {number}: not a word followed by its vector. "
        "Give a GloVe text file, with the same count of numbers on every line."
    )
