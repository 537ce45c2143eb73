"""From an attack's outcomes to its results: the rates, the causes and the gate's verdict."""

from typing import Any

from advsup.attacks.data import AttackData
from advsup.attacks.protocol import Attack
from advsup.attacks.results import checked_share, summarise
from advsup.diagnosis.baseline import Baseline
from advsup.diagnosis.cause_trials import find_causes
from advsup.diagnosis.causes import Causes
from advsup.diagnosis.gate import apply_gate
from advsup.diagnosis.probing import Prober
from advsup.runs.lines import LineFile
from advsup.runs.records import Outcome
from advsup.runs.tally import Tally
from advsup.victims.querying import Victim


def diagnose(
    outcomes: LineFile[Outcome],
    attack: Attack,
    data: AttackData,
    victim: Victim,
    fail_above: float | None,
    baseline: Baseline | None,
) -> dict[str, Any]:
    """Give the results for `summary.json`, and write each failure's cause into `outcomes`."""
    tally, prober = Tally.of(outcomes), Prober(attack, victim, data.split)
    results = summarise(outcomes, tally, attack, data, victim)
    results["causes"] = []
    if tally.verified.examples:
        # A replay asks about the saved strings and no others.
        is_replay = data.replay.is_alone
        causes = Causes.without_asking(outcomes) if is_replay else find_causes(outcomes, prober)
        outcomes.rewrite(causes.named)
        results["causes"] = causes.stored(outcomes)
    if prober.queries:
        results["counts"]["cause_queries"] = prober.queries
    if baseline:
        results["baseline"] = baseline.worse(outcomes, prober)
    if baseline or fail_above is not None:
        checked = checked_share(outcomes, tally, attack.check, data.replay)
        replay, worse = results.get("replay"), results.get("baseline")
        results["gate"] = apply_gate(tally, fail_above or 0, checked, replay, worse)
    return results
