"""Handing an experiment's chunks to an executor, which may be in other processes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import chdir, contextmanager, nullcontext
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple

from advsup.attacks.attacker import Attacker
from advsup.attacks.executor import Executor, InProcess, Result
from advsup.data.examples import Example
from advsup.errors import AdvsupError
from advsup.neural.devices import using
from advsup.paraphrase.pipeline import load_paraphrasers
from advsup.victims.loading import Model, load_classifier
from advsup.victims.querying import Victim

Chunk = Sequence[Example]
# It is given the attacker, the chunk and, if the job has one, the victim.
Task = Callable[..., Result]


class Target(NamedTuple):
    """A victim, and the name or the object that it was loaded from."""

    victim: Victim
    model: Model


@dataclass(frozen=True)
class Job(Generic[Result]):
    """An executor's `make_worker`.

    In this process it uses the models that are loaded. A pickle of it holds only their names.
    """

    task: Task[Result]
    attacker: Attacker
    target: Target | None
    device: str

    def run(self, executor: Executor | None, chunks: Iterable[Chunk]) -> Iterator[Result]:
        return (executor or InProcess()).map(self, chunks)

    def __call__(self) -> Callable[[Chunk], Result]:
        return self._work

    def _work(self, chunk: Chunk) -> Result:
        if not self.target:
            return self.task(self.attacker, chunk)
        return self.task(self.attacker, chunk, self.target.victim)

    def __reduce__(self) -> tuple[Any, ...]:
        target = self.target
        if target:
            learnt: Any = copy(target.victim)
            learnt.classifier = None
            target = Target(learnt, target.model)
        unloaded = self.task, Attacker(self.attacker.tactics, []), target, self.device
        return partial, (_load_worker, unloaded, self._names(), Path.cwd())

    def _names(self) -> list[str]:
        """They hash the files that the models came from."""
        paraphrasers = self.attacker.paraphrasers
        parsers = [parser for one in paraphrasers if (parser := getattr(one, "parser", None))]
        names = [one.name for one in (*paraphrasers, *parsers)]
        if self.target and isinstance(self.target.model, str | Path):
            names.append(self.target.victim.classifier.name)
        return names


def _load_worker(
    unloaded: tuple[Task[Result], Attacker, Target | None, str], names: list[str], folder: Path
) -> Callable[[Chunk], Result]:
    task, attacker, target, device = unloaded

    @contextmanager
    def surroundings() -> Iterator[None]:
        # Paths are relative to where the command was given, if this machine has that folder.
        with chdir(folder) if folder.is_dir() else nullcontext(), using(device):
            yield

    with surroundings():
        paraphrasers = load_paraphrasers(attacker.tactics.paraphraser, attacker.tactics.parser)
        if target:
            target.victim.classifier = load_classifier(target.model)
    job = Job(task, replace(attacker, paraphrasers=paraphrasers), target, device)
    for ours, wanted in zip(job._names(), names, strict=True):
        if ours != wanted:
            remedy = "Give every machine the same advsup and the same model files."
            if ours.removesuffix("/int8") == wanted.removesuffix("/int8"):
                remedy = "Set ADVSUP_INT8=off, so that every machine parses in one precision."
            raise AdvsupError(f"A worker loaded {ours}, but the run is of {wanted}. {remedy}")
    return surroundings()(job())
