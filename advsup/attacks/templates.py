"""Which templates an attack tries."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from pathlib import Path

from advsup.attacks.data import AttackData
from advsup.data.examples import Split, sample
from advsup.data.loading import is_named
from advsup.paraphrase.protocol import Paraphraser
from advsup.progress import notify
from advsup.syntax.cached_parser import CachedParser
from advsup.syntax.frequent import STORED, shipped_templates
from advsup.syntax.parsers import load_parser
from advsup.syntax.template import Template, top_templates
from advsup.text.sentences import LONGEST_SENTENCE, split_sentences

MOST_PARSED = 2000
_QUESTIONS_PARSED = 300
_SHARE_OF_QUESTIONS = 0.2
# Requests typed into a chat or a search box seldom end in a question mark.
_QUESTION = re.compile(
    r"\?\W*$|^\W*(what|which|who|where|when|why|how|is|are|do|does|did|can|could)\b[^.!]*$", re.I
)
_QUESTION_LABELS = {"SBARQ", "SQ"}


def ranked_templates(data: AttackData, paraphrasers: Sequence[Paraphraser]) -> list[Template]:
    """Give the most frequent in the training split. For SST they are stored with the weights."""
    parser = data.settings.parser
    is_stored = is_named(data.dataset, "sst") and parser == "builtin"
    if is_stored or not any(one.follows_templates for one in paraphrasers):
        return shipped_templates(STORED)
    if train := data.read_if_sound("train"):
        return training_templates(train, parser)
    return default_templates(data.split, parser)


def training_templates(train: Split, parser: str | Path) -> list[Template]:
    """The most frequent in a fixed sample of the split; the shipped ones fill a short list."""
    drawn = sample(train.examples, MOST_PARSED, seed=0)  # the rest may stay on disk
    counted = _count([example.text for example in drawn], MOST_PARSED, parser)
    return _distinct([*counted, *shipped_templates(STORED)])


def default_templates(attacked: Split, parser: str | Path) -> list[Template]:
    """Without a training split: the shipped list, in which questions are rare.

    For data with many, three lists take turns: its own questions' templates, the shipped ones
    (Tell me where it is.) and the shipped questions (Can you tell me where it is?).
    """
    shipped = shipped_templates(STORED)
    texts = [example.text for example in sample(attacked.examples, MOST_PARSED, seed=0)]
    questions = [text for text in texts if _QUESTION.search(text[:1000].strip())]
    if len(questions) < _SHARE_OF_QUESTIONS * len(texts):
        return shipped
    own = _count(questions, _QUESTIONS_PARSED, parser)
    return _distinct(chain(*zip_longest(_questions(own), shipped, _questions(shipped))))


def _questions(templates: Sequence[Template]) -> list[Template]:
    return [template for template in templates if template.top in _QUESTION_LABELS]


def _count(texts: Sequence[str], most: int, parser: str | Path) -> list[Template]:
    """The sample ignores --seed, so that runs with different seeds try the same templates."""
    sentences = [
        one.words
        for text in sample(texts, most, seed=0)
        for one in split_sentences(text[:10_000].encode(errors="replace").decode())
        if len(one.tokens) <= LONGEST_SENTENCE
    ]
    drawn = sample(sentences, most, seed=0)
    if len(drawn) > _QUESTIONS_PARSED:
        notify(f"Counting the templates of {len(drawn):,} training sentences")
    counts = top_templates(CachedParser(load_parser(parser)).parse(drawn), STORED)
    return [template for template, _ in counts if template.children]


def _distinct(templates: Iterable[Template | None]) -> list[Template]:
    return list(dict.fromkeys(filter(None, templates)))[:STORED]
