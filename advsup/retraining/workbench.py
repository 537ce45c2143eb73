"""An attack that is repeated against many models, and so paraphrases and checks only once."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from advsup.attacks.protocol import attack_examples
from advsup.attacks.search.attack import EXAMPLES_AT_ONCE, Search
from advsup.data.examples import Example
from advsup.paraphrase.bleu import Paraphrase
from advsup.paraphrase.pipeline import Pipeline
from advsup.progress import progress
from advsup.retraining.augmented_file import Added
from advsup.retraining.training_rows import searched_rows
from advsup.runs.memo import Memo
from advsup.runs.records import Outcome
from advsup.syntax.template import Template
from advsup.validity.check import ValidityCheck, Verdict
from advsup.victims.protocol import Classifier
from advsup.victims.querying import Victim

MAIN = "main"
Value = TypeVar("Value")


class Workbench:
    """Keeps paraphrases and verdicts in `folder`, where a resumed run finds them."""

    def __init__(
        self,
        folder: Path,
        pipelines: dict[str, Pipeline],
        check: ValidityCheck,
        victim: Callable[[Classifier], Victim],
    ) -> None:
        self._folder, self._victim = folder, victim
        self.check = Memo(folder / "verdicts.jsonl", "Checking", check.check, asdict, _read_verdict)
        self.paraphrase = {
            name: Memo(folder / f"paraphrases-{at}.jsonl", "Paraphrasing", pipeline, _spell, _read)
            for at, (name, pipeline) in enumerate(pipelines.items())
        }

    def attack(
        self, classifier: Classifier, examples: Sequence[Example], pipeline: str = MAIN
    ) -> list[Outcome]:
        victim = self._victim(classifier)
        return attack_examples(examples, victim, self.paraphrase[pipeline], self.check)

    def search(
        self, search: Search, classifier: Classifier, examples: Sequence[Example], name: str
    ) -> list[Outcome]:
        """A fresh search against this model. `name` tells it from the run's other searches."""
        victim = self._victim(classifier)
        work = partial(search.attack, victim=victim, check=self.check)
        return self._saved(name, "Searching", examples, work, Outcome.to_json, Outcome.from_json)

    def search_rows(
        self, search: Search, classifier: Classifier, rows: Sequence[Example], verified: bool
    ) -> list[Added]:
        victim = self._victim(classifier)

        def work(chunk: Sequence[Example]) -> list[list[Any]]:
            added = searched_rows(chunk, search, victim, self.check, verified)
            return [[one[1:] for one in added if one.source is row] for row in chunk]

        found = self._saved("training", "Searching the training rows", rows, work, list, list)
        return [Added(row, *one) for row, made in zip(rows, found, strict=True) for one in made]

    def _saved(
        self,
        name: str,
        title: str,
        examples: Sequence[Example],
        work: Callable[[Sequence[Example]], Sequence[Value]],
        to_json: Callable[[Value], Any],
        from_json: Callable[[Any], Value],
    ) -> list[Value]:
        """`work` on a few examples at a time, kept for a resumed run."""
        memo: Memo[int, Value] = Memo(
            self._folder / f"search-{name}.jsonl",
            title,
            lambda places: work([examples[at] for at in places]),
            to_json,
            from_json,
        )
        found: list[Value] = []
        with progress(title, len(examples)) as advance:
            while places := range(len(examples))[len(found) : len(found) + EXAMPLES_AT_ONCE]:
                found += memo(places)
                advance(len(places))
        return found


def _read_verdict(record: dict[str, Any]) -> Verdict:
    return Verdict(**record)


def _spell(paraphrases: list[Paraphrase]) -> list[Any]:
    return [
        [one.text, one.template and str(one.template), one.paraphraser, one.bleu]
        for one in paraphrases
    ]


def _read(rows: list[Any]) -> list[Paraphrase]:
    return [
        Paraphrase(text, template and Template.read(template), paraphraser, bleu)
        for text, template, paraphraser, bleu in rows
    ]
