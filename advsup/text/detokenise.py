"""Ordinary spelling for text that a corpus published as tokens."""

import re

from advsup.text.penn import unescape

_STEPS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"(?<=\w)n 't\b", "n't"),
        (r" (n't|'(?:s|re|ve|ll|d|m))(?= |$)", r"\1"),
        (r"\b(gon|wan) (na)\b", r"\1\2"),
        (r"\b(got) (ta)\b", r"\1\2"),
        (r'(?<!\S)" ([^"]*?) "(?!\S)', r'"\1"'),
        (r"`` ?", '"'),
        (r" ?''", '"'),
        (r"` ?", "'"),
        (r" '(?= |$)", "'"),
        (r" ([,;:%)\]}]|[!?]+|\.(?!\.))(?=[\s\"',.;:!?)\]]|$)", r"\1"),
        (r"([(\[{$£#]) ", r"\1"),
    ]
]


def detokenise(text: str) -> str:
    text = " ".join(unescape(text).split())
    for pattern, replacement in _STEPS:
        text = pattern.sub(replacement, text)
    return text
