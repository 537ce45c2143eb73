"""The reader of the word lists in `thesaurus/`, whose format the manual describes."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent / "thesaurus"
_WORD_CLASSES = ("adjective", "adverb", "verb", "noun", "phrase")


@dataclass(frozen=True)
class Entry:
    word_class: str
    head: tuple[str, ...]
    substitutes: tuple[str, ...]
    # Each condition's name, with the words that it lists.
    conditions: Mapping[str, frozenset[str]]


@cache
def entries() -> Mapping[str, list[Entry]]:
    """Return every entry, under the first word of its head."""
    found = defaultdict(list)
    for word_class in _WORD_CLASSES:
        for line in _lines(f"{word_class}s"):
            wording, _, rest = line.partition("|")
            heads, _, others = (_spaced(part) for part in wording.partition(">"))
            conditions = dict(map(_condition, rest.split()))
            for head in heads:
                substitutes = tuple(one for one in (*heads, *others) if one != head)
                words = tuple(head.split())
                found[words[0]].append(Entry(word_class, words, substitutes, conditions))
    return dict(found)


@cache
def fixed_expressions() -> Mapping[str, list[list[str]]]:
    """Return the words of each expression, under the first."""
    found = defaultdict(list)
    for line in _lines("fixed"):
        for words in map(str.split, _spaced(line)):
            found[words[0]].append(words)
    return dict(found)


@cache
def word_groups() -> Mapping[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = defaultdict(frozenset)
    for name, *words in map(str.split, _lines("groups")):
        found[name] |= frozenset(words)
    return dict(found)


def fingerprint() -> str:
    contents = "".join(file.read_text(encoding="utf-8") for file in sorted(_FOLDER.glob("*.txt")))
    return hashlib.sha256(contents.encode()).hexdigest()[:8]


def _condition(text: str) -> tuple[str, frozenset[str]]:
    name, _, listed = text.partition(":")
    items = filter(None, listed.split(","))
    groups = (word_groups()[item] if item.startswith("@") else {item} for item in items)
    return name, frozenset().union(*groups)


def _spaced(text: str) -> list[str]:
    return [item.replace("_", " ") for item in text.split()]


def _lines(name: str) -> Iterator[str]:
    lines = (_FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return (line for line in lines if line.strip() and not line.startswith("#"))
