"""Unlabelled sentences for pre-training."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from advsup.data.examples import sample
from advsup.files import read_lines
from advsup.text.detokenise import detokenise
from advsup.text.sentences import LONGEST_SENTENCE, split_sentences
from advsup.text.tokens import letters_key, plain_words

_SHARED_RUN = 8


class HeldOut:
    """Recognises a text that equals a held-out one, or shares a run of eight words with it."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._keys = {key for text in texts for key in self._keys_of(text)}

    def __contains__(self, text: str) -> bool:
        return not self._keys.isdisjoint(self._keys_of(text))

    @staticmethod
    def _keys_of(text: str) -> Iterator[str]:
        yield letters_key(text)
        words = plain_words(text)
        for start in range(len(words) - _SHARED_RUN + 1):
            yield " ".join(words[start : start + _SHARED_RUN])


def sampled_lines(path: Path, size: int | None, seed: int) -> Iterator[str]:
    """A seeded sample of the file's lines, or all of them, without holding the file in memory."""
    if size is None:
        return read_lines(path)
    chosen = set(sample(range(sum(1 for _ in read_lines(path))), size, seed))
    return (line for at, line in enumerate(read_lines(path)) if at in chosen)


def read_sentences(lines: Iterable[str], held_out: HeldOut) -> Iterator[list[str]]:
    """The words of each sentence, in ordinary spelling, less any that are held out."""
    for text in map(detokenise, lines):
        if text not in held_out:
            sentences = (one for one in split_sentences(text) if str(one) not in held_out)
            yield from (one.words for one in sentences if len(one.tokens) <= LONGEST_SENTENCE)
