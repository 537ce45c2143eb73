"""Which templates an attack tries."""

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from advsup.data.examples import Split, sample
from advsup.progress import notify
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


def training_templates(train: Split, parser: str | Path) -> list[Template]:
    """The most frequent in a fixed sample of the split; the shipped ones fill a short list."""
    texts = [example.text for example in train.examples]
    counted = _count(texts, MOST_PARSED, parser)
    if _are_questions(texts):
        return _with_statements(counted)
    return _distinct(counted, shipped_templates(STORED))


def default_templates(attacked: Split, parser: str | Path) -> list[Template]:
    """Without a training split: the shipped list, which has few questions, and the data's own."""
    texts = [example.text for example in attacked.examples]
    if not _are_questions(texts):
        return shipped_templates(STORED)
    questions = [text for text in sample(texts, MOST_PARSED, seed=0) if _is_question(text)]
    counted = _count(questions, _QUESTIONS_PARSED, parser)
    return _with_statements([one for one in counted if one.top in _QUESTION_LABELS])


def _with_statements(questions: Sequence[Template]) -> list[Template]:
    """In turns, since a question is often reworded as a statement: Tell me where it is."""
    shipped = shipped_templates(STORED)
    return _distinct(list(chain(*zip(questions, shipped, strict=False))), shipped)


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
    counts = top_templates(load_parser(parser).parse(drawn), STORED)
    return [template for template, _ in counts if template.children]


def _is_question(text: str) -> bool:
    return bool(_QUESTION.search(text[:1000].strip()))


def _are_questions(texts: Sequence[str]) -> bool:
    drawn = sample(texts, MOST_PARSED, seed=0)
    return sum(map(_is_question, drawn)) >= _SHARE_OF_QUESTIONS * len(drawn)


def _distinct(first: Sequence[Template], second: Sequence[Template]) -> list[Template]:
    return list(dict.fromkeys([*first, *second]))[:STORED]
