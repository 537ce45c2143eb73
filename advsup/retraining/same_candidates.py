"""Giving every model of an augment run the same candidates and verdicts.

A paraphraser or a check may sample, so their answers are saved, and a resumed run reads them.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from advsup.attacks.protocol import Attack
from advsup.memory import remembered
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.protocol import Paraphraser
from advsup.runs.lines import LineFile
from advsup.syntax.template import Template
from advsup.validity.protocol import Check, Verdict

Made = list[list[Candidate]]


def with_saved_answers(attack: Attack, folder: Path) -> Attack:
    """Give an attack that paraphrases each text once, and checks each pair once."""
    paraphrasers = [
        _SavingParaphraser(one, folder / f"candidates-{at}")
        for at, one in enumerate(attack.paraphrasers)
    ]
    return replace(attack, paraphrasers=paraphrasers, check=_SavingCheck(attack.check, folder))


def _saving(
    function: Callable[[list[Any]], Sequence[Any]],
    path: Path,
    to_json: Callable[[Any], Any],
    from_json: Callable[[Any], Any],
) -> Callable[[Sequence[Any]], list[Any]]:
    """Wrap a batch function of texts or pairs, so that it gets only those that `path` lacks."""

    def read(line: str) -> tuple[Any, Any]:
        key, answer = json.loads(line)
        return key if isinstance(key, str) else tuple(key), from_json(answer)

    def answer_and_save(keys: list[Any]) -> Sequence[Any]:
        answers = function(keys)
        file.append(map(json.dumps, zip(keys, map(to_json, answers), strict=True)))
        return answers

    path.parent.mkdir(parents=True, exist_ok=True)
    file = LineFile(path, read)
    file.mend()
    return partial(remembered, dict(file), function=answer_and_save)


class _SavingParaphraser(Paraphraser):
    def __init__(self, inner: Paraphraser, folder: Path) -> None:
        self._inner, self.name, self.is_english = inner, inner.name, inner.is_english
        self.follows_templates, self.keeps_damaged = inner.follows_templates, inner.keeps_damaged
        self._folder, self._saved = folder, cache(self._open)

    def paraphrase(self, texts: Sequence[str], templates: Sequence[Template]) -> Made:
        return self._saved("paraphrase", *templates)(texts)

    def every_paraphrase(self, texts: Sequence[str], templates: Sequence[Template]) -> Made:
        return self._saved("every_paraphrase", *templates)(texts)

    def _open(self, method: str, *templates: Template) -> Callable[[Sequence[str]], Made]:
        digest = hashlib.sha256(" ".join(map(str, templates)).encode()).hexdigest()[:12]
        return _saving(
            lambda texts: getattr(self._inner, method)(texts, list(templates)),
            self._folder / f"{method}-{digest}.jsonl",
            lambda group: [one.to_json() for one in group],
            lambda group: [Candidate.from_json(one, None) for one in group],
        )


class _SavingCheck:
    def __init__(self, inner: Check, folder: Path) -> None:
        self.name, path = inner.name, folder / "checked.jsonl"
        self._saved = _saving(inner.check, path, asdict, lambda record: Verdict(**record))

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        return self._saved(pairs)
