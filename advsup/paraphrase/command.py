"""`advsup paraphrase`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from advsup.chat.client import counting_tokens
from advsup.errors import AdvsupError
from advsup.isolation import isolating
from advsup.neural.devices import using
from advsup.paraphrase.bleu import check_threshold
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.loading import ParaphraserChoice, load_paraphrasers
from advsup.paraphrase.pipeline import Pipeline
from advsup.paraphrase.sup import SupParaphraser
from advsup.progress import notify
from advsup.syntax.frequent import check_top_k, shipped_templates, stored_templates
from advsup.syntax.template import Template


def paraphrase(
    texts: Sequence[str],
    *,
    template: str | Sequence[str] | None = None,
    paraphraser: ParaphraserChoice = "sup",
    parser: str | Path = "builtin",
    top_k: int = 20,
    threshold: float = 0.0,
    insist: bool = False,
    device: str = "auto",
    on_skip: Callable[[str, str], None] | None = None,
) -> list[list[Candidate]]:
    """The paraphrases of each text, under the given templates or else the top-k frequent ones.

    A template that does not fit a text gives nothing, and a text is never its own paraphrase.
    With `insist`, SUP writes its best try for such a template, which may change the meaning.
    `on_skip(text, reason)` hears of each text that was not tried, or on which advsup failed.
    """
    listed = list(texts)
    if isinstance(texts, str) or not all(isinstance(text, str) for text in listed):
        raise AdvsupError("paraphrase() takes a list of strings. Write [text] for a single one.")
    spellings = [template] if isinstance(template, str) else template
    templates = [Template.read(one) for one in spellings or ()]
    check_top_k(top_k)
    check_threshold(threshold)  # before any model is loaded
    with using(device), counting_tokens():
        paraphrasers = load_paraphrasers(paraphraser, parser)
        models = [one for one in paraphrasers if isinstance(one, SupParaphraser)]
        for model in models:
            model.decoding = replace(model.decoding, insist=insist)
        if not templates:
            # A trained model's own come first. A small corpus may have fewer than top-k.
            own = stored_templates(models[0].folder, top_k) if models else []
            is_english = not models or models[0].is_english
            templates = list(dict.fromkeys(own + shipped_templates(top_k) * is_english))[:top_k]
        return _each(Pipeline(paraphrasers, templates, threshold), listed, on_skip)


def _each(
    pipeline: Pipeline, texts: Sequence[str], on_skip: Callable[[str, str], None] | None
) -> list[list[Candidate]]:
    def nothing(text: str, cause: str) -> list[Candidate]:
        if on_skip:
            on_skip(text, cause)
        else:
            notify(f"No paraphrase for text {texts.index(text) + 1}: {cause}.")
        return []

    def work(batch: Sequence[str]) -> list[list[Candidate]]:
        for text in batch:
            if on_skip and (reason := pipeline.why_unusable(text)):
                on_skip(text, reason)
        return pipeline(batch)

    return isolating(work, texts, nothing)
