"""Discourse markers, which fill a slot of a template and say next to nothing."""

from collections.abc import Iterator

from advsup.syntax.rules.clause import COMMA, labels, new_word, phrase, trimmed
from advsup.syntax.tree import Tree

_MARKERS = frozenset(
    """and|but|so|then|now|well|oh|yeah|yes|okay|hey|see|please|just|really|actually|also|anyway
    |right|you know|i mean|you see|in fact|of course|as you know""".replace("\n    ", "").split("|")
)
WORDS = tuple(sorted({word for marker in _MARKERS for word in marker.split()}))
_PAUSES = {",", ":", "."}
_STOP = new_word(".", ".")


def _words(label: str, *tagged: str) -> Tree:
    return phrase(label, *(new_word(*one.split("/")) for one in tagged))


_YOU_KNOW = phrase("S", _words("NP", "PRP/you"), _words("VP", "VBP/know"))
_IN_FACT = phrase("PP", new_word("IN", "in"), _words("NP", "NN/fact"))
_AS_YOU_KNOW = phrase("SBAR", new_word("IN", "as"), _YOU_KNOW)
_OPENERS = (
    (new_word("CC", "and"),),
    (_words("ADVP", "RB/now"),),
    (_words("ADVP", "RB/actually"), COMMA),
    (_words("INTJ", "UH/well"), COMMA),
    (_words("INTJ", "UH/yeah"), _STOP),
    (_IN_FACT, COMMA),
    (_AS_YOU_KNOW, COMMA),
    (phrase("PRN", _YOU_KNOW), COMMA),
)


def add_marker(node: Tree) -> Iterator[Tree]:
    """It works -> Well, it works."""
    parts = node.children
    after = int(parts[0].label == "CC")
    for opener in _OPENERS[after:]:
        yield phrase(node.label, *parts[:after], *opener, *parts[after:])
    yield phrase(node.label, *parts, COMMA, _words("INTJ", "UH/okay"))
    if parts[-1].label == "VP" and labels(parts[-2:-1]) in {"NP", ""}:
        for _ in range(2):  # as likely as two openers, since it serves more templates
            yield phrase(node.label, *parts[:-1], _words("ADVP", "RB/really"), parts[-1])


def drop_marker(node: Tree) -> Iterator[Tree]:
    """Well, it works -> It works."""
    parts = node.children
    for at, part in enumerate(parts):
        joins = part.label == "CC" and at > 0
        if len(parts) > 1 and not joins and part.label != "VP" and part.text in _MARKERS:
            after = at + 1 + (labels(parts[at + 1 : at + 2]) in _PAUSES)
            if rest := (*trimmed(parts[:at]), *parts[after:]):
                yield phrase(node.label, *rest)
