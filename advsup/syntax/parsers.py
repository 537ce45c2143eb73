"""The Parser protocol, and parsers by name."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

from advsup.errors import AdvsupError
from advsup.neural import devices
from advsup.syntax.tree import Tree


class Parser(Protocol):
    @property
    def name(self) -> str:
        """The name identifies the parser in a run's settings."""

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        """Parse each list of words into a tree whose numbered leaves are exactly those words."""


def load_parser(name: str | Path = "builtin") -> Parser:
    if name in {"builtin", "stanza"}:
        return _named_parser(str(name), devices.current())
    if not Path(name).is_dir():
        raise AdvsupError(
            f"Unknown parser {str(name)!r}. "
            "Choose builtin, stanza, or a folder that `advsup train parser` wrote."
        )
    from advsup.syntax.builtin_parser import BuiltinParser

    return BuiltinParser.load(Path(name))


@cache
def _named_parser(name: str, device: object) -> Parser:
    """A parser loads itself on the current device; `device` only keys the cache."""
    if name == "stanza":
        from advsup.syntax.stanza_parser import StanzaParser

        return StanzaParser.load()
    from advsup.syntax.builtin_parser import BuiltinParser

    return BuiltinParser.load()
