"""Choosing how much to add, on training rows that are held out for the purpose."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from more_itertools import map_reduce

from advsup.data.examples import Example
from advsup.progress import notify
from advsup.retraining.chosen_trainer import ChosenTrainer, Paraphrased
from advsup.retraining.methods import MOST_ACCURACY_LOST, Choice
from advsup.training.partition import word_bag

_FOLDS, _ENOUGH_ROWS = 5, 1500


@dataclass(frozen=True)
class Fold:
    """Models are trained on `training` and kept in `folder`, and scored on `held`.

    `added` are the paraphrases of `training`. A model that has seen `held` would pick just those
    that mislead about it, so they are picked for each fold.
    """

    training: Sequence[Example]
    held: Sequence[Example]
    folder: Path
    added: Paraphrased = field(default_factory=dict)


class _Score(NamedTuple):
    """The percent right of the held-out texts, and of the paraphrases of those that are right.

    The baseline picked the paraphrases, and only for texts that it gets right. Counting those of
    a text that another model gets wrong would favour the baseline.
    """

    accuracy: float
    reworded: float


def draw_folds(rows: Sequence[Example], is_cheap: bool, seed: int, folder: Path) -> Iterator[Fold]:
    """Hold out a fifth of each label's texts or, for a cheap model, several fifths in turn.

    Repeats of a text stay together, and a label's only text is never held out.
    """
    families = map_reduce(rows, lambda row: word_bag(row.text)).values()
    by_label, rng = map_reduce(families, lambda family: family[0].label), random.Random(seed)
    dealt = [it for own in by_label.values() if len(own) > 1 for it in rng.sample(own, len(own))]
    for number in range(_FOLDS if is_cheap else 1):
        held = set(chain(*dealt[number::_FOLDS]))
        if held and number * len(rows) < _ENOUGH_ROWS * _FOLDS:
            training = [row for row in rows if row not in held]
            yield Fold(
                training, [row for row in rows if row in held], folder / f"fold-{number + 1}"
            )


@dataclass(frozen=True)
class Tuner:
    """`probes` are the paraphrases of held-out rows to score on."""

    chosen: ChosenTrainer
    folds: Sequence[Fold]
    probes: Paraphrased
    seed: int
    choices: Sequence[Choice]

    def choose(self) -> tuple[Choice, dict[str, Any]]:
        """Give the best choice that keeps the accuracy, and the record of all that were tried.

        The best must also beat a refit that takes as many steps on repeats of the originals.
        """
        nothing, held = Choice(), sum(len(fold.held) for fold in self.folds)
        if not any(self.probes.get(row) for fold in self.folds for row in fold.held):
            why = "too few training rows have a paraphrase to tell whether they would help"
            return nothing, {"rows": held, "choices": [], "why_nothing": why}
        notify(f"Choosing how much to add, on {held:,} held-out training rows")
        scores = {one: self._score(one) for one in (nothing, *self.choices)}

        def best() -> Choice:
            least = scores[nothing].accuracy - MOST_ACCURACY_LOST
            # A tie goes to the one that adds less.
            safe = (one for one in scores if scores[one].accuracy >= least)
            return max(safe, key=lambda it: (sum(scores[it]), -it.paraphrases, -it.amount))

        if best() != nothing:
            control = Choice(best().amount, repeats_only=True)
            scores[control] = self._score(control)
        choice = best()
        rows = [
            {"choice": one.name, **score._asdict(), "chosen": one == choice}
            for one, score in scores.items()
        ]
        return choice, {"rows": held, "choices": rows, "why_nothing": _why(choice, scores)}

    def _score(self, choice: Choice) -> _Score:
        right: list[bool] = []
        reworded: list[float] = []
        for fold in self.folds:
            model = self.chosen.train(choice, fold.training, fold.added, self.seed, fold.folder)
            asked = [(row.text, *self.probes.get(row, ())) for row in fold.held]
            answers = iter(self.chosen.victim(model).ask(list(chain(*asked))))
            for row, texts in zip(fold.held, asked, strict=True):
                own, *others = (answer == row.label for answer in islice(answers, len(texts)))
                right.append(own)
                reworded += [fmean(others)] if others and own else []
        return _Score(_percent(right), _percent(reworded))


def _why(choice: Choice, scores: Mapping[Choice, _Score]) -> str | None:
    if choice.paraphrases:
        return None
    if choice.repeats_only:
        return "training as long on the original rows alone did at least as well, so that was done"
    if any(sum(score) > sum(scores[choice]) for score in scores.values()):
        return "they helped with rewordings only at a cost in accuracy, on held-out training rows"
    return "they did not help on held-out training rows, or on the rewordings of those"


def _percent(shares: Sequence[float]) -> float:
    return round(100 * fmean(shares or [0]), 2)
