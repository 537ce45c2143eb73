"""What an attack needs from a paraphraser."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from advsup.paraphrase.candidate import Candidate
from advsup.syntax.template import Template

# Each is a copy of the whole text, so with no limit the cost would be the square of its length.
MOST_OFFERED = 300
# What the plain attack gets from a paraphraser that follows no template.
BEST_FEW = 5


@runtime_checkable
class Paraphraser(Protocol):
    """Subclass it to get the defaults, and add the class to the table in `loading.py`."""

    # It says which paraphraser this is in a run's settings, with a hash of what it loaded.
    name: str
    # It needs the data's templates, and a search may have it rewrite a rewrite.
    follows_templates: bool = False
    # It must be given only English.
    is_english: bool = False
    # A candidate that damages its source is kept, so that the user reads why the check rejects it.
    keeps_damaged: bool = False

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        """Give the best few candidates of each text: at most one a template, if it follows them."""

    def every_paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        """Give a search every candidate of one step, the best first."""
        return self.paraphrase(texts, templates)
