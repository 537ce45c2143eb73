"""Measuring each model of an augment run in the same way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from advsup.attacks.confirming import ModelChanged
from advsup.attacks.data import AttackData
from advsup.attacks.judging import judge_failures
from advsup.attacks.per_template import PerTemplateAttack
from advsup.attacks.protocol import Attack
from advsup.attacks.results import tally_answers
from advsup.attacks.running import attack_examples
from advsup.data.examples import Example, sample
from advsup.data.loading import is_named
from advsup.data.location import data_root
from advsup.diagnosis.probing import Prober
from advsup.paraphrase.loading import load_file
from advsup.retraining.measure_on import Yardstick
from advsup.retraining.same_candidates import with_saved_answers
from advsup.runs.folder import outcome_file
from advsup.runs.metrics import Rate, attack_metrics, rate_of
from advsup.runs.records import Outcome
from advsup.runs.tally import Tally
from advsup.training.partition import HELD_OUT, Partition
from advsup.validity.judge import Judge
from advsup.victims.querying import Victim

_RESERVED_SEARCHED = 200


@dataclass(frozen=True)
class Measurement:
    """Holds one model's results. The paired change is computed from the `pooled` outcomes."""

    attacked: list[Outcome]
    pooled: list[Outcome]
    metrics: dict[str, Rate]
    held_out: dict[str, dict[str, Rate]]
    test: Tally | None
    # For each file of `--measure-on`, whether the model is wrong on each text.
    errors: list[list[bool]]


class Measurer:
    """Attacks models on the split of `data`, and saves outcomes in `folder` for a resumed run."""

    def __init__(
        self,
        attack: Attack,
        data: AttackData,
        parts: Partition,
        judge: Judge | None,
        yardsticks: Sequence[Yardstick],
        folder: Path,
    ) -> None:
        self._attack, self._data, self._judge = with_saved_answers(attack, folder), data, judge
        self.yardsticks = yardsticks
        self._held_out = _held_out_attacks(self._attack, data)
        # A resumed run makes its attacks in the same order.
        self._files = (outcome_file(folder / f"attack-{number}.jsonl") for number in count())
        settings, splits = data.settings, dict(parts.measured)
        usual = sorted(splits.keys() & {"dev", "test"})
        # A search is too costly for a second split.
        self.pooled_splits = usual if usual and not settings.budget else [data.split.name]
        if is_named(data.dataset, "sst"):
            splits["reserved"] = data.read("reserved")
        self._samples = {
            name: sample(split.examples, settings.limit, settings.seed)
            for name, split in splits.items()
        }

    def measure(self, victim: Victim) -> Measurement:
        data = self._data
        attacked = self._run(self._attack, victim, data.examples)
        judge_failures(attacked, self._judge, data.settings.seed)
        pooled = {data.split.name: attacked}
        for name in (one for one in self.pooled_splits if one not in pooled):
            pooled[name] = self._run(self._attack, victim, self._samples[name])
        metrics, test = attack_metrics(attacked), None
        if outcomes := pooled.get("test") or pooled.get(HELD_OUT):
            test = Tally.of(outcomes)
        elif "test" in self._samples:
            test = tally_answers(victim, self._samples["test"], data.split)
        if test:
            metrics["test_accuracy"] = attack_metrics(test)["accuracy"]
        held_out = {
            name: attack_metrics(self._run(attack, victim, data.examples))
            for name, attack in self._held_out.items()
        }
        paired = list(chain(*(pooled[name] for name in self.pooled_splits)))
        if data.settings.noises:
            tally = Tally.of(attacked)
            metrics["noise_failure"] = rate_of(tally.noise_flipped[None], tally.scored)
        errors = [one.errors(victim) for one in self.yardsticks]
        return Measurement(attacked, paired, metrics, held_out, test, errors)

    def prober(self, victim: Victim) -> Prober:
        return Prober(self._attack, victim, self._data.split)

    def robust_accuracy(self, victim: Victim) -> int:
        """Count SST's reserved sentences that the model gets right and keeps right.

        This picks the best seed. Other data has no rows to spare for it, so its seeds tie.
        """
        if not is_named(self._data.dataset, "sst"):
            return 0
        most = _RESERVED_SEARCHED if self._data.settings.budget else None
        outcomes = self._run(self._attack, victim, sample(self._samples["reserved"], most, 0))
        return sum(outcome.is_correct and not outcome.verified_flips for outcome in outcomes)

    def _run(self, attack: Attack, victim: Victim, examples: Sequence[Example]) -> list[Outcome]:
        outcomes = next(self._files)
        try:
            attack_examples(attack, victim, examples, self._data.split, outcomes)
        except ModelChanged:  # training need not end alike after a resume, as on a GPU
            outcomes.path.unlink()
            attack_examples(attack, victim, examples, self._data.split, outcomes)
        return list(outcomes)


def _held_out_attacks(attack: Attack, data: AttackData) -> dict[str, Attack]:
    """Give attacks that training never sees. Few of their paraphrases pass BLEU, so it is off."""
    settings, top_k = (
        replace(attack.settings, threshold=0, budget=None),
        attack.settings.templates_tried,
    )
    further, attacks = attack.templates[top_k : 2 * top_k], dict[str, Attack]()
    if further and attack.template_names and not attack.settings.budget:  # a search tries them all
        name = f"templates {top_k + 1}-{top_k + len(further)}"
        attacks[name] = replace(attack, settings=settings, templates=further)
    if is_named(data.dataset, "sst") and (root := data_root(settings.data_dir)):
        for path in sorted(root.glob(f"peers/*.sst2_{data.split.name}.tsv")):
            attacks[path.name] = PerTemplateAttack(
                settings, [load_file(path)], attack.check, [], True
            )
    return attacks
