"""The `lexical` paraphraser: word and phrase changes that fit their context."""

from advsup.paraphrase.edits import Edit, apply_edits, compatible
from advsup.paraphrase.lexical.paraphraser import LexicalParaphraser

__all__ = ["Edit", "LexicalParaphraser", "apply_edits", "compatible"]
