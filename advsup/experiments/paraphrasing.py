"""`advsup paraphrase`."""

from collections.abc import Sequence
from pathlib import Path

from advsup.errors import AdvsupError
from advsup.paraphrase.bleu import Paraphrase, check_threshold
from advsup.paraphrase.pipeline import Pipeline, load_paraphrasers
from advsup.syntax.frequent import shipped_templates
from advsup.syntax.template import Template


def paraphrase(
    texts: Sequence[str],
    *,
    template: str | Sequence[str] | None = None,
    paraphraser: str | Path = "sup",
    parser: str | Path = "builtin",
    top_k: int = 20,
    threshold: float = 0.0,
) -> list[list[Paraphrase]]:
    """The paraphrases of each text, under the given templates or else the top-k frequent ones.

    A template that does not fit a text gives nothing, and a text is never its own paraphrase.
    """
    listed = list(texts)
    if isinstance(texts, str) or not all(isinstance(text, str) for text in listed):
        raise AdvsupError("paraphrase() takes a list of strings. Write [text] for a single one.")
    spellings = [template] if isinstance(template, str) else template
    templates = [Template.read(one) for one in spellings] if spellings else shipped_templates(top_k)
    check_threshold(threshold)  # before any model is loaded
    pipeline = Pipeline(load_paraphrasers(paraphraser, parser), templates, threshold)
    return pipeline(listed)
