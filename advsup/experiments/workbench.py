"""An attack that is repeated against many models, and so paraphrases and checks only once."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from advsup.data.examples import Example
from advsup.experiments.protocol import attack_examples
from advsup.paraphrase.bleu import Paraphrase
from advsup.paraphrase.pipeline import Pipeline
from advsup.runs.memo import Memo
from advsup.runs.records import Outcome
from advsup.syntax.template import Template
from advsup.validity.check import ValidityCheck, Verdict
from advsup.victims.protocol import Classifier
from advsup.victims.querying import Victim

MAIN = "main"


class Workbench:
    """Keeps paraphrases and verdicts in `folder`, where a resumed run finds them."""

    def __init__(
        self,
        folder: Path,
        pipelines: dict[str, Pipeline],
        check: ValidityCheck,
        victim: Callable[[Classifier], Victim],
    ) -> None:
        self._victim = victim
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
