"""The treebank's labels in plain words."""

from collections.abc import Iterable

from advsup.errors import AdvsupError
from advsup.syntax.template import Template

_GLOSSES = {
    "S": "clause",
    "SINV": "clause with its verb first",
    "SBAR": "dependent clause",
    "SBARQ": "open question",
    "SQ": "question",
    "FRAG": "fragment",
    "NP": "noun phrase",
    "VP": "verb phrase",
    "PP": "prepositional phrase",
    "ADJP": "adjective phrase",
    "PRN": "aside",
    "CC": "conjunction",
    "IN": "preposition",
    **dict.fromkeys(["ADVP", "RB"], "adverb"),
    **dict.fromkeys(["INTJ", "UH"], "interjection"),
    **dict.fromkeys(["WHNP", "WHADVP", "WHADJP", "WHPP"], "question word"),
    **dict.fromkeys(["MD", "VB", "VBD", "VBP", "VBZ"], "verb"),
}


def in_words(template: str) -> str:
    """Spell `PP , NP VP .` as "prepositional phrase + noun phrase + verb phrase"."""
    parts = [_GLOSSES.get(label, label) for label in _labels(template)[1:] if label[0].isalpha()]
    return " + ".join(parts) or template


def legend(templates: Iterable[str]) -> str:
    """Say what each label in these templates stands for."""
    labels = dict.fromkeys(label for one in templates for label in _labels(one))
    known = [f"{label} is {_GLOSSES[label]}" for label in labels if label in _GLOSSES]
    return f"A template lists a sentence's parts in order{': ' * bool(known)}{', '.join(known)}."


def _labels(template: str) -> list[str]:
    try:
        read = Template.read(template)
    except AdvsupError:  # another parser may use labels that are not the treebank's
        return []
    return [read.top, *read.children]
