"""The few changes that reject a pair whatever the model says."""

import unicodedata
from collections import Counter

from advsup.text.penn import unescape
from advsup.text.protected import damage
from advsup.validity.protocol import EMPTY


def veto(source: str, candidate: str) -> str | None:
    if not (source.strip() and candidate.strip()):
        return EMPTY.reason
    if _hidden(source) != _hidden(candidate):
        return "an invisible character was lost, added or changed"
    if _symbols(source) != _symbols(candidate):
        return "an emoji was lost, added or changed"
    return damage(unescape(source), unescape(candidate))


def _symbols(text: str) -> Counter[str]:
    """The model has pieces for the common emoji, but has not learnt to tell them apart."""
    return Counter(it for it in text if it >= "\u2600" and unicodedata.category(it) == "So")


def _hidden(text: str) -> Counter[str]:
    """The tokenizer drops these before the model can see them."""
    return Counter(it for it in text if unicodedata.category(it)[0] == "C" and not it.isspace())
