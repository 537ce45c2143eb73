"""Candidates in the cache."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from advsup.cache import cached
from advsup.paraphrase.protocol import Candidate
from advsup.syntax.template import Template

Source = TypeVar("Source")


def cached_candidates(
    settings: object,
    sources: Sequence[Source],
    function: Callable[[Sequence[Source]], Sequence[list[Candidate]]],
) -> list[list[Candidate]]:
    return cached(settings, sources, function, _to_json, _from_json)


def _to_json(candidates: list[Candidate]) -> list[Any]:
    return [
        [one.text, one.template and [one.template.top, *one.template.children], one.paraphraser]
        for one in candidates
    ]


def _from_json(rows: list[Any]) -> list[Candidate]:
    return [
        Candidate(text, labels and Template(labels[0], tuple(labels[1:])), paraphraser)
        for text, labels, paraphraser in rows
    ]
