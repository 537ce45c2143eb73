"""The `natural` paraphraser and `hf:NAME`: an encoder-decoder, used one edit at a time."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from advsup.cache import cached, code_hash
from advsup.errors import AdvsupError, stored
from advsup.hub import load_pretrained, model_version
from advsup.neural import devices, saving
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.natural.prompts import MOST_WORDS_REWORDED
from advsup.paraphrase.protocol import MOST_OFFERED
from advsup.paraphrase.steps import aligned_step
from advsup.paraphrase.swaps import Swap, SwapParaphraser
from advsup.syntax.template import Template
from advsup.text.sentences import replace_sentences, usable_sentences
from advsup.text.tokens import plain_words

if TYPE_CHECKING:
    from advsup.paraphrase.natural.generator import Generator

_SENTENCES_REWORDED = 10
# The share of whole rewordings that readers accept, of those that the check does.
_OF_A_REWORDING = 0.7


class NaturalParaphraser(SwapParaphraser):
    """`adapter` is a folder that `advsup train natural` wrote. The weights load on first use."""

    kind = "natural"
    _most_words_reworded = MOST_WORDS_REWORDED

    def __init__(self, adapter: Path = saving.SHIPPED / "natural") -> None:
        self._adapter: Path | None = adapter.absolute()
        with stored(adapter, saving.RESTORE):
            self._base = saving.read_config(adapter, "natural")["settings"]["base"]
            self.name = f"natural@{saving.fingerprint(adapter)}"

    def swaps(self, sentences: Sequence[str]) -> list[list[Swap]]:
        found = self._saved("swaps", sentences, lambda some: self._generator.swaps(some))
        # Readers accept about three in four of the least likely edits, and more of the likeliest.
        return [
            [
                Swap(start, end, new, round(0.75 + 0.2 * chance, 3))
                for start, end, new, chance in own
            ]
            for own in found
        ]

    def every_paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        edits = super().every_paraphrase(texts, templates)
        return [
            list({one.text: one for one in (*whole, *small)}.values())[:MOST_OFFERED]
            for whole, small in zip(self._rewordings(texts), edits, strict=True)
        ]

    def _rewordings(self, texts: Sequence[str]) -> list[list[Candidate]]:
        """Reword each short sentence as a whole, as people do with a request."""
        split = [usable_sentences(text, self.is_english) for text in texts]
        short = [
            {
                at: str(one)
                for at, one in enumerate(found[:_SENTENCES_REWORDED])
                if self._is_short(str(one))
            }
            for found in split
        ]
        distinct = list(dict.fromkeys(one for found in short for one in found.values()))
        written = self._saved("rewordings", distinct, lambda some: self._generator.rewordings(some))
        others = dict(zip(distinct, written, strict=True))
        offered = []
        for text, sentences, own in zip(texts, split, short, strict=True):
            reworded = (
                replace_sentences(sentences, {at: new.lower() if text.islower() else new})
                for at, old in own.items()
                for new in others[old]
                if plain_words(new) not in ([], plain_words(old))
            )
            steps = {it: aligned_step(self.kind, text, it) for it in reworded}
            offered.append(
                [
                    Candidate.of(it, [replace(step, confidence=_OF_A_REWORDING)])
                    for it, step in steps.items()
                ]
            )
        return offered

    def _is_short(self, sentence: str) -> bool:
        return len(sentence.split()) <= self._most_words_reworded

    def _saved(
        self, what: str, sentences: Sequence[str], make: Callable[[Sequence[str]], Any]
    ) -> list[Any]:
        from advsup.neural import int8

        settings = what, code_hash(), self.name, int8.is_used_on(devices.current())
        return cached(settings, sentences, make, list, list)

    @property
    def _generator(self) -> "Generator":
        from advsup.paraphrase.natural.generator import load_generator

        return load_generator(self._base, self._adapter, self.name, devices.current())


class OwnModelParaphraser(NaturalParaphraser):
    """A user's encoder-decoder that was trained to paraphrase, in any language."""

    is_english = False
    _most_words_reworded = 100

    def __init__(self, source: str) -> None:
        from transformers import AutoConfig

        source = os.path.expanduser(source)
        if not load_pretrained(AutoConfig, source).is_encoder_decoder:
            raise AdvsupError(
                f"{source} cannot paraphrase: it is no encoder-decoder. Give a model such as T5 or "
                "BART that was trained to, or wrap yours in a function as file.py:name."
            )
        self._base, self._adapter = source, None
        self.kind = f"hf:{Path(source).name if Path(source).is_dir() else source}"
        self.name = f"{self.kind}@{model_version(source)}"
