"""Choosing an attack, and taking examples through it in this process or in others."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, nullcontext
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from advsup.attacks.confirming import require_same_model
from advsup.attacks.data import AttackData
from advsup.attacks.per_template import PerTemplateAttack
from advsup.attacks.protocol import Attack
from advsup.attacks.questions import name_text_column, rows_at_once, settle
from advsup.attacks.replay import attack_paraphrasers
from advsup.attacks.search.attack import Search
from advsup.attacks.templates import ranked_templates
from advsup.data.examples import Example, Split
from advsup.errors import AdvsupError
from advsup.isolation import isolating
from advsup.neural.devices import using
from advsup.paraphrase.protocol import Paraphraser
from advsup.runs.lines import LineFile
from advsup.runs.loop import Executor, work_through
from advsup.runs.records import Outcome
from advsup.validity.loading import load_check
from advsup.validity.protocol import Check
from advsup.victims.querying import Victim

Chunk = Sequence[Example]


def choose_attack(data: AttackData, paraphrasers: Sequence[Paraphraser], check: Check) -> Attack:
    kind = PerTemplateAttack if data.settings.budget is None else Search
    templates = ranked_templates(data, paraphrasers)
    return kind(data.settings, paraphrasers, check, templates, bool(data.split.labels))


def attack_examples(
    attack: Attack,
    victim: Victim,
    examples: Sequence[Example],
    split: Split,
    outcomes: LineFile[Outcome],
    executor: Executor | None = None,
) -> None:
    """Attack the examples of a split that `outcomes` does not hold yet, and append them to it."""
    examples = settle(victim, examples, split, attack.why_skipped)
    same_model = partial(require_same_model, outcomes, examples, victim)
    work = ChunkWork(type(attack).run, attack, victim)
    work_through(
        examples,
        work,
        outcomes,
        "Attacking",
        rows_at_once(victim, attack.rows_at_once),
        executor,
        same_model,
    )


@dataclass(frozen=True)
class ChunkWork:
    """Calls `task(attack, chunk, victim)`. A fault of ours on one text is that example's error.

    In this process it uses the models that are loaded. A pickle of it holds only their names.
    """

    task: Callable[[Any, Chunk, Any], list[Outcome]]
    attack: Attack
    victim: Victim | None

    def __call__(self, chunk: Chunk) -> list[Outcome]:
        return isolating(
            lambda examples: self.task(self.attack, examples, self.victim),
            chunk,
            lambda example, cause: Outcome.of(example, "error", cause),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        victim: Any = copy(self.victim)
        settings = replace(self.attack.settings, dataset=None, judge=None)
        if victim:
            victim.classifier = None  # what it has learnt of the model's labels goes along
        else:
            settings = replace(settings, model=None, prompt=None)
        unloaded: Any = None
        attack = replace(self.attack, settings=settings, paraphrasers=[], check=unloaded)
        return _load_work, (self.task, attack, victim, self.names(), Path.cwd())

    def names(self) -> list[str]:
        """The names of its parts, which hash the files that they came from."""
        paraphrasers = self.attack.paraphrasers
        parsers = [parser for one in paraphrasers if (parser := getattr(one, "parser", None))]
        parts: list[Any] = [*paraphrasers, *parsers, self.attack.check]
        if self.victim and isinstance(self.attack.settings.model, str | Path):
            parts.append(self.victim.classifier)
        return [part.name for part in parts]


def _load_work(
    task: Any, attack: Attack, victim: Victim | None, names: list[str], folder: Path
) -> Callable[[Chunk], list[Outcome]]:
    settings = attack.settings

    @contextmanager
    def surroundings() -> Iterator[None]:
        # Paths are relative to where the command was given, if this machine has that folder.
        with chdir(folder) if folder.is_dir() else nullcontext(), using(settings.local_device):
            yield

    with surroundings():
        paraphrasers = attack_paraphrasers(settings)
        attack = replace(attack, paraphrasers=paraphrasers, check=load_check(settings.check))
        if victim:
            victim.use(settings.load_model())
            name_text_column(victim, victim.text_column)
    work = ChunkWork(task, attack, victim)
    for ours, wanted in zip(work.names(), names, strict=True):
        if ours != wanted:
            remedy = "Give every machine the same advsup and the same model files."
            if ours.removesuffix("/int8") == wanted.removesuffix("/int8"):
                remedy = "Set ADVSUP_INT8=off, so that every machine parses in one precision."
            raise AdvsupError(f"A worker loaded {ours}, but the run is of {wanted}. {remedy}")
    return surroundings()(work)
