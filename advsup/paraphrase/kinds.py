"""What kind of change a paraphrase makes, from the two texts alone."""

import re
from collections import Counter

from advsup.english.contractions import FULL_FORMS, NEGATIVE_FORMS
from advsup.english.inflection import lemma
from advsup.sup.function_words import FUNCTION_WORDS
from advsup.text.penn import unescape
from advsup.text.tokens import plain_words

KINDS = ("syntactic", "lexical", "both", "discourse")

_DISCOURSE = re.compile(
    r"""\b(?:in\ fact|as\ a\ matter\ of\ fact|in\ truth|of\ course|after\ all|you\ know|you\ see
    |i\ mean|by\ the\ way|to\ be\ (?:honest|sure)|all\ in\ all|in\ short|in\ any\ case|indeed
    |actually|honestly|frankly|basically|anyway|overall|besides|moreover|however|oh)\b
    |^(?:well|now|so|and|but|yes|okay|ok|also|look|still)\b""",
    re.VERBOSE,
)
_SPELT_OUT = FULL_FORMS | NEGATIVE_FORMS | {"an": "a", "cannot": "can not"}
# Pronouns change case, and auxiliaries come and go, when a clause is rebuilt.
_STRUCTURAL = frozenset(FUNCTION_WORDS) | frozenset(
    """him her us them his its their these those be being did has have had who whom when where
    if whether with from also both""".split()
)


def kind_of(source: str, paraphrase: str) -> str:
    """Say which of `KINDS` the change from `source` to `paraphrase` is.

    Syntactic: words moved, or function words came or went. Lexical: words were replaced where
    they stood. Discourse: a word such as "in fact" came or went, and nothing else changed.
    """
    old, new = plain_words(unescape(source)), plain_words(unescape(paraphrase))
    if old == new:
        return "syntactic"  # only the punctuation differs
    if _without_discourse(old) == _without_discourse(new):
        return "discourse"
    old, new = _spelt_out(old), _spelt_out(new)
    if old == new:
        return "lexical"  # a contraction
    old_content, new_content = _content(old), _content(new)
    kept = {word for word, count in old_content.items() if new_content[word] == count}
    stretches = list(zip(_between(old, kept), _between(new, kept), strict=True))
    moved = _in_order(old, kept) != _in_order(new, kept)
    if old_content == new_content:
        swapped = all(len(one) == len(other) for one, other in stretches)
        return "lexical" if swapped and not moved and Counter(old) != Counter(new) else "syntactic"
    return "both" if moved or any(_is_rebuilt(*pair) for pair in stretches) else "lexical"


def _without_discourse(words: list[str]) -> list[str]:
    return _DISCOURSE.sub("", " ".join(words)).split()


def _spelt_out(words: list[str]) -> list[str]:
    return " ".join(_SPELT_OUT.get(word, word) for word in words).split()


def _key(word: str) -> str:
    """A verb keeps its key through a change of voice."""
    return lemma(word, "VBN")


def _content(words: list[str]) -> Counter[str]:
    return Counter(_key(word) for word in words if word not in _STRUCTURAL)


def _in_order(words: list[str], kept: set[str]) -> list[str]:
    return [_key(word) for word in words if word not in _STRUCTURAL and _key(word) in kept]


def _between(words: list[str], kept: set[str]) -> list[list[str]]:
    """Return the stretches before, between and after the content words that both texts have."""
    stretches: list[list[str]] = [[]]
    for word in words:
        if word not in _STRUCTURAL and _key(word) in kept:
            stretches.append([])
        else:
            stretches[-1].append(word)
    return stretches


def _is_rebuilt(old: list[str], new: list[str]) -> bool:
    """Tell whether function words came or went, other than the few inside a reworded phrase."""
    before, after = Counter(old), Counter(new)
    changed = (before - after) + (after - before)
    if changed.keys() <= _STRUCTURAL:
        return len(old) != len(new)
    return not changed.keys().isdisjoint({"it", "is", "are", "was", "were", "what", "there"})
