"""Unlabelled sentences for pre-training."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from advsup.data.examples import sample
from advsup.files import read_lines
from advsup.text.detokenise import detokenise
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


def read_corpus(path: Path, size: int, held_out: HeldOut, seed: int) -> list[str]:
    """A seeded sample of the file's lines, in ordinary spelling, less any that are held out."""
    texts = map(detokenise, sample(list(read_lines(path)), size, seed))
    return [text for text in texts if text not in held_out]
