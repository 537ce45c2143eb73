"""The BLEU filter."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from advsup.errors import AdvsupError
from advsup.paraphrase.candidate import Candidate
from advsup.text.tokens import plain_words, split_words

if TYPE_CHECKING:
    from sacrebleu.metrics.bleu import BLEU


@cache
def _metric() -> "BLEU":
    from sacrebleu.metrics.bleu import BLEU

    return BLEU(max_ngram_order=3, effective_order=True, tokenize="none", lowercase=True)


def sentence_bleu(source: str, paraphrase: str) -> float:
    """BLEU over 1- to 3-grams of our own tokens, from 0 to 1."""
    hypothesis, reference = (
        " ".join(split_words(text)).replace("’", "'") for text in (paraphrase, source)
    )
    return round(_metric().sentence_score(hypothesis, [reference]).score / 100, 4)


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise AdvsupError(f"--threshold is {threshold}, but BLEU runs from 0 to 1 here. Try 0.5.")


def bleu_filter(source: str, candidates: Iterable[Candidate], threshold: float) -> list[Candidate]:
    """Keep the candidates that reach the threshold, less copies of the source and of one another.

    Saved failures come first, and pass whatever their words are.
    """
    seen: set[object] = {tuple(plain_words(source)), ()}
    kept = []
    for candidate in sorted(candidates, key=lambda one: not one.replayed):
        words = tuple(plain_words(candidate.text))
        spelled = candidate.text, candidate.context
        if (spelled if candidate.replayed else words) not in seen:
            bleu = sentence_bleu(source, candidate.text)
            if bleu >= threshold or candidate.replayed:
                seen |= {spelled, words if candidate.context is None else ()}
                kept.append(replace(candidate, bleu=bleu))
    return kept
