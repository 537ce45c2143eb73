"""The few changes that reject a pair whatever the model says."""

import unicodedata
from collections import Counter

from advsup.text.penn import unescape
from advsup.text.protected import span_damage
from advsup.text.tokens import plain_words
from advsup.validity.protocol import EMPTY


def veto(source: str, candidate: str) -> str | None:
    if not (source.strip() and candidate.strip()):
        return EMPTY.reason
    if _hidden(source) != _hidden(candidate):
        return "an invisible character was lost, added or changed"
    if _symbols(source) != _symbols(candidate):
        return "an emoji was lost, added or changed"
    if _verdict_changed_sides(source, candidate):
        return "the two sides of 'but' changed places"
    if len(source.strip().splitlines()) != len(candidate.strip().splitlines()):
        return "a line break was lost or added"
    return span_damage(unescape(source), unescape(candidate))


def _verdict_changed_sides(source: str, candidate: str) -> bool:
    """The clause after "but" carries the verdict. Both orders entail each other, so the model
    misses this, and it is what flips a sentiment model most easily."""
    texts = plain_words(source), plain_words(candidate)
    if any(words.count("but") != 1 for words in texts):
        return False
    (first, last), (new_first, new_last) = (
        (set(words[: words.index("but")]), set(words[words.index("but") + 1 :])) for words in texts
    )
    crossed = min(len((first - last) & new_last), len((last - first) & new_first))
    return crossed > max(len((first - last) & new_first), len((last - first) & new_last))


def _symbols(text: str) -> Counter[str]:
    """The model has pieces for the common emoji, but has not learnt to tell them apart."""
    return Counter(it for it in text if it >= "\u2600" and unicodedata.category(it) == "So")


def _hidden(text: str) -> Counter[str]:
    """The tokenizer drops these before the model can see them."""
    return Counter(it for it in text if unicodedata.category(it)[0] == "C" and not it.isspace())
