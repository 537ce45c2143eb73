"""What an attack needs from a paraphraser."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from advsup.syntax.template import Template


@dataclass(frozen=True)
class Candidate:
    """`template` is the one asked for, or None from a tool that follows none."""

    text: str
    template: Template | None
    paraphraser: str


class Paraphraser(Protocol):
    @property
    def name(self) -> str:
        """Says which paraphraser this is in a run's settings."""

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        """The candidates for each text: at most one a template, and none where it does not fit."""
